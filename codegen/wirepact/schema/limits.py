"""Merge the bounds, lengths and counts of the schemas that one value must fit."""

from wirepact import model as m
from wirepact import shapes
from wirepact.schema.conjunctions import Conjunction


def type_of(value: m.Json) -> str:
    kind = shapes.kind_of(value)
    return "integer" if kind == "number" and value == int(value) else kind


def at_least(whole: Conjunction, word: str) -> int:
    return int(max(whole.values(word), default=0))


def at_most(whole: Conjunction, word: str) -> int | None:
    return min(map(int, whole.values(word)), default=None)


def string_of(whole: Conjunction, at: m.Location) -> m.String:
    formats = [each.place.members.get("format") for each in whole.own]
    return m.String(
        at_least(whole, "minLength"),
        at_most(whole, "maxLength"),
        tuple(dict.fromkeys(whole.values("pattern"))),
        format=next(filter(None, formats), None),
        at=at,
    )


def number_of(whole: Conjunction, at: m.Location) -> m.Number:
    return m.Number(
        integer="number" not in whole.types,
        minimum=max(whole.values("minimum"), default=None),
        maximum=min(whole.values("maximum"), default=None),
        exclusive_minimum=max(whole.values("exclusiveMinimum"), default=None),
        exclusive_maximum=min(whole.values("exclusiveMaximum"), default=None),
        multiple_of=tuple(dict.fromkeys(whole.values("multipleOf"))),
        at=at,
    )
