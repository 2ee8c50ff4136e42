"""Python expressions that test a parsed value, for the types that are that simple."""

import re
from collections.abc import Iterable

from wirepact import model as m
from wirepact import shapes
from wirepact.emit.python.source import literal

CLASS_OF_KIND = {"object": "dict", "array": "list", "string": "str", "boolean": "bool"}
_LONGEST = 160
_DEEPEST = 6


def is_kind(kind: str, value: str) -> str:
    if kind == "null":
        return f"{value} is None"
    if kind == "number":
        return f"type({value}) in (int, float)"
    return f"type({value}) is {CLASS_OF_KIND[kind]}"


def any_of(tests: list[str]) -> str:
    """The tests joined by `or`, with those on one value's class as one."""
    subjects, classes, others = set(), [], []
    for each in tests:
        if found := re.fullmatch(r"(type\(\w+\)) (?:is|in) \(?([\w, ]+)\)?", each):
            subjects.add(found[1])
            classes.append(found[2])
        else:
            others.append(f"({each})" if ":=" in each and len(tests) > 1 else each)
    if len(classes) < 2:
        return " or ".join(others if not classes else tests)
    return " or ".join([f"{subjects.pop()} in ({', '.join(classes)})", *others])


def whole_kind(node: m.Type) -> str | None:
    """The kind of which the node takes every value, given that its parts do too."""
    match node:
        case (
            m.Null()
            | m.Boolean()
            | m.String(0, None, ())
            | m.Number(False, None, None, None, None, ())
            | m.Array(_, (), 0, None, False, ())
            | m.Object((), _, None, 0, None)
        ):
            return next(iter(shapes.kinds(node)))
    return None


def takes_all(node: m.Type, assumed: frozenset[m.Type] = frozenset()) -> bool:
    """Whether the type is all of JSON as plain data, however it is spelt."""
    node = shapes.resolve(node)
    if isinstance(node, m.Anything) or node in assumed:
        return True
    if not isinstance(node, m.Union) or len(node.arms) != len(shapes.KINDS) or assumed:
        return False
    arms = [shapes.resolve(arm) for arm in node.arms]
    return set(map(whole_kind, arms)) == set(shapes.KINDS) and all(
        takes_all(each, frozenset([node]))
        for arm in arms
        for each in shapes.children(arm)
    )


def _all_of_kind(node: m.Type) -> str | None:
    node = shapes.resolve(node)
    return whole_kind(node) if all(map(takes_all, shapes.children(node))) else None


def test(node: m.Type, value: str, depth: int = 0) -> str | None:
    """An expression that is true just where the type accepts the value."""
    node = shapes.resolve(node)
    if takes_all(node):
        return "True"
    if kind := _all_of_kind(node):
        return is_kind(kind, value)
    if depth > _DEEPEST:
        return None
    match node:
        case m.Enum(values=(str() as only,)):
            return f"{value} == {literal(only)}"
        case m.Enum(values=(bool() as only,)):
            return f"{value} is {only}"
        case m.Enum() if all(isinstance(each, str) for each in node.values):
            return _joined(
                "and", [f"{value} in ({', '.join(map(literal, node.values))})"]
            )
        case m.Object(_, (), None, 0, None):
            return _joined(
                "and", [is_kind("object", value), _fields(node, value, depth)]
            )
        case m.Union(exclusive=False) if len(node.arms) <= len(shapes.KINDS):
            others = [arm for arm in node.arms if not _all_of_kind(arm)]
            free = set(map(_all_of_kind, node.arms)) - {None}
            # The usual form of a condition: it says nothing of other kinds.
            if len(others) == 1 and free == set(shapes.KINDS) - {"object"}:
                match shapes.resolve(others[0]):
                    case m.Object(_, (), None, 0, None) as body:
                        fields = _fields(body, value, depth)
                        return _joined("or", [f"type({value}) is not dict", fields])
            return _joined("or", (test(arm, value, depth + 2) for arm in node.arms))
    return None


def _fields(node: m.Object, value: str, depth: int) -> str | None:
    parts: list[str | None] = []
    for field in node.fields[: _LONGEST // 8]:
        key = literal(field.key)
        inner = test(field.type, f"{value}[{key}]", depth + 3)
        if field.required:
            parts += [f"{key} in {value}", inner]
        elif inner != "True":
            parts.append(_joined("or", [f"{key} not in {value}", inner]))
    return _joined("and", parts) if len(node.fields) <= _LONGEST // 8 else None


def _joined(word: str, parts: Iterable[str | None]) -> str | None:
    texts = []
    for part in parts:
        if part is None:
            return None
        if part != "True" or word == "or":
            texts.append(part)
    other = " and " if word == "or" else " or "
    if len(texts) > 1:
        texts = [f"({each})" if other in each else each for each in texts]
    text = f" {word} ".join(texts) or "True"
    return text if len(text) <= _LONGEST else None
