"""Find an object: choose how it breaks each shunned type, then fill its members."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import chain

from wirepact import model as m
from wirepact import patterns
from wirepact.compare.goals import (
    ANY_STRING,
    Finder,
    Found,
    Goal,
    Outcome,
    Unproven,
    first_found,
    least,
    within,
)

_NOT_EMPTY = m.String(min_length=1)


@lru_cache(maxsize=4096)
def fields_by_key(node: m.Object) -> Mapping[str, m.Field]:
    return {each.key: each for each in node.fields}


def member_types(node: m.Object, key: str) -> tuple[m.Type, ...]:
    """The types that the value under a key must fit."""
    if declared := fields_by_key(node).get(key):
        return (declared.type,)
    return tuple(
        extra.type
        for extra in node.extras
        if (extra.pattern is None or patterns.matches(extra.pattern, key))
        and not any(patterns.matches(each, key) for each in extra.unless)
    )


def key_patterns(nodes: Sequence[m.Object]) -> list[str]:
    found = (
        pattern
        for node in nodes
        for extra in node.extras
        for pattern in (extra.pattern, *extra.unless)
    )
    return [pattern for pattern in dict.fromkeys(found) if pattern is not None]


@dataclass(frozen=True)
class _Plan:
    members: Mapping[str, Goal]
    absent: frozenset[str]
    minimum: int
    maximum: int | None


def find_object(
    finder: Finder, held: Sequence[m.Object], shunned: Sequence[m.Object]
) -> Outcome:
    return _ObjectSearch(finder, held, shunned).run()


class _ObjectSearch:
    def __init__(
        self, finder: Finder, held: Sequence[m.Object], shunned: Sequence[m.Object]
    ) -> None:
        self._finder = finder
        self._held = held
        self._shunned = shunned
        self._key_types = tuple(node.keys for node in held if node.keys)
        self._doubt: Unproven | None = None  # A branch that was left undecided.

    def run(self) -> Outcome:
        # A small type points at one member. Breaking the shunned types there too keeps
        # a witness to a single fault.
        narrowest = sorted(self._held, key=lambda node: len(node.fields))
        required = (f.key for node in narrowest for f in node.fields if f.required)
        plan = _Plan(
            {key: self._member(key) for key in required},
            frozenset(),
            max(node.min_properties for node in self._held),
            least(node.max_properties for node in self._held),
        )
        possible = all(
            self._is_allowed(key) and self._finder.find(goal)
            for key, goal in plan.members.items()
        ) and all(any(self._ways_to_break(plan, node)) for node in self._shunned[1:])
        return (self._complete(plan, 0) if possible else None) or self._doubt

    def _complete(self, plan: _Plan, broken: int) -> Outcome:
        """Extend a plan that breaks the first `broken` shunned types."""
        self._finder.spend()
        if not within(max(len(plan.members), plan.minimum), 0, plan.maximum):
            return None
        while broken < len(self._shunned) and any(
            each.required and each.key in plan.absent
            for each in self._shunned[broken].fields
        ):
            broken += 1
        if broken == len(self._shunned):
            return self._fill(plan)
        plans = self._ways_to_break(plan, self._shunned[broken])
        return first_found(self._complete(each, broken + 1) for each in plans)

    def _ways_to_break(self, plan: _Plan, node: m.Object) -> Iterator[_Plan]:
        """Those that add the least come first."""
        for each in node.fields:
            if each.required and each.key not in plan.members:
                yield replace(plan, absent=plan.absent | {each.key})
        if node.min_properties:
            yield replace(plan, maximum=least([plan.maximum, node.min_properties - 1]))
        reads_all = bool(node.extras or node.keys)
        named = self._declared if reads_all else fields_by_key(node)
        keys = chain(
            plan.members,
            (key for key in named if key not in plan.members),
            self._one_new_key_of_each_sort(plan) if reads_all else (),
        )
        for key in keys:
            if key in plan.absent or not self._is_allowed(key):
                continue
            goal = plan.members.get(key) or self._member(key)
            goals = [goal.avoiding(each) for each in member_types(node, key)]
            if node.keys and self._holds(
                Goal((self._finder.literal(key),), (node.keys,))
            ):
                goals = [goal]
            for wrong in goals:
                if self._finder.find(wrong):
                    yield replace(plan, members={**plan.members, key: wrong})
        if node.max_properties is not None:
            yield replace(plan, minimum=max(plan.minimum, node.max_properties + 1))

    def _fill(self, plan: _Plan) -> Outcome:
        values = {}
        for key, goal in plan.members.items():
            outcome = self._finder.find(goal)
            if not isinstance(outcome, Found):
                return outcome
            values[key] = outcome.value
        spare = self._spare_members(plan)
        while len(values) < plan.minimum:
            if (member := next(spare, None)) is None:
                return None
            values[member[0]] = member[1]
        widest = max(self._held, key=lambda node: len(node.fields))
        in_order = {key: values[key] for key in fields_by_key(widest) if key in values}
        return Found(in_order | values)

    def _spare_members(self, plan: _Plan) -> Iterator[tuple[str, m.Json]]:
        for key in self._declared:
            unused = key not in plan.members and key not in plan.absent
            if unused and self._is_allowed(key):
                if found := self._found(self._member(key)):
                    yield key, found.value
        for sort in self._sorts_of_key:
            for key in self._new_keys(sort, plan):
                if not (found := self._found(self._member(key))):
                    break
                yield key, found.value

    def _member(self, key: str) -> Goal:
        return Goal(tuple(t for node in self._held for t in member_types(node, key)))

    def _is_allowed(self, key: str) -> bool:
        return not self._key_types or self._holds(
            Goal((self._finder.literal(key), *self._key_types))
        )

    def _holds(self, goal: Goal) -> bool:
        return self._found(goal) is not None

    def _found(self, goal: Goal) -> Found | None:
        outcome = self._finder.find(goal)
        if isinstance(outcome, Unproven):
            self._doubt = outcome
            return None
        return outcome

    @cached_property
    def _declared(self) -> dict[str, None]:
        nodes = (*self._held, *self._shunned)
        return {each.key: None for node in nodes for each in node.fields}

    @cached_property
    def _sorts_of_key(self) -> list[Goal]:
        """The keys, in groups within which no type tells two undeclared ones apart."""
        nodes = (*self._held, *self._shunned)
        tests: list[m.Type] = [_matching(each) for each in key_patterns(nodes)]
        tests += [node.keys for node in self._shunned if node.keys]
        sorts = [Goal((ANY_STRING, *self._key_types))]
        for test in dict.fromkeys(tests):
            halves = (h for s in sorts for h in (s.avoiding(test), s.fitting(test)))
            sorts = [half for half in halves if self._finder.find(half)]
        return sorts

    def _one_new_key_of_each_sort(self, plan: _Plan) -> Iterator[str]:
        for sort in self._sorts_of_key:
            if (key := next(self._new_keys(sort, plan), None)) is not None:
                yield key

    def _new_keys(self, sort: Goal, plan: _Plan) -> Iterator[str]:
        sort = sort.avoiding(
            *map(self._finder.literal, {**self._declared, **plan.members})
        )
        # The empty key is legal, but makes a puzzling witness.
        for goal in (sort.fitting(_NOT_EMPTY), sort.fitting(self._finder.literal(""))):
            for outcome in self._finder.find_each(goal):
                if isinstance(outcome, Found):
                    yield outcome.value
                else:
                    self._doubt = outcome


@lru_cache(maxsize=1024)
def _matching(pattern: str) -> m.String:
    """One node for each pattern, so that the search knows a goal again."""
    return m.String(patterns=(pattern,))
