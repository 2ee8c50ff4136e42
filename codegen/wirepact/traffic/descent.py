"""Go through a valid value by its type, to record union arms and run value rules."""

from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import TypeAlias

from wirepact import model as m
from wirepact import shapes
from wirepact.patterns import matches
from wirepact.traffic.arms import Fits, chooser
from wirepact.traffic.coverage import Coverage, is_choice
from wirepact.traffic.log import Trail
from wirepact.traffic.rulebook import Hooks, Watch

Step: TypeAlias = Callable[[m.Json, Trail], None]


class Descent:
    """Each node gets one small function, made when a value first reaches it.

    The functions queue the parts below them, so depth costs no stack. Parts that can
    hold neither a union nor a watched type are never entered.
    """

    def __init__(
        self, contract: m.Contract, fits: Fits, coverage: Coverage, watch: Watch
    ) -> None:
        self._fits = fits
        self._coverage = coverage
        self._watch = watch
        self._hooks = partial(watch.hooks, "value")
        self._worthwhile = _worthwhile(contract, watch.watched_types)
        self._steps: dict[m.Type, Step] = {}
        self._queue: list[tuple[m.Type, m.Json, Trail]] = []
        self._forks: set[tuple[m.Type, int]] = set()
        self._subject: m.Definition | None = None

    def visitor(self, definition: m.Definition) -> Callable[[m.Json], None] | None:
        """None where a value of the type has nothing to show."""
        root = m.Ref(definition)
        steps, queue, forks = self._steps, self._queue, self._forks

        def visit(message: m.Json) -> None:
            self._subject = definition
            queue.append((root, message, None))
            for node, value, trail in queue:
                (steps.get(node) or self._new_step(node))(value, trail)
            queue.clear()
            forks.clear()

        is_worthwhile = definition.type in self._worthwhile or self._hooks_at(root)
        return visit if is_worthwhile else None

    def _hooks_at(self, node: m.Type) -> Hooks:
        hooks = (hook for name in _names(node) for hook in self._hooks(name))
        return list(dict.fromkeys(hooks))

    def _new_step(self, node: m.Type) -> Step:
        target = shapes.resolve(node)
        step = self._steps.get(target) or self._step_into(target)
        self._steps[target] = step
        if hooks := self._hooks_at(node):
            step = self._with_hooks(hooks, step)
        self._steps[node] = step
        return step

    def _with_hooks(self, hooks: Hooks, below: Step) -> Step:
        def step(value: m.Json, trail: Trail) -> None:
            self._watch.run(hooks, value, self._subject, True, trail)
            below(value, trail)

        return step

    def _step_into(self, node: m.Type) -> Step:
        if node in self._worthwhile:
            match node:
                case m.Object():
                    return self._object_step(node)
                case m.Array():
                    return self._array_step(node)
                case m.Union():
                    return self._union_step(node)
        parts = [each for each in _parts(node) if each in self._worthwhile]
        return lambda value, trail: self._fork(parts, value, trail)

    def _object_step(self, node: m.Object) -> Step:
        add, worthwhile = self._queue.append, self._worthwhile
        fields = [(f.key, f.type) for f in node.fields if f.type in worthwhile]
        extras = [each for each in node.extras if each.type in worthwhile]
        declared = {each.key for each in node.fields}

        def step(value: m.Json, trail: Trail) -> None:
            for key, part in fields:
                if key in value:
                    add((part, value[key], (trail, key)))
            if extras:
                for key in (each for each in value if each not in declared):
                    parts = [each.type for each in extras if _applies(each, key)]
                    self._fork(parts, value[key], (trail, key))

        return step

    def _array_step(self, node: m.Array) -> Step:
        def step(value: m.Json, trail: Trail) -> None:
            for index, item in enumerate(value):
                part = node.prefix[index] if index < len(node.prefix) else node.items
                if part in self._worthwhile:
                    self._queue.append((part, item, (trail, index)))

        return step

    def _union_step(self, node: m.Union) -> Step:
        add, worthwhile = self._queue.append, self._worthwhile
        choose, taken = chooser(node, self._fits), self._coverage.taken_arms(node)

        def step(value: m.Json, trail: Trail) -> None:
            arms = choose(value)
            taken.update(arms)
            if len(arms) != 1:
                self._fork([each for each in arms if each in worthwhile], value, trail)
            elif arms[0] in worthwhile:
                add((arms[0], value, trail))

        return step

    def _fork(self, parts: list[m.Type], value: m.Json, trail: Trail) -> None:
        """Queue one value under several types, each once, or overlaps would multiply."""
        for part in parts:
            if len(parts) > 1 and isinstance(value, dict | list):
                if (part, id(value)) in self._forks:
                    continue
                self._forks.add((part, id(value)))
            self._queue.append((part, value, trail))


@cache
def _worthwhile(contract: m.Contract, watched: frozenset[str]) -> set[m.Type]:
    """The nodes at or above a union to cover or a watched type."""
    parents: dict[m.Type, list[m.Type]] = {}
    goals = []
    for node in shapes.walk(map(m.Ref, contract.definitions.values()), _parts):
        for part in _parts(node):
            parents.setdefault(part, []).append(node)
        if is_choice(node) or (watched and not watched.isdisjoint(_names(node))):
            goals.append(node)
    return set(shapes.walk(goals, lambda node: parents.get(node, ())))


def _names(node: m.Type) -> list[str]:
    """What a reference names, and each named type that was merged into that."""
    named = shapes.walk([node], _merged) if isinstance(node, m.Ref) else ()
    return [each.definition.name for each in named if isinstance(each, m.Ref)]


def _parts(node: m.Type) -> Iterable[m.Type]:
    """The types that a value of this one, or a part of the value, may also have."""
    if isinstance(node, m.Refined):
        return [node.base, *(c for c in node.conditions if isinstance(c, m.Ref))]
    return shapes.shape_children(node)


def _merged(node: m.Type) -> Iterable[m.Type]:
    if isinstance(node, m.Ref):
        return (node.definition.type,)
    if isinstance(node, m.Refined) and not isinstance(node.base, m.Ref):
        return (node.base,)
    return node.bases if isinstance(node, m.Object) else ()


def _applies(extra: m.Extra, key: str) -> bool:
    if extra.pattern is not None and not matches(extra.pattern, key):
        return False
    return not any(matches(each, key) for each in extra.unless)
