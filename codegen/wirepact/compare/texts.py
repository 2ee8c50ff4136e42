"""Name types and rules for people."""

import json
from collections.abc import Iterable

from wirepact import model as m
from wirepact.shapes import KINDS, literals, resolve, static, walk

_MOST_LISTED = 8
_MOST_LITERALS = 4


def listed(texts: Iterable[str], joint: str = ", ") -> str:
    parts = list(dict.fromkeys(texts))
    if len(parts) > _MOST_LISTED:
        parts[_MOST_LISTED - 1 :] = [f"{len(parts) - _MOST_LISTED + 1} more"]
    return joint.join(parts)


def quoted(value: m.Json) -> str:
    return json.dumps(value, ensure_ascii=False)


def type_text(node: m.Type) -> str:
    match node:
        case m.Ref() if _is_hoisted(node):
            return "object"
        case m.Ref():
            return node.definition.declared_name or node.definition.name
        case m.Refined():
            return type_text(node.base)
        case m.Union() | m.Enum():
            return _choice_text(node)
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


def told_apart(left: m.Type, right: m.Type) -> tuple[str, str]:
    """Texts for two types that differ, though their outlines may read the same."""
    ours, theirs = type_text(left), type_text(right)
    if ours == theirs and any(isinstance(each, m.Refined) for each in (left, right)):
        ours, theirs = condition_text(left), condition_text(right)
    return ours, f"a different {theirs}" if ours == theirs else theirs


def _choice_text(node: m.Union | m.Enum) -> str:
    """A long list of literals is only counted, so that the arms beside it stand out."""
    arms = list(walk([node], lambda e: e.arms if isinstance(e, m.Union) else ()))
    values = {quoted(v) for e in arms if isinstance(e, m.Enum) for v in e.values}
    words = []
    for each in arms:
        if isinstance(each, m.Enum) and len(values) > _MOST_LITERALS:
            words.append(f"one of {len(values)} literals")
        elif isinstance(each, m.Enum):
            words += map(quoted, each.values)
        elif not isinstance(each, m.Union):
            words.append(type_text(each))
    return listed(words, " | ")


def _is_hoisted(node: m.Ref) -> bool:
    """Whether it is a schema's inline object, whose name its author never wrote."""
    definition = node.definition
    is_object = isinstance(static(node), m.Object)
    return definition.inline and bool(definition.module) and is_object


def tag_text(arm: m.Type) -> str:
    """The fixed fields of an object arm, such as `kind: "text"`."""
    node = static(arm)
    return listed(
        f"{each.key}: {quoted(values[0])}"
        for each in (node.fields if isinstance(node, m.Object) else ())
        if each.required and len(values := literals(each.type) or []) == 1
    )


def arm_text(arm: m.Type) -> str:
    if isinstance(arm, m.Ref) and not _is_hoisted(arm):
        if not (arm.definition.inline and tag_text(arm)):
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
    return [f"{k} {v}" for k, v in words.items() if v is not None] + more


def condition_text(node: m.Type, depth: int = 3) -> str:
    """A condition in few words, such as `if has "a" then has "b"`."""

    def inner(part: m.Type) -> str:
        return condition_text(part, depth - 1) if depth else "..."

    match node := resolve(node):
        case m.MaxBytes():
            return f"x-max-bytes {node.limit}"
        case m.Opaque():
            return "an `unevaluated*` rule"
        case m.Not():
            return f"not ({inner(node.type)})"
        case m.Conditional():
            branches = (("then", node.then), ("else", node.otherwise))
            return f"if {inner(node.test)}" + "".join(
                f" {word} {inner(part)}"
                for word, part in branches
                if not isinstance(resolve(part), m.Anything)
            )
        case m.Refined():
            return listed(map(inner, (node.base, *node.conditions)), " and ")
        case m.Union():
            # A keyword with no `type` beside it lets every other kind of value through.
            telling = [arm for arm in node.arms if not _is_whole_kind(arm)]
            if len(telling) == 1 and len(node.arms) >= len(KINDS):
                return condition_text(telling[0], depth)
            word = "oneOf" if node.exclusive else "anyOf"
            return f"{word} ({listed(map(inner, node.arms), '; ')})"
        case m.Object() if node.fields:
            members = (
                (
                    f"has {quoted(each.key)}"
                    if isinstance(resolve(each.type), m.Anything)
                    else f"{quoted(each.key)} is {inner(each.type)}"
                )
                for each in node.fields
            )
            return listed([*members, *rules(node)], " and ")
    return listed(rules(node), " and ") or type_text(node)


def _is_whole_kind(node: m.Type) -> bool:
    match node := resolve(node):
        case m.Object():
            return not (node.fields or node.extras or rules(node))
        case m.Array():
            is_free = isinstance(resolve(node.items), m.Anything)
            return is_free and not (node.prefix or rules(node))
    return isinstance(node, m.Null | m.Boolean | m.Number | m.String) and not rules(
        node
    )


def extra_text(extra: m.Extra) -> str:
    """The rule for undeclared keys: `other keys of type string`, `no other keys`."""
    is_closed = isinstance(resolve(extra.type), m.Nothing)
    if extra.pattern is None:
        return (
            "no other keys"
            if is_closed
            else f"other keys of type {type_text(extra.type)}"
        )
    keys = f"keys matching {quoted(extra.pattern)}"
    return f"no {keys}" if is_closed else f"{keys} of type {type_text(extra.type)}"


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
