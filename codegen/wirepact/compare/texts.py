"""Name types and rules for people."""

import json
from collections.abc import Iterable

from wirepact import model as m
from wirepact.shapes import literals, resolve, static

_MOST_LISTED = 8


def listed(texts: Iterable[str], joint: str = ", ") -> str:
    parts = list(dict.fromkeys(texts))
    if len(parts) > _MOST_LISTED:
        parts[_MOST_LISTED - 1 :] = [f"{len(parts) - _MOST_LISTED + 1} more"]
    return joint.join(parts)


def quoted(value: m.Json) -> str:
    return json.dumps(value, ensure_ascii=False)


def type_text(node: m.Type) -> str:
    match node:
        case m.Ref():
            return node.definition.declared_name or node.definition.name
        case m.Refined():
            return type_text(node.base)
        case m.Union():
            return listed(map(type_text, node.arms), " | ")
        case m.Enum():
            return listed(map(quoted, node.values), " | ")
        case m.Array() if node.prefix:
            return f"[{listed(map(type_text, node.prefix))}]"
        case m.Array():
            items = type_text(node.items)
            return f"array of ({items})" if " | " in items else f"array of {items}"
        case m.Number(integer=True):
            return "integer"
        case m.Anything():
            return "any value"
        case m.Nothing():
            return "no value"
    return type(node).__name__.lower()


def tag_text(arm: m.Type) -> str:
    """The fixed fields of an object arm, such as `kind: "text"`."""
    node = static(arm)
    return listed(
        f"{each.key}: {quoted(values[0])}"
        for each in (node.fields if isinstance(node, m.Object) else ())
        if each.required and len(values := literals(each.type) or []) == 1
    )


def arm_text(arm: m.Type) -> str:
    if isinstance(arm, m.Ref) and not (arm.definition.inline and tag_text(arm)):
        return type_text(arm)
    node = static(arm)
    keys = (each.key for each in node.fields) if isinstance(node, m.Object) else ()
    return f"{{{tag_text(arm) or listed(keys)}}}"


def rules(node: m.Type) -> list[str]:
    """What the node demands of a value beyond its shape."""
    words: dict[str, m.Json] = {}
    more: list[str] = []
    match node := resolve(node):
        case m.Number():
            words = {
                "minimum": node.minimum,
                "maximum": node.maximum,
                "exclusiveMinimum": node.exclusive_minimum,
                "exclusiveMaximum": node.exclusive_maximum,
            }
            more = [f"multipleOf {each}" for each in node.multiple_of]
        case m.String():
            words = {"minLength": node.min_length or None, "maxLength": node.max_length}
            more = [f"pattern {quoted(each)}" for each in node.patterns]
        case m.Array():
            words = {"minItems": node.min_items or None, "maxItems": most_items(node)}
            more = ["uniqueItems"] * node.unique
            for each in node.contains:
                most = "" if each.maximum is None else f" to {each.maximum}"
                more.append(f"contains {each.minimum}{most} of {type_text(each.type)}")
        case m.Object():
            words = {
                "minProperties": node.min_properties or None,
                "maxProperties": node.max_properties,
            }
            if node.keys:
                more = [
                    f"propertyNames {listed(rules(node.keys)) or type_text(node.keys)}"
                ]
        case m.MaxBytes():
            words = {"x-max-bytes": node.limit}
        case m.Union():
            more = ["oneOf" if node.exclusive else "anyOf"]
        case m.Not():
            more = ["a `not` rule"]
        case m.Conditional():
            more = ["a conditional rule"]
        case m.Opaque():
            more = ["an `unevaluated*` rule"]
    return [f"{k} {v}" for k, v in words.items() if v is not None] + more


def most_items(node: m.Array) -> int | None:
    limits = [] if node.max_items is None else [node.max_items]
    if isinstance(resolve(node.items), m.Nothing):
        limits.append(len(node.prefix))
    return min(limits, default=None)


def differing(left: list[str], right: list[str]) -> tuple[str, str]:
    """What only each side says, or all of it where the words are the same."""
    ours = listed(each for each in left if each not in right)
    theirs = listed(each for each in right if each not in left)
    return (ours, theirs) if ours or theirs else (listed(left), listed(right))
