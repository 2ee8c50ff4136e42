"""Where two unions, or two types of which one is a scalar, are spelled differently."""

from collections.abc import Hashable
from dataclasses import replace
from functools import cached_property, partial

from wirepact import model as m
from wirepact.compare import texts
from wirepact.compare.arms import (
    Arms,
    likeliest_whole,
    likely_arrays,
    likely_pairs,
    line_up,
    tags_only,
)
from wirepact.compare.declared import keys_of, may_overlap
from wirepact.compare.differences import Cause
from wirepact.compare.directions import Direction
from wirepact.compare.goals import NOTHING, Goal
from wirepact.compare.outlines import ArmIndex, Outline
from wirepact.compare.pairing import Pairing
from wirepact.compare.spots import (
    Leads,
    Sides,
    Step,
    Suspect,
    both,
    is_nothing,
    meeting,
    resolved,
    unsendable,
)
from wirepact.shapes import (
    alternatives,
    json_key,
    kinds,
    literals,
    resolve,
    static,
    walk,
)


def in_choices(pairing: Pairing, step: Step) -> Leads:
    ours, theirs = map(alternatives, step.sides)
    # Where the left side takes any value, nothing else leads the walk further in.
    is_free = any(isinstance(each, m.Anything) for each in ours)
    reached = walk(theirs) if is_free else theirs
    if unfit := [each for each in reached if isinstance(each, m.Unsendable)]:
        yield unsendable(step.spot, pairing.written(step.sides[0]).at, unfit[0])
    elif tops := [each for each in ours + theirs if isinstance(each, m.Anything)]:
        is_any = any(each.unchecked for each in tops)
        # Where the any comes from a named arm, that type's own pair reports it.
        if not pairing.differ_only_in_names(step.sides, step.spot, inside=True):
            yield pairing.leaf(step.spot, "unchecked" if is_any else "type", step.sides)
    else:
        yield from _Choices(pairing, step, _of_class((ours, theirs), m.Object)).leads()
    yield from _exclusiveness(pairing, step)


def _exclusiveness(pairing: Pairing, step: Step) -> Leads:
    sides = resolved(step.sides)
    strict = [
        isinstance(each, m.Union)
        and each.exclusive
        and may_overlap(each, pairing.search)
        for each in sides
    ]

    def focus(way: Direction) -> m.Type | None:
        union = way.accepted(sides[way.reader])
        if strict[way.reader] and isinstance(union, m.Union) and union.exclusive:
            return meeting(m.Union(union.arms), m.Not(union))
        return None

    if any(strict):
        said = both(
            f"{texts.condition_text(node)} with arms that overlap" if is_strict else ""
            for node, is_strict in zip(sides, strict, strict=True)
        )
        yield Suspect(step.spot, "constraint", (sides[0].at, sides[1].at), said, focus)


