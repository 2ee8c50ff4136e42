"""The keywords of each draft, and what to say about any other."""

from dataclasses import dataclass

from referencing import Specification
from referencing.jsonschema import DRAFT7, DRAFT202012

from wirepact.model import Json


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


ONE_SCHEMA = _words(
    "items additionalItems contains additionalProperties propertyNames not if then else"
    " unevaluatedItems unevaluatedProperties"
)
SCHEMA_LIST = _words("allOf anyOf oneOf prefixItems items")
SCHEMA_MAP = _words("properties patternProperties dependentSchemas dependencies")
DEFINITIONS = ("$defs", "definitions")

BY_KIND = {
    "number": _words("minimum maximum exclusiveMinimum exclusiveMaximum multipleOf"),
    "string": _words("minLength maxLength pattern"),
    "array": _words(
        "items prefixItems minItems maxItems uniqueItems contains minContains"
        " maxContains unevaluatedItems"
    ),
    "object": _words(
        "properties patternProperties additionalProperties required propertyNames"
        " minProperties maxProperties unevaluatedProperties"
    ),
}
KIND_OF = {word: kind for kind, words in BY_KIND.items() for word in words}
OF_ONE_KIND = frozenset(KIND_OF)
# The assertions that a schema makes itself, rather than through other schemas' types.
OWN = OF_ONE_KIND | _words(
    "type enum const not if then else dependentRequired dependentSchemas x-max-bytes"
)
ASSERTIONS = OWN | _words("$ref $dynamicRef allOf anyOf oneOf")
OURS = _words("x-export x-max-bytes x-name x-bundle")
# They refuse no value. The last line has what editors and OpenAPI add.
_ANNOTATIONS = _words(
    "$schema $id $comment $defs definitions title description default examples format"
    " deprecated readOnly writeOnly contentEncoding contentMediaType contentSchema"
    " discriminator example externalDocs markdownDescription enumDescriptions"
)
_NEW = _words(
    "prefixItems minContains maxContains unevaluatedItems unevaluatedProperties"
    " dependentRequired dependentSchemas $dynamicRef $dynamicAnchor $anchor $vocabulary"
)
_OLD = {
    "additionalItems": "Use `prefixItems` with `items`.",
    "dependencies": "Use `dependentRequired` or `dependentSchemas`.",
}
_FOREIGN = {
    "nullable": 'Add "null" to `type`.',
    "$recursiveRef": "Use `$dynamicRef` of 2020-12.",
    "$recursiveAnchor": "Use `$dynamicAnchor` of 2020-12.",
}


@dataclass(frozen=True, eq=False)
class Draft:
    name: str
    uri: str
    specification: Specification[Json]
    keywords: frozenset[str]
    refused: dict[str, str]  # Keywords of other dialects, each with its remedy.


_COMMON = ASSERTIONS | OURS | _ANNOTATIONS
CURRENT = Draft(
    "2020-12",
    "https://json-schema.org/draft/2020-12/schema",
    DRAFT202012,
    _COMMON | _NEW,
    _FOREIGN | _OLD,
)
SEVEN = Draft(
    "draft-07",
    "http://json-schema.org/draft-07/schema",
    DRAFT7,
    (_COMMON - _NEW) | _OLD.keys(),
    _FOREIGN | dict.fromkeys(_NEW, f'Set `$schema` to "{CURRENT.uri}".'),
)


def draft_named(uri: object) -> Draft | None:
    place = str(uri).rstrip("#").partition("://")[2]
    return next((d for d in (CURRENT, SEVEN) if d.uri.endswith(f"//{place}")), None)


def likely_meant(word: str, draft: Draft) -> str | None:
    """The keyword that an unknown word seems to be a misspelling of."""
    import difflib

    extension = word.startswith("x-")
    known = {each.lower(): each for each in (OURS if extension else draft.keywords)}
    word = word.lower()
    # A looser likeness counts only between words of about one length: `tpye`, not `tsType`.
    alike = [each for each in known if abs(len(each) - len(word)) < 2 and not extension]
    close = difflib.get_close_matches(word, known, 1, 0.9 if extension else 0.81)
    close = close or difflib.get_close_matches(word, alike, 1, 0.75)
    return known[close[0]] if close else None
