"""Flatten `$ref` and `allOf` into the list of things that a value must satisfy."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from wirepact.model import Json
from wirepact.schema import keywords
from wirepact.schema.graph import Schema
from wirepact.shapes import json_key

CHOICES = ("oneOf", "anyOf")
_SHAPING = frozenset(
    [
        "type",
        "enum",
        "properties",
        "patternProperties",
        "additionalProperties",
        "items",
        "prefixItems",
    ]
)
_ALL_TYPES = frozenset(
    ("object", "array", "string", "number", "integer", "boolean", "null")
)


class Part(NamedTuple):
    """One schema's own assertions, or else one of its choices."""

    schema: Schema
    choice: str = ""

    @property
    def arms(self) -> list[Schema]:
        return list(self.schema.words[self.choice])


class Conjunction:
    """Parts that all hold. `members` are the schemas they come from, outermost first."""

    def __init__(self, parts: Iterable[Part], members: Iterable[Schema]) -> None:
        self.parts = _without_implied_types(list(dict.fromkeys(parts)))
        self.members = list(dict.fromkeys(members))

    @cached_property
    def key(self) -> frozenset[Part]:
        return frozenset(self.parts)

    @cached_property
    def own(self) -> list[Schema]:
        return [part.schema for part in self.parts if not part.choice]

    @cached_property
    def types(self) -> frozenset[str]:
        return _ALL_TYPES.intersection(*map(_types, self.own))

    def values(self, word: str) -> list[Json]:
        return [each.words[word] for each in self.own if word in each.words]

    @cached_property
    def literals(self) -> list[Json] | None:
        """The values that every `enum` and `const` allows, where there is one."""
        lists = self.values("enum") + [[each] for each in self.values("const")]
        if not lists:
            return None
        common = {json_key(each): each for each in lists[0]}
        for other in lists[1:]:
            keys = set(map(json_key, other))
            common = {key: each for key, each in common.items() if key in keys}
        return list(common.values())


def _types(schema: Schema) -> frozenset[str]:
    written = schema.words.get("type", _ALL_TYPES)
    names = frozenset([written] if isinstance(written, str) else written)
    return names | {"integer"} if "number" in names else names


def _without_implied_types(parts: list[Part]) -> list[Part]:
    """`{"type": "object", "$ref": X}` is just X, where X says that already."""
    if len(parts) > 1:
        for part in parts[::-1]:
            if not part.choice and keywords.OWN & part.schema.words.keys() == {"type"}:
                others = [each for each in parts if each is not part]
                stated = (_types(each.schema) for each in others if not each.choice)
                if _ALL_TYPES.intersection(*stated) <= _types(part.schema):
                    parts = others
    return parts


class Conjunctions:
    def __init__(self) -> None:
        self._of: dict[Schema, Conjunction] = {}
        self._shaping: dict[Part, bool] = {}

    def of(self, schema: Schema) -> Conjunction:
        if schema not in self._of:
            below = [self.of(each) for each in schema.always_applied()]
            parts = [part for each in below for part in each.parts]
            if not keywords.OWN.isdisjoint(schema.words):
                parts.append(Part(schema))
            parts += [Part(schema, word) for word in CHOICES if word in schema.words]
            members = [schema, *(member for each in below for member in each.members)]
            self._of[schema] = Conjunction(parts, members)
        return self._of[schema]

    def of_all(self, schemas: list[Schema]) -> Conjunction:
        if len(schemas) == 1:
            return self.of(schemas[0])
        each = [self.of(schema) for schema in schemas]
        return Conjunction(
            (part for one in each for part in one.parts),
            (member for one in each for member in one.members),
        )

    def shapes_the_type(self, part: Part) -> bool:
        """Whether the part says what a value is made of, not only what it must avoid."""
        if part not in self._shaping:
            words = part.schema.words
            if part.choice:
                below = [each for arm in part.arms for each in self.of(arm).parts]
                self._shaping[part] = any(map(self.shapes_the_type, below))
            else:
                self._shaping[part] = "const" in words or not _SHAPING.isdisjoint(words)
        return self._shaping[part]

    def tags(self, schema: Schema) -> dict[str, Json]:
        """The properties that have one possible value."""
        found = {}
        for properties in self.of(schema).values("properties"):
            for key, each in properties.items():
                if len(literals := self.of(each).literals or []) == 1:
                    found[key] = literals[0]
        return found

    def always_evaluating(
        self, schema: Schema, words: Iterable[str]
    ) -> list[Schema] | None:
        """The schemas whose keywords an `unevaluated*` beside `schema` can see.

        None where that depends on the value, as when a branch has one of `words`.
        """
        members = self.of(schema).members
        pending = [each for member in members for each in member.maybe_applied()]
        seen = set(pending)
        while pending:
            branch = pending.pop()
            if not branch.words.keys().isdisjoint(words):
                return None
            new = {*branch.always_applied(), *branch.maybe_applied()} - seen
            seen |= new
            pending += new
        return members
