"""Where two types with conditions are spelled differently."""

from dataclasses import replace

from wirepact import model as m
from wirepact.compare import texts
from wirepact.compare.declared import keys_of
from wirepact.compare.directions import Direction
from wirepact.compare.objects import fields_by_key
from wirepact.compare.pairing import Pairing
from wirepact.compare.spots import (
    Leads,
    Sides,
    Spot,
    Step,
    Suspect,
    any_values,
    meeting,
    resolved,
)
from wirepact.shapes import kinds, resolve


def in_refined(pairing: Pairing, step: Step) -> Leads:
    sides, spot = step.sides, step.spot
    (left, ours), (right, theirs) = (
        (node.base, node.conditions) if isinstance(node, m.Refined) else (each, ())
        for each, node in zip(sides, resolved(sides), strict=True)
    )
    bases = (left, right)
    yield Step(bases, spot, step.spare.union(keys_of(ours + theirs)))
    rest: tuple[list[m.Type], list[m.Type]] = ([], list(theirs))
    for own in ours:
        alike = (e for e in rest[1] if pairing.differ_only_in_names((own, e), spot))
        branching = (e for e in rest[1] if _share_a_test(pairing, (own, e), spot))
        if match := next(alike, None):
            rest[1].remove(match)
        elif match := next(branching, None):
            rest[1].remove(match)
            yield from _in_branches((own, match), bases, spot)
        else:
            rest[0].append(own)
    if not any(rest):
        return

    def focus(way: Direction) -> m.Type | None:
        if not rest[way.reader]:
            return None
        return meeting(
            way.accepted(bases[way.reader]),
            m.Not(way.accepted(sides[way.reader])),
            m.Not(meeting(*rest[way.reader])),
        )

    said = [[texts.condition_text(each) for each in side] for side in rest]
    left_at, right_at = (pairing.written((rest[n] or [bases[n]])[0]).at for n in (0, 1))
    yield Suspect(
        spot, "constraint", (left_at, right_at), texts.differing(*said), focus
    )


def _share_a_test(pairing: Pairing, conditions: Sides, spot: Spot) -> bool:
    left, right = resolved(conditions)
    return (
        isinstance(left, m.Conditional)
        and isinstance(right, m.Conditional)
        and pairing.differ_only_in_names((left.test, right.test), spot)
    )


def _in_branches(conditions: Sides, bases: Sides, spot: Spot) -> Leads:
    left, right = resolved(conditions)
    assert isinstance(left, m.Conditional) and isinstance(right, m.Conditional)
    label = texts.tag_text(_for_objects(left.test)) or texts.condition_text(left.test)
    for branches, tests, text in (
        ((left.then, right.then), (left.test, right.test), label),
        (
            (left.otherwise, right.otherwise),
            (m.Not(left.test), m.Not(right.test)),
            f"not ({label})",
        ),
    ):
        if all(kinds(each) == {"object"} for each in bases):
            branches = _beside_bases(branches, bases)
        yield Step(branches, spot.where(tests, text))


def _for_objects(condition: m.Type) -> m.Type:
    """A keyword with no `type` beside it has an arm for every other kind of value."""
    node = resolve(condition)
    if isinstance(node, m.Anything):
        return m.Object(at=node.at)
    if isinstance(node, m.Union):
        objects = [each for each in node.arms if "object" in kinds(each)]
        return objects[0] if len(objects) == 1 else condition
    return condition


def _beside_bases(branches: Sides, bases: Sides) -> Sides:
    """A branch that starts to speak of a base's field changes it, and adds none."""
    sides = (_for_objects(branches[0]), _for_objects(branches[1]))
    left, right = resolved(sides)
    if not (isinstance(left, m.Object) and isinstance(right, m.Object)):
        return sides

    def padded(side: int, own: m.Object, other: m.Object) -> m.Type:
        known = set(keys_of([bases[side]]))
        keys = [
            each.key
            for each in other.fields
            if each.key not in fields_by_key(own)
            and (each.key in known or isinstance(resolve(each.type), m.Anything))
        ]
        if own.extras or not keys:
            return sides[side]
        more = (replace(each, at=own.at) for each in any_values(keys))
        return replace(own, fields=(*own.fields, *more))

    return padded(0, left, right), padded(1, right, left)
