"""Write the declaration of a named type or a constant."""

import json
from collections.abc import Callable

from wirepact import model as m
from wirepact.emit.typescript.stating import stated, unstated
from wirepact.emit.typescript.syntax import (
    LINE_WIDTH,
    doc_comment,
    indented,
    literal,
    property_name,
)
from wirepact.shapes import static


class Declarations:
    """Writes declarations, and notes in `used` each named type that they mention."""

    def __init__(self, can_extend: Callable[[m.Definition], bool]) -> None:
        self._can_extend = can_extend
        self.used: set[m.Definition] = set()

    def of_type(self, definition: m.Definition) -> str:
        lines = _documentation(definition.notes, definition.type)
        node = stated(definition.type)
        if isinstance(node, m.Object):
            lines += self._interface(definition, node)
        else:
            lines += self._typed(f"export type {definition.name} =", node)
        return "\n".join(lines)

    def _interface(self, definition: m.Definition, node: m.Object) -> list[str]:
        bases, inherited = self._inheritance(node)
        self.used.update(bases)
        head = f"export interface {definition.name}"
        if bases:
            head += f" extends {', '.join(each.name for each in bases)}"
        body: list[str] = []
        for field in node.fields:
            if field.key not in inherited:
                body += _documentation(field.notes, field.type)
                body += self._typed(f"{_label(field)}:", field.type)
        body += [f"{self._index(node, each)};" for each in node.extras]
        return [f"{head} {{", *indented(body), "}"] if body else [f"{head} {{}}"]

    def _inheritance(self, node: m.Object) -> tuple[list[m.Definition], set[str]]:
        """The bases that `extends` states exactly, and the keys that they then supply."""
        # Another writer, since a type that is only compared needs no import.
        spell = Declarations(self._can_extend)._text
        own = {each.key: each for each in node.fields}
        bases: list[m.Definition] = []
        supplied: dict[str, m.Field] = {}
        for ref in node.bases:
            base = stated(static(ref))
            if not isinstance(base, m.Object) or base.extras:
                continue
            if self._can_extend(ref.definition) and all(
                each.key in own
                and spell(each.type) == spell(own[each.key].type)
                and each.required <= own[each.key].required
                and each.required == supplied.get(each.key, each).required
                for each in base.fields
            ):
                bases.append(ref.definition)
                supplied |= {each.key: each for each in base.fields}
        return bases, {
            key
            for key, each in supplied.items()
            if each.required == own[key].required
            and each.notes.description == own[key].notes.description
        }

    def _typed(self, head: str, node: m.Type) -> list[str]:
        arms = self._arms(node)
        line = f"{head} {' | '.join(arms)};"
        if len(line) < LINE_WIDTH - 1 or len(arms) == 1:
            return [line]
        lines = [head, *indented(f"| {each}" for each in arms)]
        return [*lines[:-1], f"{lines[-1]};"]

    def _text(self, node: m.Type) -> str:
        return " | ".join(self._arms(node))

    def _arms(self, node: m.Type) -> list[str]:
        return list(dict.fromkeys(self._spellings(node))) or ["never"]

    def _spellings(self, node: m.Type) -> list[str]:
        match node := stated(node):
            case m.Union():
                return [text for each in node.arms for text in self._spellings(each)]
            case m.Enum():
                return list(map(literal, node.values))
            case m.Ref():
                self.used.add(node.definition)
                return [node.definition.name]
            case m.Array():
                return [self._array(node)]
            case m.Object():
                members = [f"{_label(f)}: {self._text(f.type)}" for f in node.fields]
                members += [self._index(node, each) for each in node.extras]
                return [f"{{ {'; '.join(members)} }}"]
            case m.Null() | m.Boolean() | m.Number() | m.String():
                return [type(node).__name__.lower()]
            case m.Nothing():
                return []
        return ["unknown"]

    def _array(self, node: m.Array) -> str:
        rest = self._operand(node.items)
        if not node.prefix:
            return "[]" if rest == "never" else f"{rest}[]"
        required = list(map(self._text, node.prefix[: node.min_items]))
        optional = list(map(self._operand, node.prefix[node.min_items :]))
        if any("[" in each for each in (*optional, rest)) and not _is_alias(node.items):
            # An alias may recur within such a slot only if the slots have labels,
            # and as the rest's own type only if they have none.
            slots = [
                f"item{index}{'' if index < node.min_items else '?'}: {each}"
                for index, each in enumerate(required + optional)
            ]
            spread = f"...rest: {rest}[]"
        else:
            slots = required + [f"{each}?" for each in optional]
            spread = f"...{rest}[]"
        return f"[{', '.join(slots if rest == 'never' else [*slots, spread])}]"

    def _operand(self, node: m.Type) -> str:
        arms = self._arms(node)
        is_simple = len(arms) == 1 and not arms[0].startswith("-")
        return arms[0] if is_simple else f"({' | '.join(arms)})"

    def _index(self, node: m.Object, extra: m.Extra) -> str:
        arms = self._arms(extra.type)
        # Without exactOptionalPropertyTypes, an optional field may be undefined.
        if arms != ["unknown"] and not all(each.required for each in node.fields):
            arms.append("undefined")
        return f"[key: string]: {' | '.join(arms)}"


def constant_declaration(constant: m.Constant) -> str:
    exact = " as const" if isinstance(constant.value, list | dict) else ""
    line = f"export const {constant.name} = {literal(constant.value)}{exact};"
    return "\n".join([*doc_comment(constant.description), line])


def _is_alias(node: m.Type) -> bool:
    """Whether it, or one of its arms, is written as the name of a type alias."""
    match node := stated(node):
        case m.Union():
            return any(map(_is_alias, node.arms))
        case m.Ref():
            return not isinstance(stated(node.definition.type), m.Object)
    return False


def _label(field: m.Field) -> str:
    return property_name(field.key) + ("" if field.required else "?")


def _documentation(notes: m.Notes, node: m.Type) -> list[str]:
    tags = _constraint_tags(node)
    tags += [("default", _shown(each)) for each in notes.default]
    tags += [("example", _shown(each)) for each in notes.examples]
    tags += [("deprecated", "")] * notes.deprecated
    return doc_comment(notes.description, dict.fromkeys(tags))


def _constraint_tags(node: m.Type) -> list[tuple[str, str]]:
    # A bare `True` stands for a rule too long to show; two are simple enough to name.
    tags = [
        (keyword, "" if value is True else _shown(value))
        for keyword, value in unstated(node)
        if value is not True or keyword in ("integer", "uniqueItems")
    ]
    if isinstance(node, m.String) and node.format:
        tags.append(("format", node.format))
    if isinstance(node, m.Refined):
        tags += _constraint_tags(node.base)
    if isinstance(node, m.Union):
        arms = [each for each in node.arms if not isinstance(each, m.Null)]
        tags += _constraint_tags(arms[0]) if len(arms) == 1 else []
    return tags


def _shown(value: m.Json) -> str:
    return json.dumps(value, ensure_ascii=False)
