"""List what the entry files export, through re-exports and namespaces."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from wirepact.errors import WirepactError
from wirepact.typescript.program import Program
from wirepact.typescript.protocol import Symbol, SymbolFlag
from wirepact.typescript.syntax import Kind, Node
from wirepact.typescript.unresolved import (
    broken_import,
    is_missing,
    missing_module,
    unresolved,
)

_NAMED_TYPES = (Kind.INTERFACE, Kind.TYPE_ALIAS, Kind.ENUM)


class NameClashError(WirepactError):
    """Two entry files export different things under one name."""


@dataclass(frozen=True, eq=False)
class Export:
    entry: Path
    steps: tuple[str, ...]  # From the entry file to it, as an importer spells them.
    name: str  # Such as `Namespace.Member`.
    declarations: Sequence[Node]  # More than one where an interface is merged.


@dataclass(frozen=True)
class Exports:
    types: list[Export]
    variables: list[Export]


def type_declarations(program: Program, symbol: Symbol) -> list[Node]:
    if not symbol.flags & SymbolFlag.TYPE or symbol.flags & SymbolFlag.CLASS:
        return []
    if any(map(program.is_built_in, symbol.declarations)):
        return []
    return [n for n in program.nodes(symbol.declarations) if n.kind in _NAMED_TYPES]


def find_exports(
    program: Program, entries: Sequence[Path], wanted: Callable[[str], bool]
) -> Exports:
    types: dict[str, Export] = {}
    variables: dict[str, Export] = {}
    for entry in entries:
        if not (module := program.module_of(entry)):
            raise WirepactError(
                "The file exports nothing.",
                remedy="Name the file that exports the wire types. For global or"
                " `declare module` types, write a small file that exports them.",
                file=entry,
            )
        for steps, name, symbol, target in _members(program, [module], (), ""):
            if not wanted(name):
                continue
            if is_missing(program, target):
                raise broken_import(program, symbol) or unresolved(
                    program, program.nodes(symbol.declarations)[0]
                )
            # A value with the name of a type lists that type's members, as an enum does.
            if declarations := type_declarations(program, target):
                _add(types, Export(entry, steps, name, declarations))
            elif target.flags & SymbolFlag.VARIABLE:
                declarations = program.nodes(target.declarations)
                if declarations and declarations[0].is_const:
                    _add(variables, Export(entry, steps, name, declarations))
    return Exports(list(types.values()), list(variables.values()))


def _add(found: dict[str, Export], export: Export) -> None:
    first = found.setdefault(export.name, export).declarations[0]
    if first is not export.declarations[0]:
        at = export.declarations[0].at
        raise NameClashError(
            f"{export.name} is also exported, as something else, from {first.at.file}:{first.at.line}.",
            remedy="Make the two files two mirrors, or exclude the name.",
            file=at.file,
            line=at.line,
        )


def _members(
    program: Program, modules: list[Symbol], steps: tuple[str, ...], prefix: str
) -> Iterator[tuple[tuple[str, ...], str, Symbol, Symbol]]:
    """The exports of the last module, whose enclosing ones come before it."""
    _require_starred_modules(program, modules[-1], set())
    # `export =` of a class brings a `prototype`, which nothing declares.
    symbols = [each for each in program.exports_of(modules[-1]) if each.declarations]
    for symbol, target in zip(
        symbols, program.merged(program.targets(symbols)), strict=True
    ):
        name = symbol.spelling
        if name == "default":
            named = (node.part("name") for node in program.nodes(target.declarations))
            name = next((each.source for each in named if each), name)
        path = (*steps, symbol.spelling)
        yield path, prefix + name, symbol, target
        is_cycle = any(target.declarations == each.declarations for each in modules)
        if target.flags & SymbolFlag.MODULE and not is_cycle:
            yield from _members(program, [*modules, target], path, f"{prefix}{name}.")


def _require_starred_modules(program: Program, module: Symbol, seen: set[Node]) -> None:
    """The compiler takes `export *` from a missing module to export nothing."""
    specifiers = [
        specifier
        for file in program.nodes(module.declarations)
        if file.kind == Kind.SOURCE_FILE
        for statement in file.children()
        if statement.kind == Kind.EXPORT and not statement.part("clause")
        if (specifier := statement.part("module")) and specifier not in seen
    ]
    seen.update(specifiers)
    for specifier, starred in zip(
        specifiers, program.symbols_at(specifiers), strict=True
    ):
        if not starred or is_missing(program, starred):
            raise missing_module(specifier, "every export")
        _require_starred_modules(program, starred, seen)
