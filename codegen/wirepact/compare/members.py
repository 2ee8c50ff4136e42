"""Where two objects, or two arrays, are spelled differently."""

from collections.abc import Hashable
from dataclasses import replace
from typing import TypeAlias

from wirepact import model as m
from wirepact.compare import texts
from wirepact.compare.arrays import item_type
from wirepact.compare.directions import Direction
from wirepact.compare.goals import ANYTHING, NOTHING, Found, Goal
from wirepact.compare.objects import fields_by_key, key_patterns, member_types
from wirepact.compare.pairing import Pairing
from wirepact.compare.spots import (
    Leads,
    Sides,
    Spot,
    Step,
    Suspect,
    any_values,
    both,
    is_nothing,
    meeting,
    unsendable,
)
from wirepact.shapes import literals, resolve, static, walk

Objects: TypeAlias = tuple[m.Object, m.Object]


def in_objects(pairing: Pairing, nodes: Objects, step: Step) -> Leads:
    spot = step.spot
    nodes = (_with_listed_keys(*nodes), _with_listed_keys(*nodes[::-1]))
    ours, theirs = map(fields_by_key, nodes)
    keys = list({**ours, **theirs})
    for key in keys:
        left, right = ours.get(key), theirs.get(key)
        if not (left and right):
            yield from _lone_field(pairing, key, nodes, step)
        elif pairing.claim(spot, (_origin(left), _origin(right))):
            if left.required != right.required:
                yield _optionality((left, right), spot)
            if not pairing.is_alike((left.type, right.type)):
                yield Step((left.type, right.type), spot.field(key))
    yield from _other_keys(pairing, nodes, spot, keys)
    yield from _counts(pairing, nodes, spot)


def _origin(field: m.Field) -> Hashable:
    """Equal for the copies of one field, as in each arm of a union that it stands beside."""
    if field.at.line <= 1:  # In a minified file, a line tells nothing.
        return field
    return field.key, resolve(field.type), field.required, field.at


def _with_listed_keys(node: m.Object, other: m.Object) -> m.Object:
    """A map with a fixed list of keys has them as fields, where the other side does."""
    keys = literals(node.keys) if node.keys else None
    if not keys or other.keys or not other.fields:
        return node
    if not all(is_nothing(each.type) for each in other.extras):
        return node
    listed = (
        m.Field(key, meeting(*member_types(node, key)), False, at=node.at)
        for key in keys
        if isinstance(key, str) and key not in fields_by_key(node)
    )
    return replace(node, fields=(*node.fields, *listed), extras=())


def _optionality(fields: tuple[m.Field, m.Field], spot: Spot) -> Suspect:
    left, right = fields
    absent = m.Object((m.Field(left.key, NOTHING, False),))
    return Suspect(
        spot,
        "optionality",
        (left.at, right.at),
        both("required" if each.required else "optional" for each in fields),
        lambda way: absent if fields[way.reader].required else None,
        left.key,
    )


def _lone_field(pairing: Pairing, key: str, nodes: Objects, step: Step) -> Leads:
    side = int(key in fields_by_key(nodes[1]))
    own, other, spot = nodes[side], nodes[1 - side], step.spot
    field = fields_by_key(own)[key]
    holder = _would_be_holder(field, own, other)
    if isinstance(node := resolve(field.type), m.Unsendable):
        if pairing.claim(spot, field):
            yield replace(unsendable(spot, holder.at, node), key=key)
        return

    def focus(way: Direction) -> m.Type | None:
        reader = way.accepted(nodes[way.reader])
        assert isinstance(reader, m.Object)
        required = way.reader == side and field.required
        member = m.Field(key, meeting(*member_types(reader, key)), required)
        return m.Not(m.Object((member,)))

    is_told = key in step.spare or is_nothing(field.type)
    # Objects that got the field from one place, and a common one from another, are one case.
    kin: list[Hashable] = [*_lineage(other)]
    kin += [
        (_origin(each), _origin(match))
        for each in own.fields
        if (match := fields_by_key(other).get(each.key))
    ]
    if pairing.claim(spot, *((_origin(field), is_told, each) for each in kin)):
        text = texts.type_text(field.type)
        at = (holder.at, field.at) if side else (field.at, holder.at)
        said = ("", text) if side else (text, "")
        yield Suspect(spot, "field", at, said, focus, key, is_evident=not is_told)


def _would_be_holder(field: m.Field, own: m.Object, other: m.Object) -> m.Object:
    """Among `other` and its bases, the most like the base that declares the field."""
    declaring = min(
        (each for each in _lineage(own) if field.key in fields_by_key(each)),
        key=lambda each: len(each.fields),
    )
    wanted = fields_by_key(declaring).keys()
    return min(
        _lineage(other), key=lambda each: len(wanted ^ fields_by_key(each).keys())
    )


