"""Follow the syntax that the contract reaches, and learn what each part of it means.

The checker alone would not do. It forgets that `string` was written as `UserId`, and it
takes `extends Missing` or `keyof Missing` for a sound type.
"""

from collections.abc import Collection, Iterable, Iterator
from typing import NoReturn

from wirepact.errors import WirepactError
from wirepact.typescript.exports import type_declarations
from wirepact.typescript.origins import indexed_member
from wirepact.typescript.program import Program
from wirepact.typescript.protocol import Type
from wirepact.typescript.syntax import TYPE_KINDS, Kind, Node
from wirepact.typescript.unresolved import import_behind, unresolved

_REFERENCES = (Kind.TYPE_REFERENCE, Kind.IMPORT_TYPE, Kind.TYPE_QUERY, Kind.BASE_CLASS)
_HOLDERS = (Kind.INTERFACE, Kind.CLASS, Kind.TYPE_LITERAL)
_FOLLOWED = (Kind.INTERFACE, Kind.CLASS, Kind.TYPE_ALIAS, Kind.ENUM, Kind.VARIABLE)
_TYPED = TYPE_KINDS | {
    Kind.INTERFACE,
    Kind.TYPE_ALIAS,
    Kind.ENUM,
    Kind.ENUM_MEMBER,
    Kind.BASE_CLASS,
    Kind.IDENTIFIER,
    Kind.PROPERTY_ACCESS,
}
# Nothing inside these bears on a JSON value.
_CODE = (
    Kind.FUNCTION_TYPE,
    Kind.CONSTRUCTOR_TYPE,
    Kind.METHOD_SIGNATURE,
    Kind.METHOD,
    Kind.FUNCTION_EXPRESSION,
    Kind.ARROW_FUNCTION,
    Kind.CLASS_EXPRESSION,
    Kind.DECORATOR,
    Kind.GETTER,
    Kind.SETTER,
)


class Reach:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._seen: dict[Node, None] = {}
        self.types: dict[Node, Type] = {}
        """The type at each type node, enum member and declaration of a named type."""
        self.names: dict[Node, Node] = {}
        """From a reference to the first declaration of the closed type that it names."""
        self.variables: dict[Node, Node] = {}
        """From a `typeof` to the variable that it names."""

    def extend(self, declarations: Iterable[Node]) -> None:
        """Take in these, and all that they name, but no member of an interface.

        A member is reached only once a type proves to have it, which `Pick` may not.
        """
        pending = list(declarations)
        broken: list[Node] = []
        while fresh := [n for n in dict.fromkeys(pending) if n not in self._seen]:
            self._seen |= dict.fromkeys(fresh)
            nodes = [node for each in fresh for node in _meaningful(each)]
            pending = self._learn([node for node in nodes if node not in self.types])
            broken += (node for node in nodes if self.types[node].is_error)
        if broken:
            self._refuse(broken)

    def _learn(self, nodes: list[Node]) -> list[Node]:
        """Ask about the nodes, and give the declarations that they lead to."""
        program = self._program
        self.types.update(zip(nodes, program.types_at(nodes), strict=True))
        names = {node: name for node in nodes if (name := _name_in(node))}
        symbols = dict(
            zip(names, program.symbols_at(list(names.values())), strict=True)
        )
        for node, name in names.items():
            if node is name and next(node.ancestors()).kind == Kind.SHORTHAND_PROPERTY:
                symbols[node] = program.value_symbol_at(node)
        known = {node: symbol for node, symbol in symbols.items() if symbol}
        further: list[Node] = []
        for node, target in zip(
            known, program.targets(list(known.values())), strict=True
        ):
            followed = [
                n for n in program.nodes(target.declarations) if n.kind in _FOLLOWED
            ]
            further += followed
            for each in followed if node.kind == Kind.TYPE_QUERY else ():
                if each.kind == Kind.VARIABLE:
                    self.variables[node] = each
            if node.kind in (Kind.TYPE_REFERENCE, Kind.IMPORT_TYPE):
                declared = type_declarations(program, target)
                if declared and not declared[0].part("parameters"):
                    self.names[node] = declared[0]
        members = (indexed_member(node, self.names) for node in nodes)
        return further + list(filter(None, members))

    def require_well_formed(self) -> None:
        require_well_formed(self._program, self._seen)

    def _refuse(self, broken: list[Node]) -> NoReturn:
        self.require_well_formed()  # A syntax error would be the cause of the rest.
        imports = (import_behind(self._program, each) for each in broken)
        raise next(filter(None, imports), None) or unresolved(
            self._program, self._root_cause(broken[0])
        )

    def _root_cause(self, node: Node) -> Node:
        """An error spreads to all that holds or names it, so look inside."""
        trail: dict[Node, None] = {}
        while node not in trail:
            trail[node] = None
            inner = list(_meaningful(self.names.get(node, node)))
            broken = (n for n in inner if n in self.types and self.types[n].is_error)
            node = next((each for each in broken if each not in trail), node)
        return node


def require_well_formed(program: Program, declarations: Collection[Node]) -> None:
    held: dict[str, list[Node]] = {}
    for node in declarations:
        held.setdefault(node.file.name, []).append(node)
    for fault in program.malformations(list(held)):
        for node in held.get(fault.file_name, ()):
            # A stray token ends a declaration early, so the next one counts as inside.
            if node.pos <= fault.pos <= node.file.token_at(node.end):
                raise WirepactError(
                    f"A declaration that the contract needs is not valid TypeScript: {fault.text}",
                    remedy="Correct it.",
                    file=node.file.name,
                    line=node.file.location(fault.pos).line,
                )


def _name_in(node: Node) -> Node | None:
    if node.kind in _REFERENCES:
        return node.part("name")
    return node if node.kind in (Kind.IDENTIFIER, Kind.PROPERTY_ACCESS) else None


def _meaningful(root: Node) -> Iterator[Node]:
    """The nodes in a declaration that have a type, parents first."""
    stack = [root]
    while stack:
        node = stack.pop()
        if node.kind == Kind.TYPE_REFERENCE and node.source == "const":
            continue
        if node.kind in _TYPED:
            yield node
        stack += reversed(_inside(node))


def _inside(node: Node) -> list[Node]:
    kind = node.kind
    if kind in _CODE or kind == Kind.LITERAL_TYPE:
        return []
    if kind in _REFERENCES:
        return node.listed("arguments")
    if kind == Kind.PROPERTY_ACCESS:
        return node.children()[:1]
    if kind == Kind.INDEX_SIGNATURE:
        return [each for key in node.listed("keys") for each in key.children()[1:]]
    if kind == Kind.HERITAGE_CLAUSE and node.source.startswith("implements"):
        return []
    if kind in _HOLDERS:
        members = (
            node.children() if kind == Kind.TYPE_LITERAL else node.listed("members")
        )
        # The checker drops a member whose key does not resolve.
        keys = [
            key
            for member in members
            for key in (member, member.part("name"))
            if key and key.kind in (Kind.INDEX_SIGNATURE, Kind.COMPUTED_NAME)
        ]
        return [*node.listed("parameters"), *node.listed("heritage"), *keys]
    if kind == Kind.SHORTHAND_PROPERTY:
        return node.children()
    if kind == Kind.NAMED_TUPLE_MEMBER:
        return [each for each in node.children() if each.kind in TYPE_KINDS]
    if written := node.part("type"):
        return [*node.listed("parameters"), written]
    # The name that a node declares is no use of a name.
    name = node.part("name")
    return [n for n in node.children() if n is not name or n.kind == Kind.COMPUTED_NAME]
