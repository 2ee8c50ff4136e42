"""Write a contract as one JSON Schema file that needs no other.

Each document is embedded with its own `$id`, and is changed only where a validator
would otherwise read it differently from wirepact. docs/publishing.md has the format.
"""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeAlias
from urllib.parse import quote, unquote, urldefrag

from wirepact import model as m
from wirepact import patterns
from wirepact.jsonfiles import read_json
from wirepact.model import Json
from wirepact.recursion import deep_recursion
from wirepact.schema import keywords
from wirepact.schema.dump import SchemaWriter
from wirepact.schema.keywords import CURRENT
from wirepact.schema.references import Linker
from wirepact.schema.sources import (
    OPERATIONS_FILE,
    Place,
    Source,
    bundle_header,
    join,
    own_sources,
)

Steps: TypeAlias = tuple[str, ...]

# A name under `.invalid` is no host's, so nothing can be fetched from it by mistake.
_NOWHERE = "https://wirepact.invalid"
_NO_TYPE = "no-type-chosen"
_HOW_TO_CHOOSE = 'To validate a value, set "$ref" at the root to "#/$defs/TypeName".'


def emit_bundle(
    contract: m.Contract, version: str, path: Path, references: Mapping[str, Path]
) -> bytes:
    """`path` and `references` are those that the contract was loaded with."""
    path = Path(os.path.abspath(path))
    sources = own_sources(path)
    linked = Linker(path if path.is_dir() else path.parent, references)
    with deep_recursion():
        linked.link(sources)
    roots = {
        source: root
        for source, root in linked.roots.items()
        if source.is_own or not _is_built_in(root.base)
    }
    keys = {source: f"file-{number}" for number, source in enumerate(roots, 1)}
    with deep_recursion():
        embedder = _Embedder(contract.name, linked.reader.places)
        documents = {keys[each]: embedder.embed(root) for each, root in roots.items()}
        embedder.mend_references()
        named = _named_types(contract, embedder)

    def listed(is_own: bool) -> dict[str, str]:
        return {k: s.relative_path for s, k in keys.items() if s.is_own == is_own}

    bundle = {
        "$schema": CURRENT.uri,
        "$id": f"{_NOWHERE}/bundles/{quote(contract.name)}/{version}",
        "title": f"{contract.name} {version}",
        # A root that accepted everything would pass bad data without a word.
        "$ref": f"#/$defs/{_NO_TYPE}",
        "x-bundle": {
            "format": 1,
            "contract": contract.name,
            "version": version,
            **_operations(path, sources[0]),
            "files": listed(is_own=True),
            "references": listed(is_own=False),
        },
        "$defs": {
            _NO_TYPE: {"description": _HOW_TO_CHOOSE, "not": {}},
            **named,
            **documents,
        },
    }
    return f"{json.dumps(bundle, indent=2)}\n".encode()


def _operations(path: Path, source: Source) -> dict[str, Json]:
    if (path / OPERATIONS_FILE).is_file():
        return {"operations": read_json(path / OPERATIONS_FILE).contents}
    header = bundle_header(source.file) or {}
    return {key: header[key] for key in header.keys() & {"operations"}}


def _is_built_in(uri: str) -> bool:
    """Every validator of 2020-12 has its metaschemas, and Ajv refuses a second copy."""
    return uri.startswith(CURRENT.uri.removesuffix("schema"))


@dataclass(frozen=True)
class _Address:
    base: str
    steps: Steps = ()

    def below(self, *steps: str) -> "_Address":
        return replace(self, steps=self.steps + steps)

    @property
    def pointer(self) -> str:
        escaped = (each.replace("~", "~0").replace("/", "~1") for each in self.steps)
        return "".join(f"/{quote(each, safe='$~')}" for each in escaped)


