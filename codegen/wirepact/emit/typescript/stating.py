"""State the model as far as TypeScript can, and say what that leaves out.

The declarations print this result and the drift check compares against it, which is
why a schema never drifts from its own TypeScript. It only ever widens a type.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TypeAlias

from wirepact import model as m
from wirepact.shapes import resolve

# A JSON Schema keyword, and its value where that is short enough to show.
Refinement: TypeAlias = tuple[str, m.Json]

_LARGEST_EXACT_INTEGER = 2**53


class Stating:
    """Restates nodes. `refer` gives the definition that each reference should reach."""

    def __init__(
        self, refer: Callable[[m.Definition], m.Definition] = lambda same: same
    ) -> None:
        self._refer = refer
        self._stated: dict[m.Type, m.Type] = {}

    def state(self, node: m.Type) -> m.Type:
        if node not in self._stated:
            self._stated[node] = self._restate(node)
        return self._stated[node]

    def _restate(self, node: m.Type) -> m.Type:
        match node:
            case m.Number() | m.String():
                return type(node)(at=node.at)
            case m.Enum():
                return _enum(node)
            case m.Array():
                return self._array(node)
            case m.Object():
                return self._object(node)
            case m.Union():
                return m.Union(tuple(map(self.state, node.arms)), at=node.at)
            case m.Refined():
                return self.state(node.base)
            case m.Ref():
                return m.Ref(self._refer(node.definition), at=node.at)
        return node

    def _array(self, node: m.Array) -> m.Array:
        prefix = tuple(map(self.state, node.prefix[: node.max_items]))
        ends = _ends_with_prefix(node)
        return m.Array(
            m.Nothing(at=node.at) if ends else self.state(node.items),
            prefix,
            min_items=min(node.min_items, len(prefix)),
            at=node.at,
        )

    def _object(self, node: m.Object) -> m.Object:
        fields = tuple(
            replace(each, type=self.state(each.type)) for each in node.fields
        )
        others = [self.state(e.type) for e in node.extras if not _is_nothing(e.type)]
        at = node.extras[0].at if node.extras else node.at
        index: m.Type
        if fields and not others:
            return m.Object(fields, bases=node.bases, at=node.at)
        if all(each.pattern is not None for each in node.extras):
            index = m.Anything(at=at)
        else:
            # An index signature must admit the declared fields as well.
            arms = (*others, *(each.type for each in fields))
            index = _union(arms, at)
        return m.Object(fields, (m.Extra(index, at=at),), bases=node.bases, at=node.at)


def unstated(node: m.Type) -> Iterator[Refinement]:
    """What `Stating` drops from this node itself, leaving aside the nodes below it."""
    match node:
        case m.Number():
            yield from _given(
                integer=node.integer or None,
                minimum=node.minimum,
                maximum=node.maximum,
                exclusiveMinimum=node.exclusive_minimum,
                exclusiveMaximum=node.exclusive_maximum,
            )
            yield from (("multipleOf", each) for each in node.multiple_of)
        case m.String():
            yield from _given(
                minLength=node.min_length or None, maxLength=node.max_length
            )
            yield from (("pattern", each) for each in node.patterns)
        case m.Enum() if not all(map(_is_literal, node.values)):
            yield "enum", list(node.values)
        case m.Array():
            yield from _given(
                minItems=node.min_items if node.min_items > len(node.prefix) else None,
                maxItems=None if _ends_with_prefix(node) else node.max_items,
                uniqueItems=node.unique or None,
                contains=bool(node.contains) or None,
            )
        case m.Object():
            yield from _unstated_of_object(node)
        case m.Refined():
            for each in map(resolve, node.conditions):
                if isinstance(each, m.MaxBytes):
                    yield "maxBytes", each.limit
                else:
                    yield "condition", True


def _unstated_of_object(node: m.Object) -> Iterator[Refinement]:
    for each in node.extras:
        if each.pattern is not None:
            yield "patternProperties", each.pattern
        elif node.fields and _is_nothing(each.type):
            yield "additionalProperties", False
        elif node.fields and not isinstance(resolve(each.type), m.Anything):
            yield "additionalProperties", True
    yield from _given(
        propertyNames=node.keys and True,
        minProperties=node.min_properties or None,
        maxProperties=node.max_properties,
    )


def _given(**keywords: m.Json) -> Iterator[Refinement]:
    return (each for each in keywords.items() if each[1] is not None)


def _is_nothing(node: m.Type) -> bool:
    return isinstance(resolve(node), m.Nothing)


def _ends_with_prefix(node: m.Array) -> bool:
    bounded = node.max_items is not None and node.max_items <= len(node.prefix)
    return bounded or _is_nothing(node.items)


def _union(arms: tuple[m.Type, ...], at: m.Location) -> m.Type:
    if len(arms) == 1:
        return arms[0]
    return m.Union(arms, at=at) if arms else m.Nothing(at=at)


def _is_literal(value: m.Json) -> bool:
    if isinstance(value, int | float):
        return abs(value) <= _LARGEST_EXACT_INTEGER
    return not isinstance(value, list | dict)


def _enum(node: m.Enum) -> m.Type:
    if all(map(_is_literal, node.values)):
        return node
    return _union(tuple(_type_of(each, node.at) for each in node.values), node.at)


def _type_of(value: m.Json, at: m.Location) -> m.Type:
    if _is_literal(value):
        return m.Enum((value,), at=at)
    if isinstance(value, list):
        items = tuple(_type_of(each, at) for each in value)
        return m.Array(m.Nothing(at=at), items, min_items=len(items), at=at)
    if isinstance(value, dict):
        fields = [m.Field(k, _type_of(v, at), True, at=at) for k, v in value.items()]
        closed = () if fields else (m.Extra(m.Nothing(at=at), at=at),)
        return m.Object(tuple(fields), closed, at=at)
    return m.Number(at=at)
