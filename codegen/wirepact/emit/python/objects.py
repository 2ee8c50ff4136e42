"""Statements that convert an object: a class, a mapping, or one that is only checked."""

from __future__ import annotations

from typing import TYPE_CHECKING

from wirepact import model as m
from wirepact.emit.dispatch import extras_overlap
from wirepact.emit.python import quick, scalars
from wirepact.emit.python.forms import EXTRA, is_closed
from wirepact.emit.python.source import bracketed, indented, literal

if TYPE_CHECKING:
    from wirepact.emit.python.converters import Compiler, Direction

_NOT_AN_OBJECT = ["if type(value) is not dict:", '    raise wrong("an object", value)']


def class_body(compiler: Compiler, node: m.Object, direction: Direction) -> list[str]:
    if not (definition := compiler.forms.classes.get(node)):
        return _check_only(compiler, node)
    compiler.program.classes.add(definition)
    if direction == "read":
        return _read_class(compiler, node, definition.name)
    return _write_class(compiler, node, definition.name)


def _located(lines: list[str], *owner: str) -> list[str]:
    """Each field sets `key`, so that a path costs nothing until something fails."""
    if not lines:
        return []
    arguments = ["error", "key", *map(literal, owner)]
    handler = bracketed("raise within(", arguments, ") from None", indent=8)
    return ["try:", *indented(lines), "except failure as error:", *indented(handler)]


def _read_field(compiler: Compiler, field: m.Field, *then: str) -> list[str]:
    key = literal(field.key)
    lines = [f"key = {key}", "item = value[key]"]
    lines += [*compiler.statements(field.type, "item", "read"), *then]
    return lines if field.required else [f"if {key} in value:", *indented(lines)]


def _check_only(compiler: Compiler, node: m.Object) -> list[str]:
    fields = [line for each in node.fields for line in _read_field(compiler, each)]
    extras = [_read_extras(compiler, node)] if node.extras else []
    checks = _key_checks(compiler, node, "value")
    return [
        *_NOT_AN_OBJECT,
        "item: Any",
        *_located(fields),
        *extras,
        *checks,
        "return value",
    ]


def _read_class(compiler: Compiler, node: m.Object, name: str) -> list[str]:
    attributes = {each.field: each for each in compiler.forms.attributes[node]}
    fields = []
    for field in node.fields:
        if not (attribute := attributes.get(field)):
            fields += _read_field(compiler, field)
        elif field.required:
            fields += _read_field(compiler, field, f"out.{attribute.name} = item")
        else:
            fields += _read_field(
                compiler, field, f"out.{attribute.name} = item", "known += 1"
            )
            fields += ["else:", f"    out.{attribute.name} = {attribute.absent}"]
    required = sum(each.required for each in node.fields)
    counts = any(not each.required for each in attributes)
    known = "known" if counts else str(required)
    lines = [*_NOT_AN_OBJECT, f"out = new({name})", *[f"known = {required}"] * counts]
    lines += _located(fields, name)
    extras = _read_extras(compiler, node)
    if is_closed(node):
        lines += [f"if len(value) != {known}:", f"    {extras}"]
    else:
        lines += [f"if len(value) == {known}:", f"    out.{EXTRA} = {{}}"]
        lines += ["else:", f"    out.{EXTRA} = {extras}"]
    return [*lines, *_key_checks(compiler, node, "value"), "return out"]


def _write_class(compiler: Compiler, node: m.Object, name: str) -> list[str]:
    fields = []
    for attribute in compiler.forms.attributes[node]:
        field = attribute.field
        steps = compiler.statements(field.type, "item", "write")
        steps = [f"key = {literal(field.key)}", *steps, "out[key] = item"]
        fields.append(f"item = given.{attribute.name}")
        fields += (
            steps
            if field.required
            else [f"if item is not {attribute.absent}:", *indented(steps)]
        )
    expected = compiler.program.text(f"the class {name}")
    lines = [
        "given = value",
        f"if not isinstance(value, {name}):",
        f"    raise wrong({expected}, value)",
    ]
    lines += ["out: dict[str, Any] = {}", *_located(fields, name)]
    if not is_closed(node):
        declared = compiler.program.keys(each.key for each in node.fields)
        lines += [
            f"if given.{EXTRA}:",
            f"    members = checked_extra(given.{EXTRA}, {declared})",
        ]
        lines.append(f"    out |= {_extras(compiler, node, 'members', 'write')}")
    return [*lines, *_key_checks(compiler, node, "out"), "return out"]


def mapping_statements(
    compiler: Compiler, node: m.Object, value: str, direction: Direction
) -> list[str]:
    checks = _key_checks(compiler, node, value)
    converted = _extras(compiler, node, value, direction)
    converts = [f"{value} = {converted}"] * (converted != value)
    if direction == "read":
        wrong_kind = [
            f"if type({value}) is not dict:",
            f'    raise wrong("an object", {value})',
        ]
        return wrong_kind + checks + converts
    if converted.startswith("copy_json("):  # It checks the keys itself.
        lines = [
            f"if not isinstance({value}, dict):",
            f'    raise wrong("a dict", {value})',
        ]
        return lines + converts + checks
    return [f"checked_extra({value})", *converts, *checks]


def _read_extras(compiler: Compiler, node: m.Object) -> str:
    declared = compiler.program.keys(each.key for each in node.fields)
    return _extras(compiler, node, f"undeclared(value, {declared})", "read")


def _extras(
    compiler: Compiler, node: m.Object, members: str, direction: Direction
) -> str:
    """An expression for the converted undeclared members."""
    if all(quick.takes_all(each.type) for each in node.extras):
        return members if direction == "read" else f"copy_json({members})"
    match node.extras:
        case (m.Extra(only, None, ()),):
            return f"each_value({compiler.function(only, direction)}, {members})"
    rules = [_rule(compiler, each, direction) for each in node.extras]
    rules.append(f"(None, {compiler.function(m.Anything(), direction)})")
    return f"each_member({compiler.program.table('rules', '(', rules, ')')}, {members})"


def _rule(compiler: Compiler, extra: m.Extra, direction: Direction) -> str:
    program = compiler.program
    applies = "None" if extra.pattern is None else program.search(extra.pattern)
    if extra.unless:
        searches = [applies, *map(program.search, extra.unless)]
        applies = program.table("applies", "key_test(", searches, ")")
    return f"({applies}, {compiler.function(extra.type, direction)})"


def _key_checks(compiler: Compiler, node: m.Object, data: str) -> list[str]:
    """What must hold of the JSON object as a whole."""
    program = compiler.program
    lines = scalars.count_checks(
        program, data, node.min_properties, node.max_properties, "key"
    )
    if node.keys and not quick.takes_all(node.keys):
        lines.append(f"check_keys({compiler.function(node.keys, 'read')}, {data})")
    if extras_overlap(node):
        # A member is converted by its first rule, but must fit all of them.
        members = (
            f"undeclared({data}, {program.keys(each.key for each in node.fields)})"
        )
        for extra in node.extras[1:]:
            rules = program.table("rules", "(", [_rule(compiler, extra, "read")], ")")
            lines.append(f"each_member({rules}, {members})")
    return lines
