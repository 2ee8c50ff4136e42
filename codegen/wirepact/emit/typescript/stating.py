"""State the model as far as TypeScript can, and say what that leaves out.

The declarations print this result and the drift check compares against it, which is
why a schema never drifts from its own TypeScript. It only ever widens a type.
"""

from collections.abc import Iterator
from typing import TypeAlias

from wirepact import model as m
from wirepact.shapes import resolve

# A JSON Schema keyword, and its value where that is short enough to show.
Refinement: TypeAlias = tuple[str, m.Json]

_LARGEST_EXACT_INTEGER = 2**53


def stated(node: m.Type) -> m.Type:
    """The node less what TypeScript cannot state. The nodes below it stay as they are."""
    match node:
        case m.Number() | m.String():
            return type(node)(at=node.at)
        case m.Enum() if not all(map(_is_literal, node.values)):
            return _union([_type_of(each, node.at) for each in node.values], node.at)
        case m.Array():
            prefix = node.prefix[: node.max_items]
            items = m.Nothing(at=node.at) if _ends_with_prefix(node) else node.items
            return m.Array(items, prefix, min(node.min_items, len(prefix)), at=node.at)
        case m.Object():
            return m.Object(
                node.fields, _index_signature(node), bases=node.bases, at=node.at
            )
        case m.Union() if node.exclusive:
            return m.Union(node.arms, at=node.at)
        case m.Refined():
            return stated(node.base)
    return node


def _index_signature(node: m.Object) -> tuple[m.Extra, ...]:
    others = [each.type for each in node.extras if not _is_nothing(each.type)]
    if node.fields and not others:
        return ()
    at = node.extras[0].at if node.extras else node.at
    if all(each.pattern is not None for each in node.extras):
        return (m.Extra(m.Anything(at=at), at=at),)
    # TypeScript makes the declared fields fit the index signature as well.
    return (m.Extra(_union(others + [f.type for f in node.fields], at), at=at),)


def unstated(node: m.Type) -> Iterator[Refinement]:
    """What `stated` drops from this node itself, leaving aside the nodes below it."""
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


def _union(arms: list[m.Type], at: m.Location) -> m.Type:
    if any(isinstance(each, m.Anything) for each in arms):
        return m.Anything(at=at)
    if len(arms) == 1:
        return arms[0]
    return m.Union(tuple(arms), at=at) if arms else m.Nothing(at=at)


def _is_literal(value: m.Json) -> bool:
    if isinstance(value, int | float):
        return abs(value) <= _LARGEST_EXACT_INTEGER
    return not isinstance(value, list | dict)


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