class _Embedder:
    """Copies documents, and remembers where each of their schemas ends up."""

    def __init__(self, contract: str, places: list[Place]) -> None:
        self._folder = f"{_NOWHERE}/contracts/{quote(contract)}/"
        self._places = {_key(place): place for place in places}
        self._addresses: dict[tuple[str, Steps], _Address] = {}
        self._referring: list[tuple[Place, dict[str, Json]]] = []

    def embed(self, root: Place) -> dict[str, Json]:
        parts = root.source.relative_path.split("/")
        path = "/".join("_" if part == ".." else quote(part) for part in parts)
        address = _Address(self._folder + path)
        if not _is_draft_seven_itself(root):
            address = _Address(_base(root, address.base))
        copy = self._copy(root.contents, _key(root), address)
        members = {} if copy is True else {"allOf": [False]} if copy is False else copy
        return _as_resource(members, address.base)

    def mend_references(self) -> None:
        """Rewrite each reference that would no longer lead to the same schema."""
        for place, members in self._referring:
            base = self._addresses[_key(place)].base
            for word, target in place.links.items():
                if not (address := self._addresses.get(_key(target))):
                    continue  # It is in a metaschema.
                uri, _, written = join(base, members[word]).partition("#")
                is_anchor = written[:1] not in ("", "/") and target.draft is CURRENT
                fragment = written if is_anchor else address.pointer
                if (uri, unquote(written)) != (address.base, unquote(fragment)):
                    lead = "" if address.base == base else address.base
                    members[word] = f"{lead}#{fragment}"

    def uri_of(self, definition: m.Definition) -> str | None:
        if definition.pointer is None:
            return None
        key = (definition.at.file, tuple(map(str, definition.pointer)))
        if not (address := self._addresses.get(key)):
            return None
        return f"{address.base}#{address.pointer}".removesuffix("#")

    def _copy(self, value: Json, key: tuple[str, Steps], address: _Address) -> Json:
        file, steps = key
        if place := self._places.get(key):
            if place.parent and place.base != place.parent.base:
                address = _Address(_base(place, address.base))
            self._addresses[key] = address
            if isinstance(value, dict):
                return self._copy_schema(place, address)
        if isinstance(value, dict):
            return {
                name: self._copy(each, (file, (*steps, name)), address.below(name))
                for name, each in value.items()
            }
        if isinstance(value, list):
            return [
                self._copy(each, (file, (*steps, str(n))), address.below(str(n)))
                for n, each in enumerate(value)
            ]
        return value

    def _copy_schema(self, place: Place, address: _Address) -> dict[str, Json]:
        file, steps = _key(place)
        members: dict[str, Json] = {}
        for old, new, value in _respelt(place):
            holder = members
            for step in new[:-1]:
                holder = holder.setdefault(step, {})
            holder[new[-1]] = self._copy(
                value, (file, steps + old), address.below(*new)
            )
        if place.links:
            self._referring.append((place, members))
        return members if address.steps else _as_resource(members, address.base)


def _key(place: Place) -> tuple[str, Steps]:
    return str(place.source.file.path), tuple(map(str, place.pointer))


def _is_draft_seven_itself(root: Place) -> bool:
    """Its metaschema is embedded as 2020-12, so it must give up its `$id`."""
    return not root.source.is_own and root.base == keywords.SEVEN.uri


def _base(place: Place, outer: str) -> str:
    """The URI of a resource, with `outer` in place of any path of this machine."""
    if not place.base.startswith("file:"):
        return place.base
    written = place.draft.specification.id_of(place.contents) or ""
    return urldefrag(join(outer, written)).url


def _as_resource(members: dict[str, Json], uri: str) -> dict[str, Json]:
    # In place, since `mend_references` holds on to this very dict.
    rest = dict(members)
    members.clear()
    members.update({"$schema": CURRENT.uri, "$id": uri} | rest)
    if "$ref" in members:
        # Ajv 8 recurses without end on a resource whose one keyword is a `$ref`.
        members.setdefault("$comment", "The root of this file is a reference.")
    return members


def _respelt(place: Place) -> list[tuple[Steps, Steps, Json]]:
    """Each member's place as written, its place in 2020-12, and its value."""
    members = place.members
    is_seven = place.draft is keywords.SEVEN
    is_tuple = isinstance(members.get("items"), list)
    renamed = {"items": "prefixItems", "additionalItems": "items"} if is_tuple else {}
    moves: list[tuple[Steps, Steps, Json]] = []
    for word, value in members.items():
        if word in ("$id", "$schema"):
            continue
        is_old = word in ("additionalItems", "dependencies")
        is_check = word != "$ref" and (is_old or word in keywords.ASSERTIONS)
        is_beside_reference = is_seven and is_check and "$ref" in members
        if is_beside_reference or (word == "additionalItems" and not is_tuple):
            # Draft-07 ignores it, but a reference may still lead into it.
            moves.append(((word,), ("x-ignored", word), value))
        elif word == "dependencies":
            for name, each in value.items():
                new = "dependentRequired" if type(each) is list else "dependentSchemas"
                moves.append(((word, name), (new, name), each))
        # Ajv reads patterns under the `u` flag, which refuses a needless escape.
        elif word == "patternProperties" and value:
            for name, each in value.items():
                moves.append(
                    ((word, name), (word, patterns.to_unicode_mode(name)), each)
                )
        elif word == "pattern" and word not in members.get("x-export", ()):
            moves.append(((word,), (word,), patterns.to_unicode_mode(value)))
        else:
            moves.append(((word,), (renamed.get(word, word),), value))
    return moves


def _named_types(contract: m.Contract, embedder: _Embedder) -> Mapping[str, Json]:
    """An entry for each named type, which leads to its schema in the documents."""
    keys = {definition: name for name, definition in contract.definitions.items()}
    pending = list(keys)

    def refer(definition: m.Definition) -> Json:
        if definition not in keys:
            keys[definition] = f"part-{len(keys)}"
            pending.append(definition)
        return {"$ref": f"#/$defs/{keys[definition]}"}

    # A type that was merged from several schemas stands in no document.
    writer = SchemaWriter(refer, notes=True)
    entries = {}
    for definition in pending:
        uri = embedder.uri_of(definition)
        entries[keys[definition]] = (
            {"$ref": uri} if uri else writer.write(definition.type)
        )
    return entries | writer.opaque_definitions