def _lineage(node: m.Object) -> list[m.Object]:
    def bases(each: m.Type) -> list[m.Type]:
        return list(map(static, each.bases)) if isinstance(each, m.Object) else []

    return [each for each in walk([node], bases) if isinstance(each, m.Object)]


def _other_keys(
    pairing: Pairing, nodes: Objects, spot: Spot, declared: list[str]
) -> Leads:
    loose = pairing.loosen(nodes[0])
    assert isinstance(loose, m.Object)
    ours, theirs = loose.extras, nodes[1].extras
    rules = [
        [(e.pattern, e.unless, is_nothing(e.type)) for e in each]
        for each in (nodes[0].extras, ours, theirs)
    ]
    if rules[0] == rules[1] == rules[2]:
        for left, right in zip(ours, theirs, strict=True):
            yield Step((left.type, right.type), spot.other_key(declared, left))
        return

    def focus(way: Direction) -> m.Type | None:
        reader = way.accepted(nodes[way.reader])
        assert isinstance(reader, m.Object)
        if not reader.extras:
            return None
        return m.Not(m.Object(any_values(declared), reader.extras))

    typed = [_typed(pairing, node.extras, side) for side, node in enumerate(nodes)]
    if typed[0] and typed[1]:
        is_evident = _differ_by_pattern(pairing, nodes, declared, typed[0])
    else:
        is_evident = bool(typed[1] or _typed(pairing, ours, 0))
    left_at, right_at = ((each.extras or [each])[0].at for each in nodes)
    said = both(texts.listed(map(texts.extra_text, each.extras)) for each in nodes)
    yield Suspect(spot, "extra-keys", (left_at, right_at), said, focus, "*", is_evident)


def _typed(pairing: Pairing, extras: tuple[m.Extra, ...], side: int) -> list[m.Extra]:
    """Those that say more than that the object is open or closed."""
    return [
        each
        for each in extras
        if not (is_nothing(each.type) or pairing.takes_all(each.type, side))
    ]


def _differ_by_pattern(
    pairing: Pairing, nodes: Objects, declared: list[str], ours: list[m.Extra]
) -> bool:
    """A right side that types keys by pattern must cover the left's, and agree on them."""
    if any(each.pattern is None for each in nodes[1].extras):
        return False
    forth, back = pairing.ways
    patterns = tuple(key_patterns([nodes[1]]))
    uncovered = (m.Extra(NOTHING, e.pattern, e.unless + patterns) for e in ours)
    loosened = (replace(each, type=back.accepted(each.type)) for each in ours)
    goals = (
        Goal(
            (way.sent(nodes[way.writer]),), (m.Object(any_values(declared), tuple(e)),)
        )
        for way, e in ((forth, uncovered), (back, loosened))
    )
    return any(isinstance(pairing.search.ask(each), Found) for each in goals)


def in_arrays(pairing: Pairing, nodes: tuple[m.Array, m.Array], spot: Spot) -> Leads:
    left, right = nodes
    limits = [texts.most_items(each) for each in nodes]
    most = min((each for each in limits if each is not None), default=None)
    slots = max(len(left.prefix), len(right.prefix))
    for index in range(slots)[:most]:
        yield Step((item_type(left, index), item_type(right, index)), spot.item(index))
    if most is None or most > slots:
        yield Step((left.items, right.items), spot.later_item(slots))
    # A tuple that states its length is held to the other side's.
    is_exact = bool(limits[1] and right.prefix) and not pairing.search.same(
        _counts_only(pairing.loosen(left)), _counts_only(right)
    )
    yield from _counts(pairing, nodes, spot, is_exact)


def _counts(
    pairing: Pairing, nodes: Sides, spot: Spot, is_exact: bool = False
) -> Leads:
    """What an array or an object demands beyond the types of its parts."""
    said = [texts.rules(each) for each in nodes]
    counts = (_counts_only(nodes[0]), _counts_only(nodes[1]))
    if not any(said) or pairing.differ_only_in_names(counts, spot):
        return

    def focus(way: Direction) -> m.Type:
        reader = _counts_only(way.accepted(nodes[way.reader]))
        if is_exact and isinstance(reader, m.Array):
            # The lengths count in full, and the other rules as far as they always do.
            usual = _counts_only(pairing.ways[way.writer].accepted(nodes[way.reader]))
            lengths = m.Array(ANYTHING, (), reader.min_items, reader.max_items)
            reader = meeting(usual, lengths)
        return m.Not(reader)

    at = (nodes[0].at, nodes[1].at)
    yield Suspect(
        spot, "constraint", at, texts.differing(*said), focus, is_exact=is_exact
    )


def _counts_only(node: m.Type) -> m.Type:
    if isinstance(node, m.Array):
        most = texts.most_items(node)
        return replace(node, items=ANYTHING, prefix=(), max_items=most)
    assert isinstance(node, m.Object)
    return replace(node, fields=(), extras=())
