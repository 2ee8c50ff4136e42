"""Read a mirror: the TypeScript that states a contract."""

import json
import os
from collections.abc import Callable, Sequence
from pathlib import Path

from wirepact import model as m
from wirepact.errors import WirepactError
from wirepact.recursion import deep_recursion
from wirepact.textfiles import read_text
from wirepact.typescript.connection import Connection, connect
from wirepact.typescript.constants import read_constants
from wirepact.typescript.exports import Export, find_exports
from wirepact.typescript.lowering import lower_exports
from wirepact.typescript.program import Program
from wirepact.typescript.projects import Project, Setup
from wirepact.typescript.survey import Survey
from wirepact.typescript.unresolved import UnresolvedError

_SUFFIXES = (".ts", ".tsx", ".mts", ".cts")
_PROBE = "wirepact-defaults.d.ts"


def read_mirror(
    files: Sequence[Path],
    *,
    tsconfig: Path | None = None,
    wanted: Callable[[str], bool] = lambda name: True,
) -> m.Contract:
    """The wire types and the constants that the files export.

    `wanted` gets each export's name as its author spells it, such as `Namespace.Member`.
    Only what the wanted ones reach has to resolve.
    """
    entries = [_entry(each) for each in files]
    with connect(entries[0].parent) as connection, deep_recursion():
        project = Project(connection, entries, tsconfig and _absolute(tsconfig))
        try:
            return _read(connection, project.lean_setup(), entries, wanted)
        except UnresolvedError:
            pass
        try:
            return _read(connection, project.full_setup(), entries, wanted)
        except UnresolvedError as error:
            error.remedy = f"{error.remedy} {project.missing_base}".rstrip()
            raise


def _absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))


def _entry(file: Path) -> Path:
    path = _absolute(file)
    read_text(path)  # For its error, which is clearer than the compiler's.
    if path.suffix not in _SUFFIXES:
        raise WirepactError(
            "A mirror must be TypeScript.",
            remedy="Name a .ts or .d.ts file.",
            file=path,
        )
    return path


def _read(
    connection: Connection,
    setup: Setup,
    entries: Sequence[Path],
    wanted: Callable[[str], bool],
) -> m.Contract:
    program = Program(connection, setup, {})
    exports = find_exports(program, entries, wanted)
    probes = {}
    # Only a use of a generic type makes the checker apply its defaults, so write one.
    if generics := [each for each in exports.types if _has_only_defaults(each)]:
        probe = (entries[0].parent / _PROBE).as_posix()
        program = Program(connection, setup, {probe: "".join(map(_use_of, generics))})
        exports = find_exports(program, entries, wanted)
        uses = program.source_file(probe).root.children()
        probes = dict(zip((each.name for each in generics), uses, strict=False))
    roots = {
        each: probes.get(each.name, each.declarations[0])
        for each in exports.types
        if each.name in probes or not each.declarations[0].part("parameters")
    }
    declarations = [node for each in roots for node in each.declarations]
    survey = Survey(program, roots.values(), declarations)
    definitions = lower_exports(survey, roots)
    constants = read_constants(program, exports.variables)
    return m.Contract(entries[0].name.partition(".")[0], definitions, constants)


def _has_only_defaults(export: Export) -> bool:
    parameters = export.declarations[0].listed("parameters")
    return bool(parameters) and all(each.part("default") for each in parameters)


def _use_of(export: Export) -> str:
    module = json.dumps(export.entry.as_posix(), ensure_ascii=False)
    name = "_" + export.name.replace(".", "$")
    return f"export type {name} = import({module}).{'.'.join(export.steps)};\n"