class _Choices:
    def __init__(self, pairing: Pairing, step: Step, every_object: Arms) -> None:
        self._pairing = pairing
        self._step = step
        self._sides = step.sides
        self._outline = pairing.search.outlines.of
        self._every_object = every_object
        self._indexes: dict[int, ArmIndex] = {}

    def leads(self) -> Leads:
        pairing, every_object = self._pairing, self._every_object
        lineup = line_up(self._sides, self._labels, self._is_settled)
        for arms in lineup.settled:
            if not pairing.is_alike(arms):
                pairing.claim(self._step.spot, resolved(arms))
        rest = lineup.rest
        arrays, objects = _of_class(rest, m.Array), _of_class(rest, m.Object)
        pairs = likely_arrays(arrays, pairing)
        if all(len(each) == 1 for each in (*every_object, *objects)):
            pairs.append((objects[0][0], objects[1][0]))
        else:
            pairs += likely_pairs(objects, pairing)
        left, right = (_without(rest[n], [p[n] for p in pairs]) for n in (0, 1))
        lone = _of_class((left, right), m.Object) if all(every_object) else ([], [])
        unpaired = {static(arm) for side in lone for arm in side}
        yield from (self._into(arms, unpaired) for arms in pairs)
        for side in (0, 1):
            for arm in lone[side]:
                yield self._as_part(arm, side, unpaired) or self._lone_arm(arm, side)
        rest = (_without(left, lone[0]), _without(right, lone[1]))
        if any(rest):
            yield from self._plain_arms(rest)

    def _labels(self, side: int, arm: m.Type) -> list[Hashable]:
        pairing, node = self._pairing, resolve(arm)
        tags = self._outline(node).tags
        spelling = (
            pairing.search.same.label(pairing.ways[1 - side].accepted(node)),
            frozenset((key, frozenset(values)) for key, values in tags.items()),
        )
        return [*([node] if side else pairing.partners.get(node, ())), spelling]

    def _is_settled(self, arms: Sides) -> bool:
        left, right = nodes = resolved(arms)
        is_named = right in self._pairing.partners.get(left, ())
        # A type that is no union is its own only arm, and nothing else will look at it.
        if is_named and nodes != resolved(self._sides):
            return True
        return self._pairing.is_alike(arms)

    def _compatible(self, arm: m.Type, side: int) -> list[m.Type]:
        """That side's objects that no tag tells from the arm."""
        objects = self._every_object[side]
        if side not in self._indexes:
            self._indexes[side] = ArmIndex([self._tags(each) for each in objects])
        return [objects[n] for n in self._indexes[side].overlapping(self._tags(arm))]

    def _tags(self, arm: m.Type) -> Outline:
        return tags_only(self._outline(arm))

    def _into(self, arms: Sides, unpaired: set[m.Type]) -> Step:
        is_choice = any(len(each) > 1 for each in self._every_object)
        # The arm with the more fixed fields says best where the place is.
        label = max(map(texts.tag_text, arms), key=lambda text: text.count(":"))
        spot = self._step.spot.within(arms, self._sides, label if is_choice else "")
        if not is_choice or not isinstance(static(arms[0]), m.Object):
            return Step(arms, spot, self._step.spare)
        near = [e for n in (0, 1) for e in self._compatible(arms[n], 1 - n)]
        others = _without(near, list(map(static, arms)))
        # One arm may be split into several, which declare its keys between them.
        parts = [each for each in others if each in unpaired]
        kin = [
            each
            for each in parts
            if not any(self._outline(each).conflicts(self._outline(a)) for a in arms)
        ]
        tags = self._outline(arms[0]).tags.keys() & self._outline(arms[1]).tags.keys()
        is_split = any(self._outline(each).tags.keys() >= tags for each in parts)
        # A condition beside the union may rule out values that one arm alone would send.
        if others and not is_split and not self._step.spare:
            spot = spot.among_overlapping(partial(self._undeclared, arms, tags))
        return Step(arms, spot, self._step.spare.union(keys_of(kin)))

    def _undeclared(self, arms: Sides, tags: set[str], way: Direction) -> m.Type:
        """The values of the writer's arm for which no reader's arm has the tags and keys."""
        arm = arms[way.writer]
        declared = (
            _closed(way.accepted(each))
            for each in self._compatible(arm, way.reader)
            if self._outline(each).tags.keys() >= tags
        )
        sent = way.sent(arm)
        return meeting(sent, _closed(sent), m.Not(m.Union(tuple(declared))))

    def _as_part(self, arm: m.Type, side: int, unpaired: set[m.Type]) -> Step | None:
        """Several arms may stand for one that has several tags, or that has none."""
        others = self._compatible(arm, 1 - side)
        if not (whole := likeliest_whole(arm, others, self._pairing.search.outlines)):
            return None
        arms = (whole, arm) if side else (arm, whole)
        if any(len(values) > 1 for values in self._outline(whole).tags.values()):
            return self._into(arms, unpaired)
        if self._outline(arm).tags.keys() >= self._tag_keys:
            return None
        spot = self._step.spot.within(arms, self._sides, "").sent_only_by(side)
        untagged = (e for e in others if self._outline(e).tags.keys() < self._tag_keys)
        return Step(arms, spot, self._step.spare.union(keys_of(untagged)))

    @cached_property
    def _tag_keys(self) -> set[str]:
        objects = (each for side in self._every_object for each in side)
        return {key for each in objects for key in self._outline(each).tags}

    def _lone_arm(self, arm: m.Type, side: int) -> Suspect:
        sides = self._sides

        def focus(way: Direction) -> m.Type | None:
            if way.writer != side:
                return None
            return meeting(way.sent(arm), m.Not(way.accepted(sides[way.reader])))

        elsewhere = self._pairing.written(sides[1 - side]).at
        text = texts.arm_text(arm)
        told = keys_of(self._compatible(arm, 1 - side))
        return Suspect(
            self._step.spot,
            "union-arm",
            (elsewhere, arm.at) if side else (arm.at, elsewhere),
            ("", text) if side else (text, ""),
            focus,
            is_evident=not _possible_keys(arm) <= self._step.spare.union(told),
        )

    def _plain_arms(self, rest: Arms) -> Leads:
        """The scalars, and the arrays and objects that have nothing to be compared with."""
        sides, spot = self._sides, self._step.spot
        left, right = (self._unmatched(rest[side], side) for side in (0, 1))
        whole = self._pairing.leaf(spot, "type", sides)
        if not (left or right):
            yield from self._literals_past_limits(rest, whole)
            return
        if kinds(sides[0]).isdisjoint(kinds(sides[1]) - {"null"}) and all(
            kinds(each) - {"null"} for each in sides
        ):
            yield whole
            return

        def about(cause: Cause, arms: Arms, said: tuple[str, str]) -> Suspect:
            def focus(way: Direction) -> m.Type | None:
                own = way.sent(m.Union(tuple(arms[way.writer])))
                return meeting(own, m.Not(way.accepted(sides[way.reader])))

            ours, theirs = (
                self._pairing.written(arms[n][0]).at if arms[n] else whole.at[n]
                for n in (0, 1)
            )
            return Suspect(spot, cause, (ours, theirs), said, focus)

        nulls = _of_class((left, right), m.Null)
        if any(nulls):
            yield about("nullability", nulls, both("null" if n else "" for n in nulls))
        arms = (_without(left, nulls[0]), _without(right, nulls[1]))
        if not any(arms):
            return
        ours, theirs = ({type(static(a)) for a in side} - {m.Null} for side in rest)
        if all(isinstance(each, m.Enum) for side in arms for each in side):
            said = both(texts.listed(map(texts.type_text, side)) for side in arms)
            yield about("literal", arms, said)
        elif ours == theirs and (limits := _limits(rest)):
            yield about("constraint", arms, limits)
        else:
            yield about("type", arms, whole.texts)

    def _unmatched(self, arms: list[m.Type], side: int) -> list[m.Type]:
        """This side's arms that the other refuses, with each literal as an arm."""
        pairing, other = self._pairing, self._sides[1 - side]
        found: list[m.Type] = []
        for arm in arms:
            node = resolve(arm)
            values = literals(node) if isinstance(node, m.Enum | m.Boolean) else None
            at = pairing.written(arm).at
            singles: list[m.Type] = [
                m.Null(at=at) if v is None else m.Enum((v,), at=at)
                for v in values or ()
            ]
            refused = [
                each
                for each in singles or [arm]
                if pairing.is_refused(
                    pairing.ways[side], (other, each) if side else (each, other)
                )
            ]
            is_boolean = isinstance(node, m.Boolean) and len(refused) == 2
            found += [arm] if is_boolean else refused
        return found

    def _literals_past_limits(self, rest: Arms, whole: Suspect) -> Leads:
        """`number` is forgiven the bounds that it cannot state, but `1 | 2 | 9` is not."""
        search = self._pairing.search
        limited = [
            each for each in rest[0] if isinstance(static(each), m.Number | m.String)
        ]
        values = literals(m.Union(tuple(rest[1])))
        if not (limited and values):
            return
        wrong = {
            json_key(value): value
            for value in values
            if search.ask(Goal((search.literal(value),), (self._sides[0],)))
            and kinds(m.Enum((value,))) <= kinds(m.Union(tuple(limited)))
        }
        if wrong:
            node = m.Enum(tuple(wrong.values()))
            yield replace(
                whole,
                cause="literal",
                texts=("", texts.listed(map(texts.quoted, node.values))),
                focus=lambda way: node if way.writer else None,
                is_exact=True,
            )


def _of_class(arms: Arms, wanted: type) -> Arms:
    left, right = ([a for a in each if isinstance(static(a), wanted)] for each in arms)
    return left, right


def _without(arms: list[m.Type], others: list[m.Type]) -> list[m.Type]:
    unwanted = set(others)
    return [each for each in arms if each not in unwanted]


def _limits(rest: Arms) -> tuple[str, str] | None:
    """The rules in which numbers or strings differ, unless one side is `integer`."""
    integers = [
        {each.integer for each in map(static, side) if isinstance(each, m.Number)}
        for side in rest
    ]
    said = [[text for each in side for text in texts.rules(each)] for side in rest]
    return texts.differing(*said) if any(said) and integers[0] == integers[1] else None


def _possible_keys(arm: m.Type) -> set[str]:
    node = static(arm)
    fields = node.fields if isinstance(node, m.Object) else ()
    return {each.key for each in fields if not is_nothing(each.type)}


def _closed(arm: m.Type) -> m.Type:
    """The object with no keys beyond its own, unless it gives the others a type."""
    node = static(arm)
    if isinstance(node, m.Object):
        if all(isinstance(resolve(each.type), m.Anything) for each in node.extras):
            return m.Object(node.fields, (m.Extra(NOTHING),))
    return node
