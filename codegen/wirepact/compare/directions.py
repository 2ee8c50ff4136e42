"""What one side sends and what the other accepts, as types that the search can take."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache

from wirepact import model as m
from wirepact.compare.differences import Mode
from wirepact.compare.goals import ANYTHING, NOTHING
from wirepact.compare.objects import key_patterns, member_types
from wirepact.compare.search import Search
from wirepact.shapes import children, resolve, walk

View = Callable[[m.Type], m.Type]


@dataclass(frozen=True, eq=False)
class Direction:
    writer: int  # 0 is the left side, and 1 the right.
    sent: View
    accepted: View

    @property
    def reader(self) -> int:
        return 1 - self.writer


def unchanged(node: m.Type) -> m.Type:
    return node


def directions(search: Search, mode: Mode, loosen: View) -> tuple[Direction, Direction]:
    """From left to right, and back."""
    if mode == "exact" and loosen is unchanged:
        return Direction(0, unchanged, unchanged), Direction(1, unchanged, unchanged)
    left = unchanged if loosen is unchanged else _Rewriting(loosen)
    right = _Rewriting(_sendable) if mode == "mirror" else unchanged

    def sent(accepted: View) -> View:
        if mode == "exact":
            return unchanged
        rewriting = _Rewriting(lambda node: _declared_only(_sendable(node), search))

        def bound(node: m.Type, result: m.Type) -> None:
            search.supersets[result] = accepted(node)

        rewriting.on_result = bound
        return rewriting

    return Direction(0, sent(left), right), Direction(1, sent(right), left)


class _Rewriting:
    """Applies a change to each node of a type's shape. Conditions stay as they are."""

    def __init__(self, change: View) -> None:
        self.on_result: Callable[[m.Type, m.Type], None] = lambda node, result: None
        self._change = change
        self._copies: dict[m.Definition, m.Definition] = {}
        self._unfilled: list[m.Definition] = []
        self._rewrite = cache(self._rewritten)

    def __call__(self, node: m.Type) -> m.Type:
        result = self._rewrite(node)
        while self._unfilled:
            definition = self._unfilled.pop()
            self._copies[definition].type = self._rewrite(definition.type)
        return result

    def _rewritten(self, original: m.Type) -> m.Type:
        node, below = self._change(original), self._rewrite
        match node:
            case m.Ref(definition):
                if definition not in self._copies:
                    self._copies[definition] = m.Definition(definition.name)
                    self._unfilled.append(definition)
                return m.Ref(self._copies[definition])
            case m.Array():
                prefix = tuple(map(below, node.prefix))
                node = replace(node, items=below(node.items), prefix=prefix)
            case m.Object():
                fields = (
                    m.Field(f.key, below(f.type), f.required) for f in node.fields
                )
                extras = (
                    m.Extra(below(e.type), e.pattern, e.unless) for e in node.extras
                )
                node = replace(node, fields=tuple(fields), extras=tuple(extras))
            case m.Union():
                node = m.Union(tuple(map(below, node.arms)), node.exclusive)
            case m.Refined():
                node = m.Refined(below(node.base), node.conditions)
            case _:
                return node
        self.on_result(original, node)
        return node


def _sendable(node: m.Type) -> m.Type:
    """An unsendable part is a cause of its own, which must not hide the others."""
    return ANYTHING if isinstance(node, m.Unsendable) else node


def _declared_only(node: m.Type, search: Search) -> m.Type:
    match node:
        case m.Object() if _is_silent(node) and node.min_properties <= len(node.fields):
            rest = m.Extra(NOTHING, unless=tuple(key_patterns([node])))
            return replace(node, extras=(*node.extras, rest))
        case m.Union(exclusive=True):
            # A value must still fit only one of the arms as they were written.
            arms = m.Union(node.arms)
            return m.Refined(arms, (node,)) if may_overlap(node, search) else arms
        case m.Refined():
            parts = list(_on_one_value(node.conditions))
            if any(isinstance(each, m.Opaque) for each in parts):
                # Only a validator knows which keys it declares.
                return m.Refined(ANYTHING, (node,))
            if keys := keys_of(node.conditions):
                return m.Refined(_declaring(node.base, keys), node.conditions)
    return node


def may_overlap(union: m.Union, search: Search) -> bool:
    index = search.outlines.index(union)
    return any(len(index.overlapping(search.outlines.of(a))) > 1 for a in union.arms)


def keys_of(nodes: Iterable[m.Type]) -> list[str]:
    """The keys that these types or conditions name in the value itself."""
    objects = (each for each in _on_one_value(nodes) if isinstance(each, m.Object))
    return list(dict.fromkeys(field.key for each in objects for field in each.fields))


def _on_one_value(nodes: Iterable[m.Type]) -> Iterable[m.Type]:
    return walk(
        nodes, lambda n: () if isinstance(n, m.Object | m.Array) else children(n)
    )


def _is_silent(node: m.Object) -> bool:
    return all(each.pattern is not None for each in node.extras)


def _declaring(node: m.Type, keys: list[str]) -> m.Type:
    """The same values, with these keys declared where nothing else speaks of them."""
    match node := resolve(node):
        case m.Object() if _is_silent(node):
            new = (
                m.Field(k, ANYTHING, False) for k in keys if not member_types(node, k)
            )
            return replace(node, fields=(*node.fields, *new))
        case m.Union():
            return replace(node, arms=tuple(_declaring(a, keys) for a in node.arms))
        case m.Refined():
            return replace(node, base=_declaring(node.base, keys))
    return node
