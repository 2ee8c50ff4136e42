"""Refuse the keywords that would be misread, and warn of those that check nothing."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from wirepact import patterns
from wirepact.jsonfiles import Pointer
from wirepact.model import Location
from wirepact.schema import keywords

if TYPE_CHECKING:
    from wirepact.schema.sources import Place

_likely_meant = cache(keywords.likely_meant)
_NEEDS = {
    "then": "if",
    "else": "if",
    "minContains": "contains",
    "maxContains": "contains",
}


def vet(place: Place) -> list[tuple[Location, str]]:
    """The warnings for one schema, not counting those inside it."""
    ignored = [*_unknown_words(place), *_idle_keywords(place)]
    _check_values(place)
    return [(place.at(word), text) for word, text in ignored]


def _unknown_words(place: Place) -> Iterator[tuple[str, str]]:
    is_standard = not place.source.is_own and place.base.startswith(
        "https://json-schema.org/"
    )
    for word in place.members:
        if word in place.draft.keywords or is_standard:
            continue
        if remedy := place.draft.refused.get(word):
            cause = f"`{word}` has no effect in JSON Schema {place.draft.name}."
            raise place.error((word,), cause, remedy)
        cause = f"`{word}` is not a JSON Schema keyword."
        if meant := _likely_meant(word, place.draft):
            remedy = f"Did you mean `{meant}`? Start a note of your own with `x-`."
            raise place.error((word,), cause, remedy)
        if not word.startswith("x-"):
            yield word, f"{cause} It checks nothing. Start it with `x-` if it is only a note."


def _idle_keywords(place: Place) -> Iterator[tuple[str, str]]:
    members = place.members
    written = members.get("type", list(keywords.BY_KIND))
    types = {
        "number" if each == "integer" else each
        for each in ([written] if isinstance(written, str) else written)
    }
    for word in members:
        kind = keywords.KIND_OF.get(word)
        if place.draft is keywords.SEVEN and "$ref" in members:
            # A `type` there mostly repeats that of the target.
            if word in keywords.ASSERTIONS - {"$ref", "type"}:
                yield word, f"Draft-07 ignores `{word}` beside `$ref`. Put the two in an `allOf`."
        elif word in _NEEDS and _NEEDS[word] not in members:
            yield word, f"`{word}` checks nothing without `{_NEEDS[word]}`."
        elif word == "additionalItems" and not isinstance(members.get("items"), list):
            yield word, "`additionalItems` checks nothing unless `items` is a list."
        elif kind and kind not in types:
            yield word, f"`{word}` checks nothing here: it is for the type {kind}."


def _check_values(place: Place) -> None:
    members = place.members
    written: list[tuple[Pointer, str]] = [
        (("patternProperties", each), each)
        for each in members.get("patternProperties", ())
    ]
    if "pattern" in members:
        written.append((("pattern",), members["pattern"]))
    for steps, pattern in written:
        try:
            patterns.to_unicode_mode(pattern)
        except ValueError:
            raise place.error(
                steps,
                f"`{pattern}` is not an ECMAScript regular expression.",
                "Check its brackets and escapes. Write `^` and `$` for the ends,"
                " `{0,3}` for `{,3}`, and `[a-z]` for `[[:lower:]]`.",
            ) from None
    limit = members.get("x-max-bytes", 0)
    if type(limit) is not int or limit < 0:
        raise place.error(
            ("x-max-bytes",), "`x-max-bytes` is not a count.", "Give a whole number."
        )
    if not isinstance(members.get("x-name", ""), str):
        raise place.error(("x-name",), "`x-name` is not text.", "Give the type's name.")
