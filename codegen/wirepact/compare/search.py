"""Find a small value that fits some types and not others, or prove that none does.

Unions, conditions and negations are split into cases until only types of one JSON kind
remain. That kind's solver comes back here for items and members. A goal that is met
again while in progress counts as empty: values are finite, so a smallest one never
needs another of the same goal inside it.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, islice
from typing import Any, TypeAlias, TypeVar

from wirepact import model as m
from wirepact.compare.arrays import find_array
from wirepact.compare.goals import (
    ANY_ARRAY,
    ANY_OBJECT,
    NOTHING,
    SCALARS,
    Found,
    Goal,
    Outcome,
    Unproven,
    first_found,
)
from wirepact.compare.numbers import find_number, number_fits
from wirepact.compare.objects import find_object
from wirepact.compare.outlines import Outline, Outlines
from wirepact.compare.sameness import Sameness
from wirepact.compare.strings import find_string, string_fits
from wirepact.shapes import json_key, resolve

MAX_STEPS = 300_000  # For each question. Steps, not seconds: a verdict never varies.
MAX_DEPTH = 300

_OUT_OF_STEPS = Unproven(f"the search passed its limit of {MAX_STEPS:,} steps")
_TOO_DEEP = Unproven("the types nest too deeply for the search")
_FOREIGN = Unproven("it depends on a check that only a validator can make")
_EVERY_KIND = m.Union((*SCALARS, ANY_ARRAY, ANY_OBJECT))
_SAMPLES = 8  # How many values to weigh for size, or to put to a validator.

_Key: TypeAlias = tuple[frozenset[m.Type], frozenset[m.Type]]
_T = TypeVar("_T")


class _GivenUp(Exception):
    """Unwinds a whole question. Its argument is the `Unproven` to answer with."""


@dataclass(frozen=True)
class _Case:
    """One branch of a goal. `fits` and `avoids` are yet to be taken apart."""

    fits: tuple[m.Type, ...]
    avoids: tuple[m.Type, ...]
    held: tuple[m.Type, ...] = ()  # All that the value is known to fit.
    shunned: tuple[m.Type, ...] = ()  # Types without parts that it must not fit.
    outline: Outline = Outline()  # noqa: RUF009 (immutable)

    def adding(
        self, fits: Iterable[m.Type] = (), avoids: Iterable[m.Type] = ()
    ) -> "_Case":
        return replace(self, fits=(*fits, *self.fits), avoids=(*avoids, *self.avoids))


class Search:
    """Answers goals, and remembers the answers."""

    def __init__(self) -> None:
        self.same = Sameness()
        self.outlines = Outlines()
        # Bounds that callers know. They let a rewritten type take the fast path.
        self.supersets: dict[m.Type, m.Type] = {}
        self.subsets: dict[m.Type, m.Type] = {}
        self._answers: dict[_Key, Outcome] = {}
        self._assumed_empty: dict[_Key, bool] = {}  # For each goal in progress.
        self._provisional: list[_Key] = []
        self._literals: dict[Hashable, m.Type] = {}
        self._spelled_out: dict[m.Type, m.Type] = {}
        self._judges: dict[m.Type, Callable[[m.Json], bool]] = {}
        self._steps = 0

    def ask(self, goal: Goal) -> Outcome:
        """Answer one question, on a budget of its own."""
        self._steps = 0
        try:
            return self.find(goal)
        except _GivenUp as error:
            return Unproven(error.args[0].reason)
        except RecursionError:  # Python 3.12 limits nested generators by itself.
            return _TOO_DEEP
        finally:
            self._provisional.clear()

    def spend(self, steps: int = 1) -> None:
        self._steps += steps
        if self._steps > MAX_STEPS:
            raise _GivenUp(_OUT_OF_STEPS)

    def find(self, goal: Goal) -> Outcome:
        self.spend()
        fits = [n for n in map(resolve, goal.fits) if not isinstance(n, m.Anything)]
        avoids = [resolve(node) for node in goal.avoids]
        key = (frozenset(fits), frozenset(avoids))
        if key in self._answers:
            return self._answers[key]
        if key in self._assumed_empty:
            self._assumed_empty[key] = True
            return None
        if len(self._assumed_empty) >= MAX_DEPTH:
            raise _GivenUp(_TOO_DEEP)
        self._assumed_empty[key] = False
        mark, steps_before = len(self._provisional), self._steps
        outcome: Outcome = _OUT_OF_STEPS
        try:
            outcome = self._split(_Case(tuple(fits), tuple(avoids)))
        except _GivenUp:
            # Or else each user of one hard type would spend a whole budget on it.
            if self._steps - steps_before > MAX_STEPS // 2:
                self._answers[key] = outcome
            raise
        finally:
            if self._assumed_empty.pop(key) and outcome:
                for refuted in self._provisional[mark:]:
                    del self._answers[refuted]
                del self._provisional[mark:]
        self._answers[key] = outcome
        if not isinstance(outcome, Found):
            self._provisional.append(key)
        return outcome

    def find_each(self, goal: Goal) -> Iterator[Found | Unproven]:
        """Different values, until there is none left or the next is unproven."""
        taken: dict[m.Type, None] = {}
        while outcome := self.find(goal.avoiding(*taken)):
            yield outcome
            if isinstance(outcome, Unproven):
                return
            taken[self.literal(outcome.value)] = None
            # Testing a guess costs little, however many values are taken.
            for guess in map(self.literal, _neighbours(outcome.value)):
                found = self.find(goal.fitting(guess))
                if guess in taken or not isinstance(found, Found):
                    break
                taken[guess] = None
                yield found

    def literal(self, value: m.Json) -> m.Type:
        """The type of just this value."""
        key = json_key(value)
        if key not in self._literals:
            node: m.Type = m.Enum((value,))
            if isinstance(value, list):
                items = tuple(map(self.literal, value))
                node = m.Array(NOTHING, items, min_items=len(value))
            elif isinstance(value, dict):
                fields = (m.Field(k, self.literal(v), True) for k, v in value.items())
                node = m.Object(tuple(fields), (m.Extra(NOTHING),))
            self._literals[key] = node
        return self._literals[key]

    def _plain(self, node: m.Type) -> m.Type:
        """The node, with any list of values as a union of single ones."""
        node = resolve(node)
        if isinstance(node, m.Opaque):
            return resolve(node.restated.type)
        if not isinstance(node, m.Enum | m.Boolean | m.Null):
            return node
        if node not in self._spelled_out:
            values = (self.outlines.of(node).literals or {}).values()
            arms = tuple(map(self.literal, values))
            self._spelled_out[node] = arms[0] if len(arms) == 1 else m.Union(arms)
        return self._spelled_out[node]

    def _split(self, case: _Case) -> Outcome:
        self.spend()
        if any(self._covers(node, case.fits) for node in case.avoids[:_SAMPLES]):
            return None
        held, avoids, outline = dict.fromkeys(case.held), case.avoids, case.outline
        choices: dict[m.Union | m.Conditional, None] = {}
        pending = list(case.fits)
        for node in map(self._plain, pending):
            if isinstance(node, m.Union | m.Conditional):
                choices[node] = None
            elif isinstance(node, m.Not):
                avoids = (node.type, *avoids)
            elif node not in held:
                held[node] = None
                if isinstance(node, m.Refined):
                    pending += [node.base, *node.conditions]
                else:
                    outline &= self.outlines.of(node)
        case = _Case((), avoids, tuple(held), case.shunned, outline)
        if not outline.kinds:
            return None
        if undecided := [node for node in choices if node not in held]:
            return self._choose(case, undecided)
        if len(outline.kinds) > 1:
            return first_found(self._split(case.adding([k])) for k in _EVERY_KIND.arms)
        return self._split_avoided(case)

    def _covers(self, node: m.Type, fitted: Iterable[m.Type]) -> bool:
        """Whether it is plain from the spelling that the value fits `node` too."""
        node = resolve(node)
        node = self.subsets.get(node, node)
        return any(
            self.same(self.supersets.get(each, each), node)
            for each in map(resolve, fitted)
        )

    def _choose(
        self, case: _Case, choices: Sequence[m.Union | m.Conditional]
    ) -> Outcome:
        node = min(choices, key=lambda each: isinstance(each, m.Conditional))
        others = tuple(each for each in choices if each is not node)
        case = replace(case, fits=others, held=(*case.held, node))
        if any(self._covers(each, [node]) for each in case.avoids[:_SAMPLES]):
            return None
        cases: Iterable[_Case]
        if isinstance(node, m.Conditional):
            cases = (
                case.adding([node.test, node.then]),
                case.adding([node.otherwise], [node.test]),
            )
        else:
            cases = (
                case.adding([node.arms[i]], self._rivals(node, i, case.outline))
                for i in self._overlapping(node, case.outline)
            )
        outcomes = map(self._split, cases)
        return first_found(outcomes) if case.avoids else _smallest(outcomes)

    def _overlapping(self, union: m.Union, outline: Outline) -> list[int]:
        arms = self.outlines.index(union).overlapping(outline)
        self.spend(len(arms) // 10)
        return arms

    def _rivals(self, union: m.Union, arm: int, outline: Outline) -> list[m.Type]:
        """The other arms that a value of this one might fit, where it must not."""
        if not union.exclusive:
            return []
        outline &= self.outlines.of(union.arms[arm])
        return [union.arms[i] for i in self._overlapping(union, outline) if i != arm]

    def _split_avoided(self, case: _Case) -> Outcome:
        """Take the avoided types apart, now that the value's kind is known."""
        shunned = dict.fromkeys(case.shunned)
        choices: list[m.Type] = []
        pending = list(case.avoids)
        for node in map(self._plain, pending):
            self.spend()
            if node in shunned or case.outline.excludes(self.outlines.of(node)):
                continue
            if isinstance(node, m.Anything | m.Unsendable):
                return None
            if self._covers(node, case.held):
                return None
            if isinstance(node, m.Union):
                arms = self._overlapping(node, case.outline)
                if len(arms) > 1 and (tags := self._tag_choices(node, case.outline)):
                    return first_found(self._split(case.adding([t])) for t in tags)
                if node.exclusive and len(arms) > 1:
                    choices.append(node)
                else:
                    pending += [node.arms[i] for i in arms]
            elif isinstance(node, m.Refined | m.Conditional | m.Not):
                choices.append(node)
            else:
                shunned[node] = None
        case = replace(case, avoids=tuple(choices[1:]), shunned=tuple(shunned))
        if not choices:
            return self._solve_with_validators(case)
        # Further choices multiply, so it pays to learn that what is left is empty.
        if len(choices) > 1 and not self._solve(case):
            return None
        return first_found(map(self._split, self._ways_to_avoid(choices[0], case)))

    def _tag_choices(self, union: m.Union, outline: Outline) -> list[m.Type]:
        """One type for each value of a tag that would single out an arm."""
        for key in self.outlines.index(union).tags:
            if len(values := outline.tags.get(key, {})) > 1:
                fields = (m.Field(key, self.literal(v), True) for v in values.values())
                return [m.Object((each,)) for each in fields]
        return []

    def _ways_to_avoid(self, node: m.Type, case: _Case) -> Iterator[_Case]:
        match node:
            case m.Not():
                yield case.adding([node.type])
            case m.Refined():
                for part in (node.base, *node.conditions):
                    yield case.adding(avoids=[part])
            case m.Conditional():
                yield case.adding([node.test], [node.then])
                yield case.adding(avoids=[node.test, node.otherwise])
            case m.Union():  # Exclusive: the value fits no arm, or two.
                arms = self._overlapping(node, case.outline)
                yield case.adding(avoids=[node.arms[i] for i in arms])
                for i in arms:
                    outline = case.outline & self.outlines.of(node.arms[i])
                    for j in self._overlapping(node, outline):
                        if j > i:
                            yield case.adding([node.arms[i], node.arms[j]])

    def _solve(self, case: _Case) -> Outcome:
        """Answer for the types of the value's own kind, and ignore all others."""

        def both(kind: type[_T]) -> tuple[list[_T], list[_T]]:
            return _only(kind, case.held), _only(kind, case.shunned)

        taken = [node.values[0] for node in _only(m.Enum, case.shunned)]
        if single := _only(m.Enum, case.held):
            value = single[0].values[0]
            verdicts = [
                [number_fits(value, node) for node in _only(m.Number, nodes)]
                + [string_fits(value, node) for node in _only(m.String, nodes)]
                for nodes in (case.held, case.shunned)
            ]
            fresh = json_key(value) not in map(json_key, taken)
            wanted = fresh and all(verdicts[0]) and not any(verdicts[1])
            return Found(value) if wanted else None
        if "number" in case.outline.kinds:
            self.spend(len(_only(m.Number, case.shunned)) ** 2)
            return find_number(*both(m.Number), taken)
        if "string" in case.outline.kinds:
            return find_string(self, *both(m.String), taken)
        if "array" in case.outline.kinds:
            return find_array(self, *both(m.Array))
        return find_object(self, *both(m.Object))

    def _solve_with_validators(self, case: _Case) -> Outcome:
        """Add the checks with no static type: they can pass a value, but not find one."""
        held, shunned = (
            [node for node in nodes if isinstance(node, m.Opaque | m.MaxBytes)]
            for nodes in (case.held, case.shunned)
        )
        if not held and not shunned:
            return self._solve(case)
        limits = [node.limit for node in _only(m.MaxBytes, shunned)]
        if limits and any(n.limit <= max(limits) for n in _only(m.MaxBytes, held)):
            return None
        rest = Goal(
            tuple(n for n in case.held if isinstance(n, _SOLVABLE)),
            tuple(n for n in case.shunned if isinstance(n, _SOLVABLE)),
        )

        def passes(outcome: Outcome) -> bool:
            return (
                isinstance(outcome, Found)
                and all(self._validates(node, outcome.value) for node in held)
                and not any(self._validates(node, outcome.value) for node in shunned)
            )

        samples = list(islice(self.find_each(rest), _SAMPLES))
        if found := next(filter(passes, samples), None):
            return found
        if len(samples) < _SAMPLES and not _only(Unproven, samples):
            return None
        for small in _small_values(max(limits)) if limits else ():
            if passes(large := self.find(rest.avoiding(small))):
                return large
        return _FOREIGN

    def _validates(self, node: m.Type, value: m.Json) -> bool:
        if node not in self._judges:
            from wirepact.schema.judge import judge

            self._judges[node] = judge(node)
        return self._judges[node](value)


_SOLVABLE = (m.Enum, m.Number, m.String, m.Array, m.Object)


def _only(kind: type[_T], things: Iterable[Any]) -> list[_T]:
    return [each for each in things if isinstance(each, kind)]


def _smallest(outcomes: Iterable[Outcome]) -> Outcome:
    answers = list(islice(filter(None, outcomes), _SAMPLES))
    if found := _only(Found, answers):
        return min(found, key=lambda each: len(repr(each.value)))
    return first_found([*answers, first_found(outcomes)])


def _neighbours(value: m.Json) -> Iterable[m.Json]:
    if type(value) is int:
        return count(value + 1)
    return (f"{value}{n}" for n in count()) if isinstance(value, str) else ()


def _small_values(limit: int) -> Iterator[m.Type]:
    """Types such that a value outside them has a part of over `limit` bytes."""
    for max_items in (None, limit // 2):
        small = m.Definition("Small")
        inner = m.Ref(small)
        arms = (
            *(each for each in SCALARS if not isinstance(each, m.String)),
            m.String(max_length=max(limit - 2, 0)),
            m.Array(inner, max_items=max_items),
            m.Object(extras=(m.Extra(inner),)),
        )
        small.type = m.Union(arms)
        yield inner
