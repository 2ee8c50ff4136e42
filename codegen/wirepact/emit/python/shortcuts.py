"""Compile a quicker way to decode the usual message.

msgspec parses straight into Structs about three times as fast as into dicts that are
then checked, and a `lift` function moves each Struct into its dataclass. This way may
refuse a valid message (an unknown key, `3.0` for 3, a lone surrogate), which the reader
then takes, but never accepts what the reader would refuse. So it states no rule of its
own: msgspec checks kinds, keys and tags, and all else is left to the reader's statements.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from wirepact import model as m
from wirepact import shapes
from wirepact.emit.dispatch import ByTag, Trial
from wirepact.emit.python.forms import EXTRA, Attribute, is_closed
from wirepact.emit.python.source import bracketed, indented, literal

if TYPE_CHECKING:
    from wirepact.emit.python.converters import Compiler

# With `free_depth` for the free-form parts, this keeps a message within the nesting limit.
_TALLEST = 60
_LIFT = "{}._lift()"


@dataclass(frozen=True)
class _Wire:
    type: str  # An expression for the type that msgspec parses into.
    lift: str = (
        "{}"  # An expression for the dataclasses, given that for the parsed value.
    )
    height: int = 0


class Shortcuts:
    def __init__(self, compiler: Compiler) -> None:
        self._compiler = compiler
        self._program = compiler.program
        self._records: dict[m.Object, int | None] = (
            {}
        )  # Heights. None: not, or not yet.
        self._union: Callable[[m.Union], _Wire | None] = cache(self._of_union)

    def entry(self, definition: m.Definition) -> str | None:
        """The name of a function that gives the type's Struct, if it has one."""
        self._program.owner = definition.name
        wire = self._wire(definition.type)
        if not wire or wire.lift != _LIFT:
            return None
        name = f"wire_{definition.name}"
        self._program.add([f"def {name}() -> Any:", f"    return {wire.type}"])
        return name

    def _wire(self, node: m.Type) -> _Wire | None:
        match node := shapes.resolve(node):
            case m.Boolean():
                return _Wire("bool")
            case m.String(0, None, ()):
                return _Wire("str")
            case m.Number(whole, None, None, None, None, ()):
                return _Wire("int" if whole else "either(int, float)")
            case m.Enum() if all(map(_is_plain_text, node.values)):
                return _Wire(
                    self._lazy("choice(", list(map(literal, node.values)), ")")
                )
            case m.Object() if (height := self._record(node)) is not None:
                name = self._compiler.forms.classes[node].name
                return _Wire(f"struct(record_{name})", _LIFT, height)
            case m.Union():
                return self._union(node)
        return None

    def _field_wire(self, node: m.Type) -> _Wire | None:
        """Also takes a list or a null around the type. A recursion stops at the second."""
        node = shapes.resolve(node)
        arms = (
            self._compiler.dispatch.arms(node) if isinstance(node, m.Union) else (node,)
        )
        others = [arm for arm in arms if not isinstance(shapes.resolve(arm), m.Null)]
        nullable = (
            len(arms) == 2
            and len(others) == 1
            and "null" not in shapes.kinds(others[0])
        )
        match inner := shapes.resolve(others[0]) if nullable else node:
            case m.Array(items, (), 0, None, False, ()) if wire := self._wire(items):
                lift = "{}" if wire.lift == "{}" else "[each._lift() for each in {}]"
                wire = _Wire(f"list_of({wire.type})", lift, wire.height + 1)
            case _:
                wire = self._wire(inner)
        if wire and nullable:
            return _Wire(f"either({wire.type}, None)", wire.lift, wire.height)
        return wire

    def _lazy(self, opening: str, items: list[str], closing: str) -> str:
        if len(call := f"{opening}{', '.join(items)}{closing}") <= 40:
            return call
        body = bracketed(f"return {opening}", items, closing, indent=4)
        return f"{self._program.function('wire', body, parameter='')}()"

    def _of_union(self, node: m.Union) -> _Wire | None:
        plans = self._compiler.dispatch.plans(node)
        plan = plans.get("object")
        if len(plans) > 1 or not isinstance(plan, ByTag):
            return None
        arms, tallest = [], 0
        for tag, case in plan.cases:
            if not (_is_plain_text(tag) and isinstance(case, Trial)):
                continue
            # Only where the reader, too, would settle on this arm if it fits.
            is_first = len(case.arms) == 1 or (case.in_order and not node.exclusive)
            body = shapes.resolve(case.arms[0])
            if is_first and isinstance(body, m.Object) and _takes_tag(body, plan.key):
                if (height := self._record(body)) is not None:
                    name = self._compiler.forms.classes[body].name
                    arms.append(f"{literal(tag)}: record_{name}")
                    tallest = max(tallest, height)
        # msgspec lets the tag of a lone Struct be left out.
        if len(arms) < 2:
            return None
        table = self._program.table("records", "{", arms, "}")
        return _Wire(f"tagged({literal(plan.key)}, {table})", _LIFT, tallest)

    def _record(self, node: m.Object) -> int | None:
        if node not in self._records:
            self._records[node] = None
            counts_keys = (
                node.keys or node.min_properties or node.max_properties is not None
            )
            if node in self._compiler.forms.classes and not counts_keys:
                if all(_is_plain_text(each.key) for each in node.fields):
                    self._records[node] = self._compile_record(node)
        return self._records[node]

    def _compile_record(self, node: m.Object) -> int:
        name = self._compiler.forms.classes[node].name
        attributes = self._compiler.forms.attributes[node]
        wires = [self._field_wire(each.field.type) for each in attributes]
        wires = [each if each and each.height < _TALLEST else None for each in wires]
        outer, self._program.owner = self._program.owner, name
        fields, lines = [f"lift_{name}"], [f"out = new({name})"]
        for attribute, wire in zip(attributes, wires, strict=True):
            parts = [
                *map(literal, (attribute.name, attribute.field.key)),
                wire.type if wire else "Any",
            ]
            if not attribute.field.required:
                # A value that is not yet checked may be null, so None cannot mark absence.
                parts.append(attribute.absent if wire else "UNSET")
            fields.append(f"({', '.join(parts)})")
            lines += self._lift_field(attribute, wire)
        lines += [f"out.{EXTRA} = {{}}"] * (not is_closed(node))
        self._program.owner = outer
        self._program.define(f"lift_{name}", [*lines, "return out"])
        body = bracketed("return record(", fields, ")", indent=4)
        self._program.add([f"def record_{name}() -> Any:", *indented(body)])
        return 1 + max((each.height for each in wires if each), default=0)

    def _lift_field(self, attribute: Attribute, wire: _Wire | None) -> list[str]:
        field, name = attribute.field, attribute.name
        kinds = shapes.kinds(field.type)
        if wire and (wire.lift == "{}" or (field.required and "null" not in kinds)):
            return [f"out.{name} = {wire.lift.format(f'value.{name}')}"]
        if wire:
            # None, UNSET and an empty list are all false, and need no lifting.
            steps = ["if item:", f"    item = {wire.lift.format('item')}"]
        else:
            may_nest = bool(kinds & {"object", "array"})
            steps = ["if item:", "    check_depth(item, free_depth)"] * may_nest
            steps += self._compiler.statements(field.type, "item", "read")
            if not field.required and attribute.absent == "None":
                steps = [
                    "if item is UNSET:",
                    "    item = None",
                    "else:",
                    *indented(steps),
                ]
            elif not field.required:
                steps = ["if item is not UNSET:", *indented(steps or ["pass"])]
        return [f"item = value.{name}", *steps, f"out.{name} = item"]


def _takes_tag(body: m.Object, key: str) -> bool:
    """Whether any literal of the key's type is right, with no condition on it."""
    return any(
        each.key == key and isinstance(shapes.resolve(each.type), m.Enum)
        for each in body.fields
    )


def _is_plain_text(value: m.Json) -> bool:
    """msgspec takes a key or a tag only if JSON needs no escape for it."""
    return (
        isinstance(value, str) and literal(value) == f'"{value}"' and '"' not in value
    )
