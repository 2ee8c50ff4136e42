"""Follow paired types down to each place where they are spelled differently."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import TypeAlias

from wirepact import model as m
from wirepact.compare import texts
from wirepact.compare.arms import Arms, likely_pairs, line_up
from wirepact.compare.arrays import item_type
from wirepact.compare.differences import Cause, Pair
from wirepact.compare.directions import Direction, View, keys_of, may_overlap
from wirepact.compare.goals import ANYTHING, NOTHING, Goal
from wirepact.compare.objects import fields_by_key, member_types
from wirepact.compare.search import Search
from wirepact.compare.spots import Sides, Spot, Suspect, any_values, meeting, refused
from wirepact.shapes import alternatives, json_key, kinds, literals, resolve, static

Suspects: TypeAlias = Iterator[Suspect]
Objects: TypeAlias = tuple[m.Object, m.Object]


class Walk:
    """Visits each pair of nodes once, on behalf of the first named pair that gets there."""

    def __init__(
        self,
        pairs: Sequence[Pair],
        search: Search,
        ways: tuple[Direction, Direction],
        loosen: View,
        is_mirror: bool,
    ) -> None:
        self.uses: dict[Pair, dict[Pair, None]] = defaultdict(dict)
        self._search = search
        self._ways = ways
        self._loosen = cache(loosen)
        self._is_mirror = is_mirror
        self._named = {each for pair in pairs for each in pair}
        self._owners: dict[Hashable, Pair] = {}
        self._partners: dict[m.Type, list[m.Type]] = defaultdict(list)
        # An alias comes after the type that it names.
        for pair in sorted(pairs, key=lambda each: isinstance(each[0].type, m.Ref)):
            left, right = (resolve(each.type) for each in pair)
            self._owners.setdefault((left, right), pair)
            self._partners[left].append(right)

    def suspects(self, pair: Pair) -> Suspects:
        sides = (pair[0].type, pair[1].type)
        owner = self._owners[_resolved(sides)]
        if owner != pair:
            self.uses[pair][owner] = None
        elif not self.is_alike(sides):
            yield from self._inside(sides, Spot(pair))

    def is_alike(self, sides: Sides) -> bool:
        return self._search.same(self._ways[1].accepted(sides[0]), sides[1])

    def _is_new(self, what: Hashable, spot: Spot) -> bool:
        if owner := self._owners.get(what):
            self.uses[spot.pair][owner] = None
        else:
            self._owners[what] = spot.pair
        return not owner

    def _types(
        self, sides: Sides, spot: Spot, spare: frozenset[str] = frozenset()
    ) -> Suspects:
        if self.is_alike(sides):
            return
        if self._are_strangers(sides) and any(
            self._is_refused(way, *sides) for way in self._ways
        ):
            yield self._leaf(spot, "type", sides)
        elif self._is_new(_resolved(sides), spot):
            yield from self._inside(sides, spot, spare)

    def _are_strangers(self, sides: Sides) -> bool:
        """Whether each is a named type that is compared with some other one."""
        return _resolved(sides) not in self._owners and all(
            isinstance(each, m.Ref) and each.definition in self._named for each in sides
        )

    def _is_refused(self, way: Direction, *sides: m.Type) -> bool:
        goal = Goal((way.sent(sides[way.writer]),), (way.accepted(sides[way.reader]),))
        return self._search.ask(goal) is not None

    def _takes_all(self, node: m.Type, side: int) -> bool:
        return not self._search.ask(Goal((), (self._ways[1 - side].accepted(node),)))

    def _leaf(self, spot: Spot, cause: Cause, sides: Sides) -> Suspect:
        left, right = map(self._written, sides)
        names = (texts.type_text(left), texts.type_text(right))
        if names[0] == names[1]:
            names = (texts.type_text(static(left)), texts.type_text(static(right)))
        return Suspect(spot, cause, (left.at, right.at), names, refused(sides))

    def _written(self, node: m.Type) -> m.Type:
        """Where it is written out, short of a type that is compared by itself."""
        while isinstance(node, m.Ref) and node.definition not in self._named:
            node = node.definition.type
        return node

    def _inside(
        self, sides: Sides, spot: Spot, spare: frozenset[str] = frozenset()
    ) -> Suspects:
        """`spare` are keys that something beside these two nodes declares."""
        left, right = _resolved(sides)
        if isinstance(left, m.Refined) or isinstance(right, m.Refined):
            yield from self._refined(sides, spot, spare)
        elif isinstance(left, m.Object) and isinstance(right, m.Object):
            yield from self._objects((left, right), spot, spare)
        elif isinstance(left, m.Array) and isinstance(right, m.Array):
            yield from self._arrays((left, right), spot)
        else:
            yield from self._unions(sides, spot, spare)
            yield from self._exclusiveness((left, right), spot)

    def _refined(self, sides: Sides, spot: Spot, spare: frozenset[str]) -> Suspects:
        parts = [
            (node.base, node.conditions) if isinstance(node, m.Refined) else (each, ())
            for each, node in zip(sides, _resolved(sides), strict=True)
        ]
        (left, ours), (right, theirs) = parts
        yield from self._types((left, right), spot, spare.union(keys_of(ours + theirs)))
        if len(ours) == len(theirs) and all(map(self._search.same, ours, theirs)):
            return

        def focus(way: Direction) -> m.Type | None:
            base, conditions = parts[way.reader]
            whole = m.Not(way.accepted(sides[way.reader]))
            return meeting(way.accepted(base), whole) if conditions else None

        said = [[text for each in c for text in texts.rules(each)] for _, c in parts]
        left_at, right_at = (self._written((c or [b])[0]).at for b, c in parts)
        at = (left_at, right_at)
        yield Suspect(spot, "constraint", at, texts.differing(*said), focus)

    def _exclusiveness(self, sides: Sides, spot: Spot) -> Suspects:
        strict = [
            isinstance(each, m.Union)
            and each.exclusive
            and may_overlap(each, self._search)
            for each in sides
        ]

        def focus(way: Direction) -> m.Type | None:
            union = way.accepted(sides[way.reader])
            if strict[way.reader] and isinstance(union, m.Union) and union.exclusive:
                return meeting(m.Union(union.arms), m.Not(union))
            return None

        if any(strict):
            ours, theirs = ("oneOf" if each else "" for each in strict)
            at = (sides[0].at, sides[1].at)
            yield Suspect(spot, "constraint", at, (ours, theirs), focus)

    def _unions(self, sides: Sides, spot: Spot, spare: frozenset[str]) -> Suspects:
        ours, theirs = map(alternatives, sides)
        for each in theirs:
            if isinstance(each, m.Unsendable):
                yield _unsendable(spot, self._written(sides[0]).at, each)
                return
        if tops := [each for each in ours + theirs if isinstance(each, m.Anything)]:
            is_any = any(each.unchecked for each in tops)
            yield self._leaf(spot, "unchecked" if is_any else "type", sides)
            return
        lineup = line_up(sides, self._labels, self._is_settled)
        for arms in lineup.settled:
            if not self.is_alike(arms):
                self._is_new(_resolved(arms), spot)
        rest = lineup.rest
        arrays, objects = _of_class(rest, m.Array), _of_class(rest, m.Object)
        pairs = list(zip(*arrays, strict=False))
        every_object = _of_class((ours, theirs), m.Object)
        if all(len(each) == 1 for each in (*every_object, *objects)):
            pairs.append((objects[0][0], objects[1][0]))
        else:
            pairs += likely_pairs(objects, self._search.outlines, self._are_strangers)
        left, right = (_without(rest[n], [p[n] for p in pairs]) for n in (0, 1))
        lone = _of_class((left, right), m.Object) if all(every_object) else ([], [])
        is_choice = any(len(each) > 1 for each in every_object)
        for arms in pairs:
            # One arm may be split into several, which declare its keys between them.
            kin = [a for n in (0, 1) for a in self._compatible(arms[n], lone[1 - n])]
            label = texts.tag_text(arms[0]) if is_choice else ""
            inner = spot.within(arms, sides, label)
            yield from self._types(arms, inner, spare.union(keys_of(kin)))
        for side in (0, 1):
            for arm in lone[side]:
                yield self._lone_arm(arm, side, sides, spot, every_object[1 - side])
        rest = (_without(left, lone[0]), _without(right, lone[1]))
        if any(rest):
            yield from self._plain_arms(rest, sides, spot)

    def _labels(self, side: int, arm: m.Type) -> list[Hashable]:
        node = resolve(arm)
        tags = self._search.outlines.of(node).tags
        spelling = (
            self._search.same.label(self._ways[1 - side].accepted(node)),
            frozenset((key, frozenset(values)) for key, values in tags.items()),
        )
        return [*([node] if side else self._partners.get(node, ())), spelling]

    def _is_settled(self, arms: Sides) -> bool:
        left, right = _resolved(arms)
        return right in self._partners.get(left, ()) or self.is_alike(arms)

    def _compatible(self, arm: m.Type, others: list[m.Type]) -> list[m.Type]:
        outline = self._search.outlines.of
        return [each for each in others if not outline(arm).conflicts(outline(each))]

    def _lone_arm(
        self, arm: m.Type, side: int, sides: Sides, spot: Spot, others: list[m.Type]
    ) -> Suspect:
        def focus(way: Direction) -> m.Type | None:
            if way.writer != side:
                return None
            return meeting(way.sent(arm), m.Not(way.accepted(sides[way.reader])))

        elsewhere, text = self._written(sides[1 - side]).at, texts.arm_text(arm)
        return Suspect(
            spot,
            "union-arm",
            (elsewhere, arm.at) if side else (arm.at, elsewhere),
            ("", text) if side else (text, ""),
            focus,
            is_evident=self._is_mirror
            and not _possible_keys(arm) <= set(keys_of(self._compatible(arm, others))),
        )

    def _plain_arms(self, rest: Arms, sides: Sides, spot: Spot) -> Suspects:
        """The scalars, and the arrays and objects that have nothing to be compared with."""
        left, right = (self._unmatched(rest, sides, side) for side in (0, 1))
        whole = self._leaf(spot, "type", sides)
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
                self._written(arms[n][0]).at if arms[n] else whole.at[n] for n in (0, 1)
            )
            return Suspect(spot, cause, (ours, theirs), said, focus)

        nulls = _of_class((left, right), m.Null)
        if any(nulls):
            yield about("nullability", nulls, _both("null" if n else "" for n in nulls))
        arms = (_without(left, nulls[0]), _without(right, nulls[1]))
        if not any(arms):
            return
        classes = [{type(static(each)) for each in side} for side in rest]
        if all(isinstance(each, m.Enum) for side in arms for each in side):
            said = _both(texts.listed(map(texts.type_text, side)) for side in arms)
            yield about("literal", arms, said)
        elif (limits := _limits(rest)) and classes[0] - {m.Null} == classes[1] - {
            m.Null
        }:
            yield about("constraint", arms, limits)
        else:
            yield about("type", arms, whole.texts)

    def _unmatched(self, rest: Arms, sides: Sides, side: int) -> list[m.Type]:
        """This side's arms that the other refuses, with each literal as an arm."""
        way = self._ways[side]
        found = []
        for arm in rest[side]:
            node = resolve(arm)
            values = literals(node) if isinstance(node, m.Enum | m.Boolean) else None
            at = self._written(arm).at
            singles = [
                m.Null(at=at) if v is None else m.Enum((v,), at=at)
                for v in values or ()
            ]
            for each in singles or [arm]:
                pair = (sides[0], each) if side else (each, sides[1])
                if self._is_refused(way, *pair):
                    found.append(each)
        return found

    def _literals_past_limits(self, rest: Arms, whole: Suspect) -> Suspects:
        """`number` is forgiven the bounds that it cannot state, but `1 | 2 | 9` is not."""
        limited = [
            each for each in rest[0] if isinstance(static(each), m.Number | m.String)
        ]
        values = literals(m.Union(tuple(rest[1])))
        if not (self._is_mirror and limited and values):
            return
        ours = m.Union(tuple(rest[0]))
        wrong = {
            json_key(value): value
            for value in values
            if self._search.ask(Goal((self._search.literal(value),), (ours,)))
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

    def _objects(self, nodes: Objects, spot: Spot, spare: frozenset[str]) -> Suspects:
        ours, theirs = map(fields_by_key, nodes)
        for key in {**ours, **theirs}:
            left, right = ours.get(key), theirs.get(key)
            if not (left and right):
                yield from self._lone_field(key, nodes, spot, spare)
            elif self._is_new((left, right), spot):
                if left.required != right.required:
                    yield _optionality((left, right), spot)
                yield from self._types((left.type, right.type), spot.field(key))
        yield from self._other_keys(nodes, spot, list({**ours, **theirs}))
        yield from self._counts(nodes, spot)

    def _lone_field(
        self, key: str, nodes: Objects, spot: Spot, spare: frozenset[str]
    ) -> Suspects:
        side = int(key in fields_by_key(nodes[1]))
        field, other = fields_by_key(nodes[side])[key], nodes[1 - side]
        # Types that inherit the field, on a side where all of them lack it, are one case.
        if not self._is_new((field, _first_ancestor(other)), spot):
            return
        if isinstance(node := resolve(field.type), m.Unsendable):
            yield replace(_unsendable(spot, other.at, node), key=key)
            return

        def focus(way: Direction) -> m.Type | None:
            reader = way.accepted(nodes[way.reader])
            assert isinstance(reader, m.Object)
            required = way.reader == side and field.required
            member = m.Field(key, meeting(*member_types(reader, key)), required)
            return m.Not(m.Object((member,)))

        text = texts.type_text(field.type)
        is_told = key in spare or other.keys or key not in _possible_keys(nodes[side])
        yield Suspect(
            spot,
            "field",
            (other.at, field.at) if side else (field.at, other.at),
            ("", text) if side else (text, ""),
            focus,
            key,
            is_evident=self._is_mirror and not is_told,
        )

    def _other_keys(self, nodes: Objects, spot: Spot, declared: list[str]) -> Suspects:
        loose = self._loosen(nodes[0])
        assert isinstance(loose, m.Object)
        ours, theirs = loose.extras, nodes[1].extras
        rules = [
            [(e.pattern, e.unless) for e in each]
            for each in (nodes[0].extras, ours, theirs)
        ]
        is_closed = [_is_nothing(each.type) for each in (*ours, *theirs)]
        if rules[0] == rules[1] == rules[2] and not any(is_closed):
            for left, right in zip(ours, theirs, strict=True):
                inner = spot.other_key(declared, left)
                yield from self._types((left.type, right.type), inner)
            return

        def focus(way: Direction) -> m.Type | None:
            reader = way.accepted(nodes[way.reader])
            assert isinstance(reader, m.Object)
            return (
                m.Not(m.Object(any_values(declared), reader.extras))
                if reader.extras
                else None
            )

        def is_typed(node: m.Object, side: int) -> bool:
            types = (each.type for each in node.extras)
            return any(not (_is_nothing(t) or self._takes_all(t, side)) for t in types)

        is_evident = self._is_mirror and (
            not is_typed(nodes[0], 0) if is_typed(nodes[1], 1) else is_typed(loose, 0)
        )
        left_at, right_at = ((each.extras or [each])[0].at for each in nodes)
        said = _both(texts.listed(map(_extra_text, each.extras)) for each in nodes)
        at = (left_at, right_at)
        yield Suspect(spot, "extra-keys", at, said, focus, "*", is_evident)

    def _arrays(self, nodes: tuple[m.Array, m.Array], spot: Spot) -> Suspects:
        left, right = nodes
        most = min(
            (n for n in map(texts.most_items, nodes) if n is not None), default=None
        )
        slots = max(len(left.prefix), len(right.prefix))
        for index in range(slots)[:most]:
            sides = (item_type(left, index), item_type(right, index))
            yield from self._types(sides, spot.item(index))
        if most is None or most > slots:
            yield from self._types((left.items, right.items), spot.later_item(slots))
        yield from self._counts(nodes, spot)

    def _counts(self, nodes: Sides, spot: Spot) -> Suspects:
        """What an array or an object demands beyond the types of its parts."""
        said = [texts.rules(each) for each in nodes]
        if any(said) and not self._search.same(*map(_counts_only, nodes)):
            yield Suspect(
                spot,
                "constraint",
                (nodes[0].at, nodes[1].at),
                texts.differing(*said),
                lambda way: m.Not(_counts_only(way.accepted(nodes[way.reader]))),
            )


def _both(said: Iterator[str]) -> tuple[str, str]:
    ours, theirs = said
    return ours, theirs


def _resolved(sides: Sides) -> Sides:
    return resolve(sides[0]), resolve(sides[1])


def _is_nothing(node: m.Type) -> bool:
    return isinstance(resolve(node), m.Nothing)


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
    return {each.key for each in fields if not _is_nothing(each.type)}


def _first_ancestor(node: m.Object) -> m.Object:
    while node.bases and isinstance(base := static(node.bases[0]), m.Object):
        node = base
    return node


def _unsendable(spot: Spot, left: m.Location, node: m.Unsendable) -> Suspect:
    at, said = (left, node.at), ("", node.reason)
    return Suspect(spot, "unsendable", at, said, lambda way: None, is_evident=True)


def _optionality(fields: tuple[m.Field, m.Field], spot: Spot) -> Suspect:
    left, right = fields
    absent = m.Object((m.Field(left.key, NOTHING, False),))
    return Suspect(
        spot,
        "optionality",
        (left.at, right.at),
        _both("required" if each.required else "optional" for each in fields),
        lambda way: absent if fields[way.reader].required else None,
        left.key,
    )


def _extra_text(extra: m.Extra) -> str:
    where = f" under {texts.quoted(extra.pattern)}" if extra.pattern is not None else ""
    return texts.type_text(extra.type) + where


def _counts_only(node: m.Type) -> m.Type:
    if isinstance(node, m.Array):
        most = texts.most_items(node)
        return replace(node, items=ANYTHING, prefix=(), max_items=most)
    assert isinstance(node, m.Object)
    return replace(node, fields=(), extras=())
