"""The questions that wirepact asks of a compiled program.

Most take a list, since a round trip costs more than the answer does.
"""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from wirepact.typescript import protocol as p
from wirepact.typescript.connection import Connection
from wirepact.typescript.projects import Setup
from wirepact.typescript.syntax import Kind, Node, SourceFile

_DUPLICATE_DECLARATION_CODES = (2300, 2451, 2567)
_PAST_ITS_ALIAS = 1 << 23  # TypeFormatFlags.InTypeAlias
_CALL, _CONSTRUCT = 0, 1


class Program:
    def __init__(
        self, connection: Connection, setup: Setup, unsaved: Mapping[str, str]
    ) -> None:
        """`unsaved` holds further root files, which exist only for the compiler."""
        self._connection = connection
        program = {
            "rootFiles": [*setup.roots, *unsaved],
            "compilerOptions": setup.options,
            "options": {"projectReferences": setup.references},
        }
        request: dict[str, Any] = {"createPrograms": [program]}
        if unsaved or setup.links:
            links = {link: {"target": to} for link, to in setup.links.items()}
            layer = {"kind": "layer", "files": unsaved, "symlinks": links}
            request["fileSystem"] = layer
        made = connection.call("createSnapshot", request, p.Snapshot)
        self._scope = {"snapshot": made.snapshot, "project": made.projects[0].handle}
        self._files: dict[str, SourceFile] = {}
        self._library = f"{connection.compiler.parent.as_posix()}/lib.".lower()

    def source_file(self, name: str) -> SourceFile:
        if name not in self._files:
            params = {**self._scope, "file": name}
            encoded = self._connection.call("getSourceFile", params, p.EncodedFile)
            file = SourceFile(encoded.data)
            # Where case is ignored, the compiler spells one file in two ways.
            same = (each for each in self._files.values() if each.id == file.id)
            self._files[name] = next(same, file)
        return self._files[name]

    def is_built_in(self, declaration: str) -> bool:
        return declaration.split(".", 3)[3].lower().startswith(self._library)

    def nodes(self, declarations: Iterable[str]) -> list[Node]:
        """The declarations' syntax, less any in TypeScript's own library."""
        own = (d.split(".", 3) for d in declarations if d and not self.is_built_in(d))
        return [self.source_file(file).node(int(index)) for index, _, _, file in own]

    def module_of(self, path: Path) -> p.Symbol | None:
        found: list[p.Symbol | None] = self._each(
            "getSymbolOfSourceFile", "file", [path.as_posix()], p.Symbol | None
        )
        return found[0]

    def exports_of(self, module: p.Symbol) -> list[p.Symbol]:
        return self._lists(
            "getExportsOfModule", "symbol", [module.reference], p.Symbol
        )[0]

    def symbols_at(self, nodes: Sequence[Node]) -> list[p.Symbol | None]:
        handles = [node.handle for node in nodes]
        return self._all("getSymbolsAtLocations", "locations", handles, p.Symbol | None)

    def value_symbol_at(self, name: Node) -> p.Symbol | None:
        """What a name stands for. In the shorthand `{a}`, it is the variable."""
        holder = next(name.ancestors())
        if holder.kind != Kind.SHORTHAND_PROPERTY:
            return self.symbols_at([name])[0]
        found: list[p.Symbol | None] = self._each(
            "getShorthandAssignmentValueSymbol",
            "location",
            [holder.handle],
            p.Symbol | None,
        )
        return found[0]

    def targets(self, symbols: Sequence[p.Symbol]) -> list[p.Symbol]:
        """What each symbol stands for, past imports. Unresolved, it has no declaration."""
        aliases = {
            each.declarations: each.reference
            for each in symbols
            if each.flags & p.SymbolFlag.ALIAS and not each.flags & p.SymbolFlag.TYPE
        }
        found = self._each("getAliasedSymbol", "symbol", aliases.values(), p.Symbol)
        target = dict(zip(aliases, found, strict=True))
        return [target.get(each.declarations, each) for each in symbols]

    def next_alias(self, alias: p.Symbol) -> p.Symbol | None:
        found: list[p.Symbol | None] = self._each(
            "getImmediateAliasedSymbol", "symbol", [alias.reference], p.Symbol | None
        )
        return found[0]

    def merged(self, symbols: Sequence[p.Symbol]) -> list[p.Symbol]:
        return self._each("getMergedSymbol", "symbol", _refer(symbols), p.Symbol)

    def types_at(self, nodes: Sequence[Node]) -> list[p.Type]:
        handles = [node.handle for node in nodes]
        return self._all("getTypeAtLocations", "locations", handles, p.Type)

    def types_of(self, symbols: Sequence[p.Symbol]) -> list[p.Type]:
        return self._all("getTypesOfSymbols", "symbols", _refer(symbols), p.Type)

    def members(self, types: Sequence[p.Type]) -> list[list[p.Type]]:
        """The parts of unions and intersections, and the holes of template literals."""
        return self._lists("getTypesOfType", "objectId", _ids(types), p.Type)

    def reduced(self, types: Sequence[p.Type]) -> list[p.Type]:
        """An intersection whose tags contradict each other reduces to `never`."""
        return self._each("getReducedType", "objectId", _ids(types), p.Type)

    def are_arrays(self, types: Sequence[p.Type]) -> list[bool]:
        return self._each("isArrayLikeType", "type", _ids(types), bool)

    def tuple_layouts(self, types: Sequence[p.Type]) -> list[p.Type]:
        return self._each("getTargetOfType", "objectId", _ids(types), p.Type)

    def arguments(self, types: Sequence[p.Type]) -> list[list[p.Type]]:
        return self._lists("getTypeArguments", "type", _ids(types), p.Type)

    def properties(self, types: Sequence[p.Type]) -> list[list[p.Symbol]]:
        return self._lists("getPropertiesOfType", "type", _ids(types), p.Symbol)

    def indexes(self, types: Sequence[p.Type]) -> list[list[p.IndexInfo]]:
        return self._lists("getIndexInfosOfType", "type", _ids(types), p.IndexInfo)

    def are_callable(self, types: Sequence[p.Type]) -> list[bool]:
        asked = (
            {**self._scope, "type": each.id, "kind": kind}
            for each in types
            for kind in (_CALL, _CONSTRUCT)
        )
        found = self._connection.call_each("getSignaturesOfType", asked, Any)
        return [any(pair) for pair in zip(found[::2], found[1::2], strict=True)]

    def spelling(self, type: p.Type) -> str:
        params = {**self._scope, "type": type.id, "flags": _PAST_ITS_ALIAS}
        return self._connection.call("typeToString", params, str)

    def malformations(self, files: Sequence[str]) -> list[p.Diagnostic]:
        """Syntax errors and duplicate declarations, which need no type checking."""
        if not files:
            return []  # The compiler would take that for every file.
        names = [files]
        [syntax] = self._lists("getSyntacticDiagnostics", "files", names, p.Diagnostic)
        [bound] = self._lists("getBindDiagnostics", "files", names, p.Diagnostic)
        return syntax + [d for d in bound if d.code in _DUPLICATE_DECLARATION_CODES]

    def _each(
        self, method: str, key: str, values: Iterable[Any], reply: Any
    ) -> list[Any]:
        asked = ({**self._scope, key: value} for value in values)
        return self._connection.call_each(method, asked, reply)

    def _lists(
        self, method: str, key: str, values: Iterable[Any], item: Any
    ) -> list[list[Any]]:
        found = self._each(method, key, values, list[item] | None)
        return [each or [] for each in found]

    def _all(
        self, method: str, key: str, values: Sequence[Any], item: Any
    ) -> list[Any]:
        """Call a method that itself takes a list."""
        params = {**self._scope, key: values}
        return self._connection.call(method, params, list[item]) if values else []


def _refer(symbols: Sequence[p.Symbol]) -> list[Any]:
    return [each.reference for each in symbols]


def _ids(types: Sequence[p.Type]) -> list[int]:
    return [each.id for each in types]
