"""Turn places into one graph of 2020-12 schemas, with every reference fixed.

Draft-07 is respelt here, and `$dynamicRef` is settled by copying a schema for each
dynamic scope that reaches it. So lowering knows nothing of drafts, URIs or scopes.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter

from wirepact import patterns
from wirepact.model import Json
from wirepact.schema import keywords
from wirepact.schema.sources import Place

Scope = tuple[tuple[str, Place], ...]
_MOST_COPIES = 50_000


@dataclass(eq=False)
class Schema:
    """`words` holds only assertions. Each subschema in it is a Schema, `$ref` too."""

    place: Place
    words: dict[str, Json] = field(default_factory=dict)
    is_copy: bool = False  # Made for a dynamic scope other than its own.

    def always_applied(self) -> list[Schema]:
        """The schemas that every value of this one must also fit."""
        referred = [self.words["$ref"]] if "$ref" in self.words else []
        return [*referred, *self.words.get("allOf", ())]

    def maybe_applied(self) -> list[Schema]:
        """The other schemas whose success makes keys and items count as evaluated."""
        words = self.words
        return [
            *words.get("anyOf", ()),
            *words.get("oneOf", ()),
            *(words[word] for word in ("if", "then", "else") if word in words),
            *words.get("dependentSchemas", {}).values(),
        ]


class Graph:
    def __init__(self, places: list[Place]) -> None:
        self._schemas: dict[tuple[Place, Scope], Schema] = {}
        self._pending: list[tuple[Schema, Scope]] = []
        self._anchors: dict[str, dict[str, Place]] = defaultdict(dict)
        self._most = len(places) + _MOST_COPIES
        dynamic = [place for place in places if _dynamic_name(place)]
        wanted = set(map(_dynamic_name, dynamic))
        for place in places:
            if (name := place.members.get("$dynamicAnchor")) in wanted:
                self._anchors[place.base][name] = place
        self._scoped = _reaching(dynamic, places) if dynamic else set()
        self.of = {place: self._schema(place, ()) for place in places}
        while self._pending:
            self._fill(*self._pending.pop())
        self.schemas = list(self._schemas.values())
        _refuse_cycles(self.schemas)

    def _schema(self, place: Place, outer: Scope) -> Schema:
        own = self._anchors[place.base] if place in self._scoped else {}
        anchors = own | dict(outer) if place in self._scoped else {}
        key = (place, tuple(sorted(anchors.items())))
        if key not in self._schemas:
            if len(self._schemas) > self._most:
                raise place.error(
                    (), "Too many dynamic scopes reach this schema.", "Use `$ref`."
                )
            self._schemas[key] = Schema(place, is_copy=anchors != own)
            self._pending.append((self._schemas[key], key[1]))
        return self._schemas[key]

    def _fill(self, schema: Schema, scope: Scope) -> None:
        place, words = schema.place, schema.words
        if place.contents is False:
            words["enum"] = []
        if "$ref" in place.links:
            words["$ref"] = self._schema(place.links["$ref"], scope)
            if place.draft is keywords.SEVEN:
                return
        for word, value in place.members.items():
            if (word,) in place.below:
                if word in keywords.ONE_SCHEMA:
                    words[word] = self._schema(place.below[word,], scope)
            elif word in keywords.SCHEMA_LIST:
                below = (place.below[word, index] for index in range(len(value)))
                words[word] = [self._schema(each, scope) for each in below]
            elif word in keywords.SCHEMA_MAP:
                words[word] = {
                    key: (
                        each
                        if isinstance(each, list)
                        else self._schema(place.below[word, key], scope)
                    )
                    for key, each in value.items()
                }
            elif word in keywords.OWN:
                words[word] = value
        if target := place.links.get("$dynamicRef"):
            target = dict(scope).get(_dynamic_name(place), target)
            if "$ref" in words:
                words["allOf"] = [*words.get("allOf", ()), words["$ref"]]
            words["$ref"] = self._schema(target, scope)
        _respell_old_keywords(words)


def _respell_old_keywords(words: dict[str, Json]) -> None:
    rest = words.pop("additionalItems", None)
    if isinstance(words.get("items"), list):
        words["prefixItems"] = words.pop("items")
        if rest:
            words["items"] = rest
    for key, each in words.pop("dependencies", {}).items():
        word = "dependentRequired" if isinstance(each, list) else "dependentSchemas"
        words.setdefault(word, {})[key] = each


def _dynamic_name(place: Place) -> str:
    """The anchor that a `$dynamicRef` looks for, unless it acts as a plain `$ref`."""
    if not (target := place.links.get("$dynamicRef")):
        return ""
    name: str = place.members["$dynamicRef"].partition("#")[2]
    return name if target.members.get("$dynamicAnchor") == name else ""


def _reaching(goals: list[Place], places: list[Place]) -> set[Place]:
    users = defaultdict(list)
    for place in places:
        for used in (*place.below.values(), *place.links.values()):
            users[used].append(place)
    found, pending = set(goals), list(goals)
    while pending:
        new = set(users[pending.pop()]) - found
        found |= new
        pending += new
    return found


def _refuse_cycles(schemas: Iterable[Schema]) -> None:
    edges = {
        schema: below for schema in schemas if (below := list(_same_value(schema)))
    }
    try:
        TopologicalSorter(edges).prepare()
    except CycleError as error:
        cycle = [each.place for each in error.args[1][:0:-1] if each.place.links]
        written = (place.members[word] for place in cycle for word in place.links)
        raise cycle[0].error(
            (next(iter(cycle[0].links)),),
            f"These references form a cycle that consumes no input: {', '.join(written)}.",
            "Refer back only from within a property or an item.",
        ) from None


def _same_value(schema: Schema) -> Iterator[Schema]:
    yield from schema.always_applied()
    yield from schema.maybe_applied()
    if "not" in schema.words:
        yield schema.words["not"]


def self_contained(root: Schema) -> Json:
    """The schema as plain JSON, with all that it refers to under `$defs`."""
    numbers: dict[Schema, int] = {}
    pending: list[Schema] = []

    def write(value: Json) -> Json:
        if isinstance(value, list):
            return [write(each) for each in value]
        if isinstance(value, dict):
            return {key: write(value[key]) for key in sorted(value)}
        if not isinstance(value, Schema):
            return value
        words = dict(value.words)
        if words.get("enum") == []:
            return False
        if target := words.get("$ref"):
            if target not in numbers:
                numbers[target] = len(numbers)
                pending.append(target)
            words["$ref"] = f"#/$defs/part{numbers[target]}"
        if "pattern" in words:
            words["pattern"] = patterns.to_unicode_mode(words["pattern"])
        if keyed := words.get("patternProperties"):
            respelt = map(patterns.to_unicode_mode, keyed)
            words["patternProperties"] = dict(zip(respelt, keyed.values(), strict=True))
        return write(words)

    result = write(root) or {"not": {}}
    definitions = {f"part{numbers[each]}": write(each) for each in pending}
    return result | ({"$defs": definitions} if definitions else {})
