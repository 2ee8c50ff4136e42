"""Write a mirror as schema files that a person would go on to edit."""

import dataclasses
import json
from collections import defaultdict
from collections.abc import Callable, Container, Hashable
from pathlib import Path
from urllib.parse import quote

from wirepact import model as m
from wirepact.adopt.screening import spelling
from wirepact.compare.sameness import Sameness
from wirepact.model import Json
from wirepact.names import first_free, snake_case, type_name
from wirepact.recursion import deep_recursion
from wirepact.schema.dump import SchemaWriter
from wirepact.schema.keywords import CURRENT
from wirepact.shapes import json_key, literals, resolve, static

# `operations.schema.json` has a meaning of its own.
_RESERVED_STEMS = ("operations",)
# Two objects with fewer fields may be alike by chance.
_NO_ACCIDENT = 3


def schema_files(
    mirror: m.Contract, name: str, left_out: Container[str]
) -> dict[str, str]:
    """File names with their text: one schema for each TypeScript file that is reached."""
    constants = [
        each for each in mirror.constants.values() if each.name not in left_out
    ]
    exports = [e for e in mirror.definitions.values() if spelling(e) not in left_out]
    layout = _Layout(name, {each.name for each in constants})
    entries: dict[str, list[tuple[int, str, Json]]] = defaultdict(list)
    for definition in exports:
        layout.key_of(definition)
    copies = _Copies(exports)
    with deep_recursion():
        for definition in layout.definitions:
            file = layout.file_of(definition.at)
            writer = _Writer(layout.referrer(file), copies, definition)
            schema = writer.annotated(writer.write(definition.type), definition.notes)
            entries[file].append(
                (definition.at.line, layout.key_of(definition), schema)
            )
    for each in constants:
        schema = {"description": each.description} if each.description else {}
        schema |= {"const": each.value, "x-export": {"const": each.name}}
        entries[layout.file_of(each.at)].append((each.at.line, each.name, schema))
    return {file: _text(listed) for file, listed in entries.items()}


def _text(entries: list[tuple[int, str, Json]]) -> str:
    in_source_order = sorted(entries, key=lambda entry: entry[0])
    definitions = {key: schema for _, key, schema in in_source_order}
    document = {"$schema": CURRENT.uri, "$defs": definitions}
    return json.dumps(document, indent=2, ensure_ascii=False) + "\n"


class _Layout:
    """Gives each definition a key, and each TypeScript file a schema file."""

    def __init__(self, contract: str, constants: set[str]) -> None:
        self._contract = contract
        self._taken = constants
        self._keys: dict[m.Definition, str] = {}
        self._stems: dict[str, str] = {}
        self.definitions: list[m.Definition] = []  # It grows as they are referred to.

    def key_of(self, definition: m.Definition) -> str:
        if definition not in self._keys:
            # Drift pairs an export with the entry of its own spelling.
            written = spelling(definition).replace(".", "_")
            keys = [written] if type_name(written) == definition.name else []
            keys.append(definition.name)
            self._keys[definition] = first_free(keys, self._taken, written)
            self._taken.add(self._keys[definition])
            self.definitions.append(definition)
        return self._keys[definition]

    def file_of(self, at: m.Location) -> str:
        if at.file not in self._stems:
            path = Path(at.file)
            own, folder = path.name.partition(".")[0], path.parent.name
            words = [folder if own == "index" else own, f"{folder} {own}"]
            stems = [snake_case(each).replace("_", "-") or "types" for each in words]
            taken = {*_RESERVED_STEMS, *self._stems.values()}
            first = [] if self._stems else [self._contract.lower()]
            self._stems[at.file] = first_free([*first, *stems], taken, path.name)
        return f"{self._stems[at.file]}.schema.json"

    def referrer(self, file: str) -> Callable[[m.Definition], Json]:
        def refer(definition: m.Definition) -> Json:
            target = self.file_of(definition.at)
            key = self.key_of(definition).replace("~", "~0").replace("/", "~1")
            return {
                "$ref": f"{'' if target == file else target}#/$defs/{quote(key, safe='$')}"
            }

        return refer


class _Copies:
    """Finds the export that an inline object repeats, as a compiled zod schema's all do."""

    def __init__(self, exports: list[m.Definition]) -> None:
        self._same = Sameness()
        self._by_label: dict[Hashable, list[m.Definition]] = defaultdict(list)
        for each in exports:
            if (
                isinstance(each.type, m.Object)
                and len(each.type.fields) >= _NO_ACCIDENT
            ):
                self._by_label[self._same.label(each.type)].append(each)

    def original(self, node: m.Object) -> m.Definition | None:
        near = self._by_label.get(self._same.label(node), ())
        return next((each for each in near if self._same(each.type, node)), None)


class _Writer(SchemaWriter):
    """Prefers the short forms, and refers to a base in place of copying its fields."""

    def __init__(
        self, refer: Callable[[m.Definition], Json], copies: _Copies, own: m.Definition
    ) -> None:
        super().__init__(refer, notes=True)
        self._copies = copies
        self._own = own

    def write(self, node: m.Type) -> Json:
        if isinstance(node, m.Object) and node is not self._own.type:
            if original := self._copies.original(node):
                node = m.Ref(original)
        if isinstance(node, m.Union):
            return self._union(node)
        if isinstance(node, m.Object) and node.bases:
            return self._derived(node)
        return super().write(node)

    def _union(self, node: m.Union) -> Json:
        if all(isinstance(arm, m.Enum | m.Null) for arm in node.arms):
            values = {json_key(each): each for each in literals(node) or ()}
            return super().write(m.Enum(tuple(values.values())))
        arms = list(
            {json_key(each): each for each in map(self.write, node.arms)}.values()
        )
        if len(arms) == 1:
            return arms[0]
        if all(
            arm and arm.keys() == {"type"} and isinstance(arm["type"], str)
            for arm in arms
        ):
            return {"type": [arm["type"] for arm in arms]}
        return {"anyOf": arms}

    def _derived(self, node: m.Object) -> Json:
        bases = {
            ref: base
            for ref in node.bases
            if isinstance(base := resolve(ref), m.Object) and _only_narrows(node, base)
        }
        inherited = {each for base in bases.values() for each in base.fields}
        own = tuple(each for each in node.fields if each not in inherited)
        schema = super().write(dataclasses.replace(node, fields=own))
        return (
            {"allOf": [self.write(ref) for ref in bases], **schema} if bases else schema
        )


def _only_narrows(derived: m.Object, base: m.Object) -> bool:
    """Whether `allOf`, which intersects, means what `extends`, which replaces, does here."""
    fields = {each.key: each for each in derived.fields}

    def narrows(old: m.Field) -> bool:
        new = fields.get(old.key)
        if not new or (old.required and not new.required):
            return False
        return (
            new is old
            or isinstance(static(old.type), m.Anything)
            or literals(new.type) is not None
        )

    # `additionalProperties` on either side would reach the other side's fields.
    return not (derived.extras or base.extras) and all(map(narrows, base.fields))
