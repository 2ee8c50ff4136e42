"""Find a contract's schema files, and check every schema in them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urldefrag, urljoin

from wirepact.errors import WirepactError
from wirepact.jsonfiles import JsonFile, Pointer, json_files, read_json
from wirepact.model import Json, Location
from wirepact.schema import keywords
from wirepact.schema.keywords import Draft
from wirepact.schema.metaschema import first_fault
from wirepact.schema.vetting import vet

OPERATIONS_FILE = "operations.json"


@dataclass(eq=False)
class Source:
    """One schema document: a file, or one of the files that a bundle holds."""

    file: JsonFile
    pointer: Pointer
    contents: Json
    relative_path: str
    is_own: bool  # All its types get bindings, not only those that are referred to.


@dataclass(eq=False)
class Place:
    """One schema in a document, as it was written."""

    source: Source
    pointer: Pointer
    contents: Json
    draft: Draft
    base: str  # The URI of the resource that holds it.
    parent: Place | None
    below: dict[Pointer, Place] = field(default_factory=dict)
    links: dict[str, Place] = field(default_factory=dict)  # By reference keyword.

    @property
    def steps(self) -> Pointer:
        """The way here from the schema above."""
        return self.pointer[len(self.parent.pointer) :] if self.parent else ()

    @property
    def is_definition(self) -> bool:
        return len(self.steps) == 2 and self.steps[0] in keywords.DEFINITIONS

    @property
    def members(self) -> dict[str, Json]:
        return self.contents if isinstance(self.contents, dict) else {}

    def at(self, *steps: str | int) -> Location:
        return self.source.file.at((*self.pointer, *steps))

    def error(self, steps: Pointer, cause: str, remedy: str) -> WirepactError:
        return self.source.file.error((*self.pointer, *steps), cause, remedy)


def own_sources(path: Path) -> list[Source]:
    if not path.is_dir():
        file = read_json(path)
        return _unbundle(file) or [Source(file, (), file.contents, path.name, True)]
    sources = []
    for each in json_files(path):
        if each.name == OPERATIONS_FILE:
            continue
        if _is_schema(file := read_json(each)):
            relative = each.relative_to(path).as_posix()
            sources.append(Source(file, (), file.contents, relative, True))
        elif each.name.lower() in (OPERATIONS_FILE, "operation.json"):
            raise file.error(
                (), "This file would be skipped.", f"Name it {OPERATIONS_FILE}."
            )
    if not sources:
        raise WirepactError(
            "The folder holds no schema.",
            remedy="Add a `*.schema.json` file.",
            file=path,
        )
    return sources


def _is_schema(file: JsonFile) -> bool:
    """Sample data may stand beside the schemas."""
    if file.path.name.endswith(".schema.json"):
        return True
    members = file.contents if isinstance(file.contents, dict) else {}
    if "$schema" in members:
        return "json-schema.org" in str(members["$schema"])
    marks = keywords.ASSERTIONS.union(keywords.DEFINITIONS) - {"type", "items"}
    kinds = ("object", "array", "string", "number", "integer", "boolean", "null")
    declared = members.get("type")
    if isinstance(declared, str) and declared.lower() not in kinds:
        # Data such as GeoJSON has a `type` and `properties` of its own.
        marks -= {"properties"}
    return not marks.isdisjoint(members) or any(
        each in kinds
        for each in (declared if isinstance(declared, list) else [declared])
    )


def bundle_header(file: JsonFile) -> dict[str, Json] | None:
    if not isinstance(file.contents, dict) or "x-bundle" not in file.contents:
        return None
    header = file.contents["x-bundle"]
    if not isinstance(header, dict) or header.get("format") != 1:
        raise file.error(
            ("x-bundle",), "This bundle is not of format 1.", "Upgrade wirepact."
        )
    return header


def _unbundle(file: JsonFile) -> list[Source]:
    if (header := bundle_header(file)) is None:
        return []
    try:
        return [
            Source(file, ("$defs", key), file.contents["$defs"][key], str(name), is_own)
            for is_own, listed in (
                (True, header["files"]),
                (False, header["references"]),
            )
            for key, name in listed.items()
        ]
    except (KeyError, TypeError, AttributeError):
        raise file.error(
            ("x-bundle", "files"),
            "The bundle lacks a file that it lists.",
            "Get the published bundle again.",
        ) from None


def join(base: str, reference: str) -> str:
    # `urljoin` drops a base whose scheme it does not know, such as `urn:`.
    return base + reference if reference[:1] in ("#", "") else urljoin(base, reference)


class Reader:
    """Walks documents into places, refusing whatever would be misread."""

    def __init__(self) -> None:
        self.places: list[Place] = []
        self.warnings: list[tuple[Location, str]] = []

    def read(
        self,
        source: Source,
        pointer: Pointer,
        contents: Json,
        parent: Place | None,
        base: str,
    ) -> Place:
        draft = parent.draft if parent else keywords.CURRENT
        place = Place(source, pointer, contents, draft, base, parent)
        _choose_draft(place)
        if fault := first_fault(contents, place.draft):
            remedy = f"Correct it by JSON Schema {place.draft.name}."
            if not source.file.path.name.endswith(".schema.json"):
                remedy += " If the file is sample data, keep it outside the contract."
            raise place.error(
                fault[0], f"This is not a valid schema: {fault[1]}.", remedy
            )
        self._walk(place)
        return place

    def _walk(self, place: Place) -> None:
        self.places.append(place)
        if not place.members:
            return
        _choose_draft(place)
        if identifier := place.draft.specification.id_of(place.contents):
            place.base = urldefrag(join(place.base, identifier)).url
        self.warnings += vet(place)
        for steps, contents in _subschemas(place.members):
            pointer = place.pointer + steps
            below = Place(
                place.source, pointer, contents, place.draft, place.base, place
            )
            place.below[steps] = below
            self._walk(below)


def _subschemas(members: dict[str, Json]) -> Iterator[tuple[Pointer, Json]]:
    for word, value in members.items():
        if word in keywords.SCHEMA_LIST and isinstance(value, list):
            yield from (((word, index), each) for index, each in enumerate(value))
        elif word in keywords.ONE_SCHEMA:
            yield (word,), value
        elif word in keywords.SCHEMA_MAP or word in keywords.DEFINITIONS:
            for key, each in value.items():
                if not isinstance(each, list):
                    yield (word, key), each


def _choose_draft(place: Place) -> None:
    if "$schema" in place.members:
        if not (draft := keywords.draft_named(place.members["$schema"])):
            raise place.error(
                ("$schema",),
                f"The draft {place.members['$schema']} is not supported.",
                f'Use 2020-12 ("{keywords.CURRENT.uri}") or draft-07.',
            )
        place.draft = draft
