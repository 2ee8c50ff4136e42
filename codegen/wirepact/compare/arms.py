"""Line up the arms of two unions. A type that is no union is its only arm."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass

from wirepact import model as m
from wirepact.compare.directions import keys_of
from wirepact.compare.outlines import ArmIndex, Outlines
from wirepact.compare.spots import Sides, is_nothing
from wirepact.shapes import static, walk

Arms = tuple[list[m.Type], list[m.Type]]


@dataclass
class Lineup:
    settled: list[Sides]  # Arms that are alike, or that are a pair of named types.
    rest: Arms


def line_up(
    sides: Sides,
    labels: Callable[[int, m.Type], list[Hashable]],
    is_settled: Callable[[Sides], bool],
) -> Lineup:
    """Open nested unions only as far as needed, so that a named one can settle whole.

    Arms can settle only if they share one of their `labels`.
    """
    settled: list[Sides] = []
    rest = (_opened(sides[0]), _opened(sides[1]))
    while True:
        waiting: dict[Hashable, dict[m.Type, None]] = defaultdict(dict)
        for arm in rest[1]:
            for label in labels(1, arm):
                waiting[label][arm] = None
        taken: tuple[set[m.Type], set[m.Type]] = (set(), set())
        for ours in rest[0]:
            near = (arm for label in labels(0, ours) for arm in waiting[label])
            for theirs in near:
                if theirs not in taken[1] and is_settled((ours, theirs)):
                    settled.append((ours, theirs))
                    taken[0].add(ours)
                    taken[1].add(theirs)
                    break
        left, right = ([a for a in rest[n] if a not in taken[n]] for n in (0, 1))
        if not any(_is_union(arm) for arm in left + right):
            return Lineup(settled, (left, right))
        rest = (_one_level_down(left), _one_level_down(right))


def _is_union(arm: m.Type) -> bool:
    return isinstance(static(arm), m.Union)


def _opened(node: m.Type) -> list[m.Type]:
    found = walk([node], lambda each: each.arms if isinstance(each, m.Union) else ())
    return [
        each for each in found if not isinstance(each, m.Union) and not is_nothing(each)
    ]


def _one_level_down(arms: list[m.Type]) -> list[m.Type]:
    opened = (_opened(static(arm)) if _is_union(arm) else [arm] for arm in arms)
    return list(dict.fromkeys(each for group in opened for each in group))


def likely_pairs(
    objects: Arms, outlines: Outlines, is_spoken_for: Callable[[Sides], bool]
) -> list[Sides]:
    """The object arms that are most likely one arm, edited. Each stands at most once."""
    scored = [
        (score, sides)
        for sides in _candidates(objects, outlines)
        if not is_spoken_for(sides) and (score := _likeness(sides, outlines))
    ]
    pairs: list[Sides] = []
    used: tuple[set[m.Type], set[m.Type]] = (set(), set())
    for _, (ours, theirs) in sorted(scored, key=lambda each: -each[0]):
        if ours not in used[0] and theirs not in used[1]:
            used[0].add(ours)
            used[1].add(theirs)
            pairs.append((ours, theirs))
    return pairs


def _candidates(objects: Arms, outlines: Outlines) -> Iterator[Sides]:
    left, right = objects
    if len(left) == len(right) == 1:
        yield left[0], right[0]
        return
    index = ArmIndex([outlines.of(arm) for arm in right])
    for ours in left:
        yield from ((ours, right[n]) for n in index.overlapping(outlines.of(ours)))


def _likeness(sides: Sides, outlines: Outlines) -> float:
    ours, theirs = (set(keys_of([static(each)])) for each in sides)
    left, right = map(outlines.of, sides)
    shared = len(ours & theirs) / len(ours | theirs) if ours or theirs else 1
    if left.conflicts(right):
        return shared == 1  # Only the tag has changed.
    names = {each.definition.name for each in sides if isinstance(each, m.Ref)}
    is_namesake = len(names) == 1 and all(isinstance(e, m.Ref) for e in sides)
    same_tags = sum(
        key in right.tags and values.keys() == right.tags[key].keys()
        for key, values in left.tags.items()
    )
    if left.tags.keys() != right.tags.keys() and not (same_tags or is_namesake):
        return shared * (shared > 1 / 2)  # An arm for unknown tags resembles every arm.
    return shared + same_tags + 2 * is_namesake
