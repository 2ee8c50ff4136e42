"""Work out how to tell a union's arms apart: by kind, then by tag, else by trial."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache

from wirepact import model as m
from wirepact import shapes
from wirepact.shapes import Kind

# Trials that nest deeper than this get a memo, or they could take exponential time.
_FREE_NESTING = 3


@dataclass(frozen=True, eq=False)
class ByTag:
    key: str
    cases: list[tuple[m.Json, Plan]]
    otherwise: Plan  # For the arms that take any value of the key, or none.


@dataclass(frozen=True, eq=False)
class Trial:
    """The arms that are left. Unless `in_order`, an object's keys say which to try first."""

    arms: tuple[m.Type, ...]
    in_order: bool = False


Plan = ByTag | Trial


class Dispatch:
    def __init__(self) -> None:
        self.plans = cache(self._plans)
        self.arms = cache(_arms)
        self.tags = cache(_tags)

    def _plans(self, union: m.Union) -> dict[Kind, Plan]:
        by_kind: dict[Kind, list[m.Type]] = {kind: [] for kind in shapes.KINDS}
        for arm in self.arms(union):
            for kind in shapes.kinds(arm):
                by_kind[kind].append(arm)
        return {
            kind: self._by_tag(arms) if kind == "object" else Trial(tuple(arms), True)
            for kind, arms in by_kind.items()
            if arms
        }

    def _by_tag(
        self, arms: Sequence[m.Type], used: frozenset[str] = frozenset()
    ) -> Plan:
        if len(arms) < 2:
            return Trial(tuple(arms))
        best: tuple[int, str, dict[Hashable, list[m.Type]]] | None = None
        counts = Counter(
            key for arm in arms for key in self.tags(arm) if key not in used
        )
        for key, count in counts.most_common(8):
            cases: dict[Hashable, list[m.Type]] = defaultdict(list)
            for arm in arms:
                for value in self.tags(arm).get(key, ()):
                    cases[value].append(arm)
            untagged = len(arms) - count
            worst = max(map(len, cases.values()), default=0) + untagged
            # Each case repeats the arms of the others, which must not multiply.
            is_small = sum(map(len, cases.values())) + untagged * len(cases) <= 8 * len(
                arms
            )
            splits = worst < len(arms) or (untagged and count == 1)
            if splits and (is_small or not used) and untagged <= 8:
                if not best or worst < best[0]:
                    best = (worst, key, cases)
        if not best or len(used) > 2:
            return Trial(tuple(arms))
        _, key, cases = best
        others = [arm for arm in arms if key not in self.tags(arm)]
        values = {k: v for arm in arms for k, v in self.tags(arm).get(key, {}).items()}
        return ByTag(
            key,
            [
                (
                    values[value],
                    (
                        Trial((*tagged, *others), in_order=True)
                        if len(tagged) == 1
                        else self._by_tag([*tagged, *others], used | {key})
                    ),
                )
                for value, tagged in cases.items()
            ],
            self._by_tag(others, used | {key}),
        )

    def has_trials(self, union: m.Union) -> bool:
        """Whether some value has to be tried against more than one arm."""
        pending = list(self.plans(union).values())
        for plan in pending:
            if isinstance(plan, ByTag):
                pending += [plan.otherwise, *(each for _, each in plan.cases)]
            elif len(plan.arms) > 1:
                return True
        return False

    def needing_memo(self, roots: Iterable[m.Type]) -> set[m.Type]:
        """The nodes that visit a value twice, with a long chain of such nodes below."""
        parents = defaultdict(list)
        level = set()
        for node in shapes.walk(roots):
            for child in shapes.children(node):
                parents[child].append(node)
            if self._revisits(node):
                level.add(node)
        for _ in range(_FREE_NESTING):
            above = shapes.walk(
                [p for each in level for p in parents[each]], parents.__getitem__
            )
            level = level.intersection(above)
        return level

    def _revisits(self, node: m.Type) -> bool:
        match node:
            case m.Union():
                return self.has_trials(node)
            case m.Refined():
                return not all(isinstance(each, m.MaxBytes) for each in node.conditions)
            case m.Array():
                return bool(node.contains)
            case m.Object():
                return extras_overlap(node)
        return False


def extras_overlap(node: m.Object) -> bool:
    """Whether two rules may apply to one undeclared key."""
    match node.extras:
        case () | (_,):
            return False
        case (first, second):
            return first.pattern not in second.unless
    return True


def _arms(union: m.Union) -> tuple[m.Type, ...]:
    """The arms, with literals gathered, and nested unions opened where that is exact."""

    def below(node: m.Type) -> Sequence[m.Type]:
        inner = shapes.resolve(node)
        if not isinstance(inner, m.Union) or inner.exclusive:
            return ()
        return inner.arms if inner is node else (inner,)

    if union.exclusive:
        arms = list(union.arms)
    else:
        arms = [each for each in shapes.walk(union.arms, below) if not below(each)]
    enums = {
        arm: each for arm in arms if isinstance(each := shapes.resolve(arm), m.Enum)
    }
    values = [v for arm in arms if arm in enums for v in enums[arm].values]
    distinct = {shapes.json_key(value): value for value in values}
    if len(enums) < 2 or (union.exclusive and len(distinct) < len(values)):
        return tuple(arms)
    return (
        m.Enum(tuple(distinct.values())),
        *(arm for arm in arms if arm not in enums),
    )


def _tags(arm: m.Type) -> dict[str, dict[Hashable, m.Json]]:
    """The keys that every object of the arm has, each with all its possible values."""
    found: dict[str, dict[Hashable, m.Json]] | None = None
    for each in shapes.alternatives(arm):
        if "object" in shapes.kinds(each):
            own = {
                field.key: {shapes.json_key(value): value for value in values}
                for field in (each.fields if isinstance(each, m.Object) else ())
                if field.required and (values := shapes.literals(field.type))
            }
            if found is None:
                found = own
            else:
                found = {key: values for key, values in found.items() if key in own}
                for key, known in found.items():
                    known |= own[key]
    return found or {}
