"""Find an array: choose how it breaks each shunned type, then lay out its items."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, islice, product

from wirepact import model as m
from wirepact.compare.goals import (
    MAX_WITNESS_LENGTH,
    TOO_LONG,
    Finder,
    Found,
    Goal,
    Outcome,
    Unproven,
    first_found,
    least,
    within,
)
from wirepact.shapes import json_key

_TANGLED = Unproven("uniqueItems interacts with other conditions on the items")


@dataclass(frozen=True)
class _Count:
    """How many items, from `start` and before `stop`, are a hit."""

    hit: Goal
    minimum: int = 1
    maximum: int | None = None
    start: int = 0
    stop: int | None = None


@dataclass(frozen=True)
class _Plan:
    minimum: int
    maximum: int | None
    counts: tuple[_Count, ...]
    repeats: bool = False

    def counting(self, count: _Count) -> "_Plan":
        return replace(self, counts=(*self.counts, count))


def item_type(node: m.Array, index: int) -> m.Type:
    return node.prefix[index] if index < len(node.prefix) else node.items


def find_array(
    finder: Finder, held: Sequence[m.Array], shunned: Sequence[m.Array]
) -> Outcome:
    plan = _Plan(
        max(node.min_items for node in held),
        least(node.max_items for node in held),
        tuple(
            _Count(Goal((each.type,)), each.minimum, each.maximum)
            for node in held
            for each in node.contains
        ),
    )
    return _ArraySearch(finder, held, shunned).complete(plan, 0)


class _ArraySearch:
    def __init__(
        self, finder: Finder, held: Sequence[m.Array], shunned: Sequence[m.Array]
    ) -> None:
        self._finder = finder
        self._held = held
        self._shunned = shunned
        self._unique = any(node.unique for node in held)
        # From this index on, no type tells one place from another.
        self._tail = max(len(node.prefix) for node in (*held, *shunned))

    def complete(self, plan: _Plan, broken: int) -> Outcome:
        """Extend a plan that breaks the first `broken` shunned types."""
        self._finder.spend()
        slots = self._lay_out(plan)
        if not isinstance(slots, list):
            return slots
        if broken < len(self._shunned):
            plans = self._ways_to_break(plan, self._shunned[broken])
            return first_found(self.complete(each, broken + 1) for each in plans)
        if plan.repeats:
            places = combinations(range(self._tail + len(plan.counts) + 2), 2)
            outcome = first_found(self._repeat(plan, *pair) for pair in places)
        else:
            outcome = self._fill_uniquely(slots) if self._unique else self._fill(slots)
        # Counts can be met by other layouts, whose items may repeat or differ.
        return outcome or (_TANGLED if plan.counts else None)

    def _ways_to_break(self, plan: _Plan, node: m.Array) -> Iterator[_Plan]:
        if node.min_items:
            yield replace(plan, maximum=least([plan.maximum, node.min_items - 1]))
        for index, each in enumerate(node.prefix):
            yield plan.counting(_Count(Goal((), (each,)), start=index, stop=index + 1))
        yield plan.counting(_Count(Goal((), (node.items,)), start=len(node.prefix)))
        for contains in node.contains:
            hit = Goal((contains.type,))
            if contains.minimum:
                yield plan.counting(_Count(hit, 0, contains.minimum - 1))
            if contains.maximum is not None:
                yield plan.counting(_Count(hit, contains.maximum + 1))
        if node.unique and not self._unique:
            yield replace(plan, minimum=max(plan.minimum, 2), repeats=True)
        if node.max_items is not None:
            yield replace(plan, minimum=max(plan.minimum, node.max_items + 1))

    def _slot(self, index: int) -> Goal:
        return Goal(tuple(item_type(node, index) for node in self._held))

    def _lay_out(self, plan: _Plan) -> list[Goal] | Unproven | None:
        """A goal for each item of a shortest array that meets the counts."""
        if not within(plan.minimum, 0, plan.maximum):
            return None
        # With no upper count, any further items are harmless and need no search.
        can_pad = all(count.maximum is None for count in plan.counts)
        settled = self._tail if can_pad else max(self._tail, plan.minimum)
        doubt = None
        queue: list[tuple[tuple[int, ...], list[Goal]]] = [
            ((0,) * len(plan.counts), [])
        ]
        seen = {(0, queue[0][0])}
        for tally, slots in queue:
            self._finder.spend(1 + len(slots) // 100)
            met = all(n >= c.minimum for n, c in zip(tally, plan.counts, strict=True))
            if met and len(slots) >= min(settled, plan.minimum):
                missing = plan.minimum - len(slots)
                padding = self._slot(len(slots))
                if missing > 0 and not self._finder.find(padding):
                    return None
                if missing > MAX_WITNESS_LENGTH:
                    return TOO_LONG
                return slots + [padding] * missing
            if len(slots) == plan.maximum:
                continue
            for after, slot in self._next_items(plan, tally, len(slots)):
                state = (min(len(slots) + 1, settled), after)
                if state not in seen:
                    outcome = self._finder.find(slot)
                    if isinstance(outcome, Found):
                        seen.add(state)
                        queue.append((after, [*slots, slot]))
                    else:
                        doubt = doubt or outcome
        return doubt

    def _next_items(
        self, plan: _Plan, tally: tuple[int, ...], index: int
    ) -> Iterator[tuple[tuple[int, ...], Goal]]:
        """Each way in which the item at `index` can move the tally."""
        moves: list[list[tuple[int, Goal]]] = []
        for hits, count in zip(tally, plan.counts, strict=True):
            applies = count.start <= index and within(index + 1, 0, count.stop)
            miss = Goal()
            if count.maximum is not None:
                miss = Goal(count.hit.avoids, count.hit.fits)
            wanted = count.minimum if count.maximum is None else count.maximum
            hit = [(hits + 1, count.hit)] if applies and hits < wanted else []
            moves.append([*hit, (hits, miss)])
        for chosen in product(*moves):
            self._finder.spend()
            slot = self._slot(index)
            for _, goal in chosen:
                slot &= goal
            yield tuple(hits for hits, _ in chosen), slot

    def _fill(self, slots: Sequence[Goal]) -> Outcome:
        values = {}
        for slot in dict.fromkeys(slots):
            outcome = self._finder.find(slot)
            if not isinstance(outcome, Found):
                return outcome
            values[slot] = outcome.value
        return Found([values[slot] for slot in slots])

    def _repeat(self, plan: _Plan, first: int, second: int) -> Outcome:
        slots = self._lay_out(replace(plan, minimum=max(plan.minimum, second + 1)))
        if not isinstance(slots, list):
            return slots
        slots[first] = slots[second] = slots[first] & slots[second]
        return self._fill(slots)

    def _fill_uniquely(self, slots: Sequence[Goal]) -> Outcome:
        """Match slots with different values. No slot needs more choices than slots."""
        choices: dict[Goal, dict[Hashable, m.Json]] = {}
        doubt = None
        for slot in dict.fromkeys(slots):
            choices[slot] = {}
            for outcome in islice(self._finder.find_each(slot), len(slots)):
                if isinstance(outcome, Found):
                    choices[slot][json_key(outcome.value)] = outcome.value
                else:
                    doubt = outcome
        owners: dict[Hashable, int] = {}

        def assign(index: int, tried: set[Hashable]) -> bool:
            keys = choices[slots[index]]
            self._finder.spend(1 + len(keys) // 100)
            free = next((key for key in keys if key not in owners), None)
            for key in keys if free is None else [free]:
                if key not in tried:
                    tried.add(key)
                    if key not in owners or assign(owners[key], tried):
                        owners[key] = index
                        return True
            return False

        if not all(assign(index, set()) for index in range(len(slots))):
            return doubt
        chosen = {index: key for key, index in owners.items()}
        return Found([choices[slot][chosen[i]] for i, slot in enumerate(slots)])
