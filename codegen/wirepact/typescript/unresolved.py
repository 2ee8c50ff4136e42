"""Say why a name that the contract needs does not resolve."""

from wirepact.errors import WirepactError
from wirepact.typescript.program import Program
from wirepact.typescript.protocol import Symbol, SymbolFlag
from wirepact.typescript.syntax import Kind, Node

_LONGEST_QUOTE = 60


class UnresolvedError(WirepactError):
    """Loading more of the project may cure it."""

    def __init__(self, node: Node, cause: str, remedy: str) -> None:
        super().__init__(cause, remedy=remedy, file=node.at.file, line=node.at.line)


def is_missing(program: Program, target: Symbol | None) -> bool:
    """Whether an import leads nowhere, or only to a bare `declare module "name";`."""
    if not target or not target.declarations:
        return True
    return bool(target.flags & SymbolFlag.MODULE) and any(
        node.kind == Kind.NAMESPACE and not node.part("body")
        for node in program.nodes(target.declarations)
    )


def missing_module(specifier: Node, needed_for: str) -> UnresolvedError:
    return UnresolvedError(
        specifier,
        f"The module {specifier.source} does not resolve, and the contract needs {needed_for} from it.",
        "Install the package, correct the import or the tsconfig's `paths`, or exclude the exports that use it.",
    )


def broken_import(program: Program, alias: Symbol | None) -> UnresolvedError | None:
    """The fault at the end of a chain of imports and re-exports, if it has one."""
    if not alias or not is_missing(program, program.targets([alias])[0]):
        return None
    chain: dict[tuple[str, ...], Symbol] = {}
    while alias and alias.flags & SymbolFlag.ALIAS and alias.declarations not in chain:
        chain[alias.declarations] = alias
        alias = program.next_alias(alias)
    for link in reversed(chain.values()):
        for node in program.nodes(link.declarations):
            for specifier in filter(None, (n.part("module") for n in node.ancestors())):
                if is_missing(program, program.symbols_at([specifier])[0]):
                    return missing_module(specifier, f"`{link.spelling}`")
                return UnresolvedError(
                    node,
                    f"The module {specifier.source} does not declare `{_quoted(node)}`, which the contract needs.",
                    "Correct the name, or install the version that declares it.",
                )
    return None


def import_behind(program: Program, node: Node) -> UnresolvedError | None:
    """The fault of the import that a name such as `a.b.c` starts with, if it has one."""
    name = node.part("name") or node
    while name.kind in (Kind.QUALIFIED_NAME, Kind.PROPERTY_ACCESS):
        name = name.children()[0]
    if name.kind != Kind.IDENTIFIER:
        return None
    return broken_import(program, program.value_symbol_at(name))


def unresolved(program: Program, node: Node) -> UnresolvedError:
    """The error for a node whose type or symbol the compiler could not find."""
    if node.kind == Kind.IMPORT_TYPE and (module := node.part("module")):
        specifier = module.children()[0]
        if is_missing(program, program.symbols_at([specifier])[0]):
            return missing_module(specifier, "a type")
    return import_behind(program, node) or UnresolvedError(
        node,
        f"TypeScript cannot resolve `{_quoted(node)}`, which the contract needs.",
        "Look for a name that is not declared or imported, a wrong type argument, or a"
        " type that is defined by itself or expands without end. `tsc --noEmit` says which.",
    )


def _quoted(node: Node) -> str:
    text = " ".join(node.source.split())
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}..."
