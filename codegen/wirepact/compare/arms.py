"""Line up the arms of two unions. A type that is no union is its only arm."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from wirepact import model as m
from wirepact.compare.declared import keys_of
from wirepact.compare.objects import fields_by_key
from wirepact.compare.outlines import ArmIndex, Outline, Outlines
from wirepact.compare.pairing import Pairing
from wirepact.compare.spots import Sides, is_nothing
from wirepact.shapes import kinds, static, walk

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
        taken: tuple[set[m.Type], set[m.Type]] = (set(), set())
        for arms in _settling(rest, labels, is_settled):
            settled.append(arms)
            taken[0].add(arms[0])
            taken[1].add(arms[1])
        left, right = ([a for a in rest[n] if a not in taken[n]] for n in (0, 1))
        if not any(_is_union(arm) for arm in left + right):
            return Lineup(settled, (left, right))
        rest = (_one_level_down(left), _one_level_down(right))


def _settling(
    arms: Arms,
    labels: Callable[[int, m.Type], list[Hashable]],
    is_settled: Callable[[Sides], bool],
) -> Iterator[Sides]:
    """A match for each arm that has one. An arm that a side repeats is matched again."""
    labelled: list[dict[Hashable, deque[m.Type]]] = [defaultdict(deque) for _ in arms]
    for side in (0, 1):
        for arm in arms[side]:
            for label in labels(side, arm):
                labelled[side][label].append(arm)
    matched: set[tuple[int, m.Type]] = set()
    for side in (0, 1):
        for arm in arms[side]:
            queues = (labelled[1 - side][label] for label in labels(side, arm))
            for queue in () if (side, arm) in matched else queues:
                # It keeps its turn, so arms in the same order take one test each.
                for _ in range(len(queue)):
                    other = queue[0]
                    queue.rotate(-1)
                    if is_settled(sides := (other, arm) if side else (arm, other)):
                        matched.update(enumerate(sides))
                        yield sides
                        break
                if (side, arm) in matched:
                    break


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


def likely_pairs(objects: Arms, pairing: Pairing) -> list[Sides]:
    """The object arms that are most likely one arm, edited. Each stands at most once."""
    outlines = pairing.search.outlines

    def by_likeness(arms: Arms) -> list[Sides]:
        return _best_first(
            [
                ((score, _alike_fields(sides, pairing)), sides)
                for sides in _candidates(arms, outlines)
                if (score := _likeness(sides, outlines))
                and not pairing.are_strangers(sides)
            ]
        )

    def keys_and_tags(arm: m.Type) -> Hashable:
        tags = outlines.of(arm).tags.items()
        return _keys(arm), frozenset((key, frozenset(values)) for key, values in tags)

    pairs: list[Sides] = []
    # The first way is linear, and leaves few for the second. Last come changed tags.
    ways: list[Callable[[Arms], Iterable[Sides]]] = [
        lambda arms: (e[0] for e in _alike_in(keys_and_tags, arms) if len(e) == 1),
        by_likeness,
        lambda arms: chain.from_iterable(_alike_in(_keys, arms)),
    ]
    for way in ways:
        used = ({ours for ours, _ in pairs}, {theirs for _, theirs in pairs})
        left, right = ([a for a in objects[n] if a not in used[n]] for n in (0, 1))
        pairs += (e for e in way((left, right)) if not pairing.are_strangers(e))
    return pairs


def likely_arrays(arrays: Arms, pairing: Pairing) -> list[Sides]:
    """The same for arrays, which go by what their places hold."""
    ours = {arm: _contents(pairing.loosen(static(arm))) for arm in arrays[0]}
    theirs = {arm: _contents(static(arm)) for arm in arrays[1]}
    return _best_first(
        [((-len(ours[a] ^ theirs[b]),), (a, b)) for a in ours for b in theirs]
    )


def _contents(node: m.Type) -> set[Hashable]:
    assert isinstance(node, m.Array)
    places = [*enumerate(node.prefix), (-1, node.items)]
    return {
        (n, word) for n, item in places for word in (*kinds(item), *keys_of([item]))
    }


def _best_first(scored: Sequence[tuple[tuple[float, ...], Sides]]) -> list[Sides]:
    pairs: list[Sides] = []
    used: tuple[set[m.Type], set[m.Type]] = (set(), set())
    for _, (ours, theirs) in sorted(scored, key=lambda each: each[0], reverse=True):
        if ours not in used[0] and theirs not in used[1]:
            used[0].add(ours)
            used[1].add(theirs)
            pairs.append((ours, theirs))
    return pairs


def _alike_in(trait: Callable[[m.Type], Hashable], arms: Arms) -> Iterator[list[Sides]]:
    """The arms that share the trait, in order, where both sides have as many of them."""
    groups: dict[Hashable, Arms] = defaultdict(lambda: ([], []))
    for side in (0, 1):
        for arm in arms[side]:
            groups[trait(arm)][side].append(arm)
    for left, right in groups.values():
        if len(left) == len(right):
            yield list(zip(left, right, strict=True))


def likeliest_whole(
    arm: m.Type, others: list[m.Type], outlines: Outlines
) -> m.Type | None:
    """The arm among `others`, tagged by the same keys, that is most like this one."""
    tags = outlines.of(arm).tags.keys()
    wholes = [each for each in others if outlines.of(each).tags.keys() == tags]
    best = max(wholes, key=lambda each: _shared((arm, each)), default=None)
    return best if best and _shared((arm, best)) >= 1 / 2 else None


def _candidates(objects: Arms, outlines: Outlines) -> Iterator[Sides]:
    left, right = objects
    index = ArmIndex([tags_only(outlines.of(arm)) for arm in right])
    for ours in left:
        near = index.overlapping(tags_only(outlines.of(ours)))
        yield from ((ours, right[n]) for n in near)


def tags_only(outline: Outline) -> Outline:
    """An added or removed field leaves an arm the arm that it was."""
    return Outline(outline.kinds, tags=outline.tags)


def _keys(arm: m.Type) -> frozenset[str]:
    return frozenset(keys_of([static(arm)]))


def _shared(sides: Sides) -> float:
    ours, theirs = map(_keys, sides)
    return len(ours & theirs) / len(ours | theirs) if ours or theirs else 1


def _alike_fields(sides: Sides, pairing: Pairing) -> int:
    left, right = map(static, sides)
    assert isinstance(left, m.Object) and isinstance(right, m.Object)
    return sum(
        pairing.is_alike((each.type, match.type))
        for each in left.fields
        if (match := fields_by_key(right).get(each.key))
    )


def _likeness(sides: Sides, outlines: Outlines) -> float:
    shared = _shared(sides)
    left, right = map(outlines.of, sides)
    names = {each.definition.name for each in sides if isinstance(each, m.Ref)}
    is_namesake = len(names) == 1 and all(isinstance(e, m.Ref) for e in sides)
    same_tags = sum(
        key in right.tags and values.keys() == right.tags[key].keys()
        for key, values in left.tags.items()
    )
    if left.tags.keys() != right.tags.keys() and not (same_tags or is_namesake):
        return shared * (shared > 1 / 2)  # An arm for unknown tags resembles every arm.
    return shared + same_tags + 2 * is_namesake
