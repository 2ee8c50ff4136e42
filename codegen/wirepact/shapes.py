"""Questions about the model that several layers ask."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Literal, TypeAlias

from wirepact import model as m
from wirepact.runtime._json import json_key as json_key

Kind: TypeAlias = Literal["null", "boolean", "number", "string", "array", "object"]
KINDS: tuple[Kind, ...] = ("object", "array", "string", "number", "boolean", "null")

_KIND_OF_CLASS: dict[type, Kind] = {
    type(None): "null",
    bool: "boolean",
    int: "number",
    float: "number",
    str: "string",
    list: "array",
    dict: "object",
    m.Null: "null",
    m.Boolean: "boolean",
    m.Number: "number",
    m.String: "string",
    m.Array: "array",
    m.Object: "object",
}


def kind_of(value: m.Json) -> Kind:
    return _KIND_OF_CLASS[type(value)]


def resolve(node: m.Type) -> m.Type:
    """What a chain of references stands for."""
    while isinstance(node, m.Ref):
        node = node.definition.type
    return node


def static(node: m.Type) -> m.Type:
    """The node behind references and refinements: a superset of the values."""
    while isinstance(node := resolve(node), m.Refined):
        node = node.base
    return node


def alternatives(node: m.Type) -> list[m.Type]:
    """The static types that a value may have, with nested unions flattened."""
    found = walk([static(node)], lambda each: map(static, _arms(each)))
    return [each for each in found if not isinstance(each, m.Union | m.Nothing)]


def _arms(node: m.Type) -> tuple[m.Type, ...]:
    return node.arms if isinstance(node, m.Union) else ()


def kinds(node: m.Type) -> frozenset[Kind]:
    """The JSON kinds that a value of the type may have. It never leaves one out."""
    found: set[Kind] = set()
    for each in alternatives(node):
        if isinstance(each, m.Enum):
            found.update(map(kind_of, each.values))
        elif type(each) in _KIND_OF_CLASS:
            found.add(_KIND_OF_CLASS[type(each)])
        else:
            found.update(KINDS)
    return frozenset(found)


def literals(node: m.Type) -> list[m.Json] | None:
    """A list that holds every value of the type, where it is made of literals."""
    values: list[m.Json] = []
    for each in alternatives(node):
        if isinstance(each, m.Enum):
            values += each.values
        elif isinstance(each, m.Null):
            values.append(None)
        elif isinstance(each, m.Boolean):
            values += [False, True]
        else:
            return None
    return values


def shape_children(node: m.Type) -> Iterable[m.Type]:
    """The nodes below this one that its static type is made of."""
    match node:
        case m.Ref():
            return (node.definition.type,)
        case m.Array():
            return (*node.prefix, node.items)
        case m.Object():
            return [each.type for each in node.fields] + [e.type for e in node.extras]
        case m.Union():
            return node.arms
        case m.Refined():
            return (node.base,)
    return ()


def children(node: m.Type) -> Iterable[m.Type]:
    """Every node directly below this one, conditions included."""
    match node:
        case m.Array():
            return (*shape_children(node), *(each.type for each in node.contains))
        case m.Object() if node.keys:
            return (*shape_children(node), node.keys)
        case m.Refined():
            return (node.base, *node.conditions)
        case m.Not():
            return (node.type,)
        case m.Conditional():
            return (node.test, node.then, node.otherwise)
    return shape_children(node)


def walk(
    roots: Iterable[m.Type], below: Callable[[m.Type], Iterable[m.Type]] = children
) -> Iterator[m.Type]:
    """Each node that the roots reach, once, parents first and in source order."""
    seen: set[m.Type] = set()
    stack = list(roots)[::-1]
    while stack:
        node = stack.pop()
        if node not in seen:
            seen.add(node)
            yield node
            stack += list(below(node))[::-1]


def reached(roots: Iterable[m.Definition]) -> set[m.Definition]:
    """The roots, and each named type that they contain, extend or refine."""
    # One reference to each, so that the walk sees that it has been there.
    refer = cache(m.Ref)

    def below(node: m.Type) -> Iterable[m.Type]:
        merged = node.definition.merged if isinstance(node, m.Ref) else ()
        return (*children(node), *map(refer, merged))

    nodes = walk(map(refer, roots), below)
    return {each.definition for each in nodes if isinstance(each, m.Ref)}
