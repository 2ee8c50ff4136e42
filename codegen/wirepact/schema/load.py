"""Load a schema file, a folder of them or a published bundle as a contract."""

import os
from collections.abc import Mapping
from pathlib import Path

from wirepact import model as m
from wirepact import names, shapes
from wirepact.recursion import deep_recursion
from wirepact.schema import naming
from wirepact.schema.graph import Graph, Schema
from wirepact.schema.lower import Lowering, notes_of
from wirepact.schema.operations import load_operations
from wirepact.schema.references import Linker
from wirepact.schema.sources import (
    OPERATIONS_FILE,
    Place,
    Source,
    bundle_header,
    own_sources,
)

Modules = Mapping[Source, tuple[str, ...]]


def load_contract(
    path: Path, name: str | None = None, references: Mapping[str, Path] | None = None
) -> m.Contract:
    path = Path(os.path.abspath(path))
    sources = own_sources(path)
    linker = Linker(path if path.is_dir() else path.parent, references or {})
    with deep_recursion():
        linker.link(sources)
        places = linker.reader.places
        modules = naming.modules_of(linker.roots)
        constants = _constants(places, modules)
        definitions = _definitions(Graph(places), constants, modules)
    operations = m.Operations()
    if header := bundle_header(sources[0].file):
        name = name or str(header.get("contract", ""))
        if "operations" in header:
            operations = load_operations(path, definitions, ("x-bundle", "operations"))
    elif (path / OPERATIONS_FILE).is_file():
        operations = load_operations(path / OPERATIONS_FILE, definitions)
    return m.Contract(
        name or naming.file_stem(path.name),
        definitions,
        constants,
        operations,
        documents=tuple(
            m.Document(
                source.file.path, source.relative_path, root.base, source.contents
            )
            for source, root in linker.roots.items()
            if source.is_own
            or source.file.at().line  # A standard metaschema has no file.
        ),
        warnings=tuple(linker.reader.warnings),
        is_one_file=path.is_file() and not header,
    )


def _constants(places: list[Place], modules: Modules) -> dict[str, m.Constant]:
    constants: dict[str, m.Constant] = {}
    example = 'Write it as {"pattern": "NAME"}, beside the keyword that it exports.'
    for place in places:
        exports = place.members.get("x-export", {})
        if not isinstance(exports, dict):
            raise place.error(("x-export",), "`x-export` is not an object.", example)
        for word, name in exports.items():
            steps = ("x-export", word)
            if word not in place.members:
                raise place.error(
                    steps, f"There is no `{word}` here to export.", example
                )
            if not (isinstance(name, str) and names.is_portable(name)):
                cause = f"{name!r} cannot name a constant in both languages."
                raise place.error(steps, cause, "Use a name such as MAX_ITEMS.")
            if other := constants.get(name):
                cause = f"{name} is also exported at {other.at.file}:{other.at.line}."
                raise place.error(steps, cause, "State it once, and refer to it.")
            constants[name] = m.Constant(
                name,
                place.members[word],
                place.at(word),
                place.members.get("description", ""),
                modules[place.source],
            )
    return constants


def _definitions(
    graph: Graph, constants: Mapping[str, m.Constant], modules: Modules
) -> dict[str, m.Definition]:
    named = {
        schema: m.Definition(
            "",
            at=schema.place.at(),
            notes=notes_of([schema]),
            inline=schema.is_copy or not _is_declared(schema.place),
            module=modules[schema.place.source],
            pointer=(
                None
                if schema.is_copy
                else schema.place.pointer[len(schema.place.source.pointer) :]
            ),
        )
        for schema in _schemas_to_name(graph)
    }
    lowering = Lowering(named, len(graph.schemas))
    for schema in named:
        lowering.complete(schema)
    lowering.restate_opaque_checks()

    declared = {each: schema.place for schema, each in named.items() if not each.inline}
    roots = [m.Ref(each) for each, place in declared.items() if place.source.is_own]
    reached = shapes.walk(roots, shapes.shape_children)
    listed = {node.definition: None for node in reached if isinstance(node, m.Ref)}
    hints = {
        definition: _hint(schema, graph, named)
        for schema, definition in named.items()
        if definition.inline
    } | lowering.hints

    for definition, place in declared.items():
        if definition in listed and naming.written_name(place) in constants:
            cause = f"{naming.written_name(place)} names both a type and a constant."
            raise place.error((), cause, "Rename one of them.")
    taken = set(constants)
    naming.name_declared(declared, taken)
    # Those that only conditions use come last, so that they take no good name.
    order = sorted(hints, key=lambda each: each not in listed)
    naming.name_inline({each: hints[each] for each in order}, taken)

    # An inner part follows the type that holds it.
    position = {definition: index for index, definition in enumerate(declared)}

    def rank(definition: m.Definition) -> tuple[int, bool]:
        if definition not in hints:
            return position.get(definition, len(position)), False
        return rank(hints[definition].owner)[0], True

    return {each.name: each for each in sorted(listed, key=rank)}


def _is_declared(place: Place) -> bool:
    return place.is_definition or not place.parent


def _schemas_to_name(graph: Graph) -> list[Schema]:
    """Definitions, roots that are types, and whatever a reference points at."""
    referred = {each.words["$ref"] for each in graph.schemas if "$ref" in each.words}
    wanted = referred | {graph.of[each.place] for each in referred}
    for place, schema in graph.of.items():
        if place.is_definition or (not place.parent and _is_a_type(schema)):
            wanted.add(schema)
    return [
        each
        for each in graph.schemas
        if each in wanted and not _is_constant(each.place)
    ]


def _is_a_type(root: Schema) -> bool:
    """A root is not one if it only holds definitions, or only points at its namesake."""
    if root.words.keys() == {"$ref"}:
        target = root.words["$ref"].place
        own, its = (
            names.type_name(naming.written_name(p)) for p in (root.place, target)
        )
        return not (target.is_definition and own == its)
    return bool(root.words) or not any(
        p.is_definition for p in root.place.below.values()
    )


def _is_constant(place: Place) -> bool:
    exported = place.members.get("x-export", {}).values()
    return (
        place.is_definition and "const" in place.members and place.steps[1] in exported
    )


def _hint(
    schema: Schema, graph: Graph, named: Mapping[Schema, m.Definition]
) -> naming.Hint:
    if schema.is_copy:
        return naming.Hint(named[graph.of[schema.place]], ("Scoped",))
    top = schema.place
    while top.parent and not (top.is_definition and graph.of[top] in named):
        top = top.parent
    owner = named.get(graph.of[top]) or m.Definition(
        names.type_name(naming.written_name(top))
    )
    return naming.Hint(owner, naming.way_down(schema.place, top))
