"""Lay the declarations out in files that follow the schema's."""

import posixpath
from collections import defaultdict

from wirepact import model as m
from wirepact.emit.typescript.declarations import Declarations, constant_declaration
from wirepact.emit.typescript.syntax import LINE_WIDTH, indented, literal


def declaration_files(contract: m.Contract) -> dict[str, str]:
    """One file for each module, and the `index.ts` that exports them all."""
    members: dict[str, list[m.Constant | m.Definition]] = defaultdict(list)
    for constant in contract.constants.values():
        members[_stem(constant)].append(constant)
    for definition in contract.definitions.values():
        members[_stem(definition)].append(definition)
    files = {
        f"{stem}.ts": _module(stem, each, contract) for stem, each in members.items()
    }
    exports = [f"export * from {_specifier(stem, '')};" for stem in sorted(members)]
    return files | {"index.ts": "\n".join(exports or ["export {};"]) + "\n"}


def _stem(member: m.Constant | m.Definition) -> str:
    return "/".join(member.module) or "types"


def _specifier(stem: str, importer: str) -> str:
    path = posixpath.relpath(f"/{stem}.js", posixpath.dirname(f"/{importer}"))
    return literal(path if path.startswith("../") else f"./{path}")


def _module(
    stem: str, members: list[m.Constant | m.Definition], contract: m.Contract
) -> str:
    # A base from another contract's schema has no declaration here.
    writer = Declarations(lambda base: contract.definitions.get(base.name) is base)
    blocks = [
        (
            constant_declaration(each)
            if isinstance(each, m.Constant)
            else writer.of_type(each)
        )
        for each in members
    ]
    imported: dict[str, list[str]] = defaultdict(list)
    for each in writer.used:
        imported[_stem(each)].append(each.name)
    imports = "\n".join(
        _import(sorted(names), _specifier(source, stem))
        for source, names in sorted(imported.items())
        if source != stem
    )
    return "\n\n".join(filter(None, [imports, *blocks])) + "\n"


def _import(names: list[str], specifier: str) -> str:
    line = f"import type {{ {', '.join(names)} }} from {specifier};"
    if len(line) <= LINE_WIDTH:
        return line
    listed = indented(f"{each}," for each in names)
    return "\n".join(["import type {", *listed, f"}} from {specifier};"])
