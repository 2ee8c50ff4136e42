"""Trace a derived type to the syntax that a person would edit to change it."""

from collections.abc import Iterator, Mapping

from wirepact.typescript.syntax import Kind, Node


def indexed_member(node: Node, names: Mapping[Node, Node]) -> Node | None:
    """The declaration of `key` in `Name["key"]`, where that interface has it itself."""
    if node.kind != Kind.INDEXED_ACCESS:
        return None
    holder, index = node.children()
    if not (declaration := names.get(holder)) or index.kind != Kind.LITERAL_TYPE:
        return None
    key = index.children()[0]
    body = declaration.part("type") or declaration
    members = (
        body.children() if body.kind == Kind.TYPE_LITERAL else body.listed("members")
    )
    for each in members if key.kind == Kind.STRING else ():
        name = each.part("name")
        if (
            name
            and name.kind in (Kind.IDENTIFIER, Kind.STRING)
            and name.text == key.text
        ):
            return each
    return None


def queried_variable(node: Node, variables: Mapping[Node, Node]) -> Node | None:
    """The variable of the first `typeof` in a type such as `(typeof ALL)[number]`."""
    return next(filter(None, map(variables.get, _within(node))), None)


def strings_in(variable: Node) -> dict[str, Node]:
    """Where its declaration first writes each string."""
    found = [each for each in _within(variable) if each.kind == Kind.STRING]
    return {each.text: each for each in reversed(found)}


def _within(node: Node) -> Iterator[Node]:
    yield node
    for each in node.children():
        yield from _within(each)
