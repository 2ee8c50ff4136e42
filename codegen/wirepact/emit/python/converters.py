"""Compile each type to straight-line Python that checks a value as it converts it.

A reader goes from parsed JSON to the classes and a writer goes back. They differ
in few places, so one compiler writes both. Each method returns statements that
check a variable and leave the converted value in it.
"""

from __future__ import annotations

from collections import deque
from typing import Literal

from wirepact import model as m
from wirepact import shapes
from wirepact.emit.dispatch import Dispatch
from wirepact.emit.python import quick, scalars, wording
from wirepact.emit.python.forms import Forms, tuple_lengths
from wirepact.emit.python.objects import class_body, mapping_statements
from wirepact.emit.python.program import Program
from wirepact.emit.python.shortcuts import Shortcuts
from wirepact.emit.python.source import indented, literal, returning
from wirepact.emit.python.unions import union_statements

Direction = Literal["read", "write"]


def compile_converters(forms: Forms) -> Program:
    compiler = Compiler(forms)
    for definition in forms.contract.definitions.values():
        compiler.named(definition, "read")
        compiler.named(definition, "write")
    compiler.finish()
    shortcuts = Shortcuts(compiler)
    for name, definition in forms.contract.definitions.items():
        if entry := shortcuts.entry(definition):
            compiler.program.wires[name] = entry
    compiler.finish()
    return compiler.program


class Compiler:
    def __init__(self, forms: Forms) -> None:
        self.forms = forms
        self.program = Program()
        self.dispatch = Dispatch()
        roots = (each.type for each in forms.contract.definitions.values())
        self._memo = self.dispatch.needing_memo(roots)
        self._pending: deque[tuple[m.Definition, Direction]] = deque()
        self._names: dict[tuple[m.Definition | m.Type, Direction], str] = {}

    def named(self, definition: m.Definition, direction: Direction) -> str:
        if (definition, direction) not in self._names:
            self._names[definition, direction] = f"{direction}_{definition.name}"
            self._pending.append((definition, direction))
        return self._names[definition, direction]

    def finish(self) -> None:
        while self._pending:
            definition, direction = self._pending.popleft()
            self.program.owner = definition.name
            body = self._body(definition.type, direction)
            name = self._names[definition, direction]
            self.program.define(name, body, definition.type in self._memo)

    def function(self, node: m.Type, direction: Direction) -> str:
        """The name of a function that converts one value."""
        if quick.takes_all(node):
            return "unchanged" if direction == "read" else "copy_json"
        if isinstance(node, m.Nothing):
            return "nothing"
        if isinstance(node, m.Ref):
            return self.named(node.definition, direction)
        if (node, direction) not in self._names:
            body = self._body(node, direction)
            name = self.program.function(direction, body, node in self._memo)
            self._names[node, direction] = name
        return self._names[node, direction]

    def _body(self, node: m.Type, direction: Direction) -> list[str]:
        if isinstance(node, m.Object) and node.fields:
            return class_body(self, node, direction)
        if isinstance(node, m.Refined):
            return self._refined(node, direction)
        if isinstance(node, m.Union) and not quick.takes_all(node):
            return union_statements(self, node, "value", direction, returns=True)
        return returning(
            self.statements(node, "value", direction, nested=False), "value"
        )

    def statements(
        self, node: m.Type, value: str, direction: Direction, nested: bool = True
    ) -> list[str]:
        """`nested` is false only for the whole body of the node's own function."""
        target = shapes.resolve(node)
        if quick.takes_all(target):
            return [] if direction == "read" else [f"{value} = copy_json({value})"]
        if isinstance(target, scalars.Scalar):
            return scalars.statements(self.program, target, value, direction == "write")
        if not nested or node not in self._memo:
            match node:
                case m.Array():
                    return self._array(node, value, direction)
                case m.Object(fields=()):
                    return mapping_statements(self, node, value, direction)
                case m.Not() | m.Conditional() | m.MaxBytes() | m.Opaque():
                    return self.condition(node, value)
            if isinstance(target, m.Union) and self._is_small(target, node is target):
                return union_statements(self, target, value, direction, returns=False)
        return [f"{value} = {self.function(node, direction)}({value})"]

    def _is_small(self, union: m.Union, anonymous: bool) -> bool:
        """Whether a union is quicker in place than behind a call, and still short."""
        arms = [shapes.resolve(arm) for arm in self.dispatch.arms(union)]
        if len(arms) > 3 or self.dispatch.has_trials(union):
            return False
        others = [arm for arm in arms if not isinstance(arm, scalars.Scalar)]
        return len(others) <= anonymous and not any(
            isinstance(a, m.Union) for a in others
        )

    def _refined(self, node: m.Refined, direction: Direction) -> list[str]:
        checks = [
            line for each in node.conditions for line in self.condition(each, "value")
        ]
        base = self.function(node.base, direction)
        if direction == "write":
            return [f"value = {base}(value)", *checks, "return value"]
        return [f"result = {base}(value)", *checks, "return result"]

    def condition(self, node: m.Type, value: str) -> list[str]:
        """Statements that check JSON data, and leave it as it is."""
        match node:
            case m.MaxBytes():
                return [f"check_size({value}, {node.limit})"]
            case m.Opaque():
                schema = literal(node.schema)
                return [
                    f"{self.program.table('check', 'library_check(', [schema], ')')}({value})"
                ]
            case m.Not():
                words = self.program.text(wording.forbidden(node.type))
                return [
                    f"if {self._test(node.type, value)}:",
                    f"    raise wrong({words}, {value})",
                ]
            case m.Conditional():
                then, otherwise = (
                    self.condition(n, value) for n in (node.then, node.otherwise)
                )
                lines = [
                    f"if {self._test(node.test, value)}:",
                    *indented(then or ["pass"]),
                ]
                return [*lines, "else:", *indented(otherwise)] if otherwise else lines
        return (
            [] if quick.takes_all(node) else [f"{self.function(node, 'read')}({value})"]
        )

    def _test(self, node: m.Type, value: str) -> str:
        return (
            quick.test(node, value) or f"fits({self.function(node, 'read')}, {value})"
        )

    def _array(self, node: m.Array, value: str, direction: Direction) -> list[str]:
        reads = direction == "read"
        wrong_kind = (
            f"type({value}) is not list"
            if reads
            else f"not isinstance({value}, sequence)"
        )
        lines = [f"if {wrong_kind}:", f'    raise wrong("an array", {value})']
        lines += scalars.count_checks(
            self.program, value, node.min_items, node.max_items, "item"
        )
        checks = [f"check_unique({value})"] * node.unique + [
            f"check_contains({self.function(each.type, 'read')}, {value}, {each.minimum}, {each.maximum})"
            for each in node.contains
        ]
        converts = self._items(node, value, direction)
        return lines + (checks + converts if reads else converts + checks)

    def _items(self, node: m.Array, value: str, direction: Direction) -> list[str]:
        step = self.function(node.items, direction)
        if node.prefix:
            steps = [self.function(each, direction) for each in node.prefix]
            call = f"by_position({self.program.table('steps', '(', steps, ')')}, {step}, {value})"
            as_tuple = direction == "read" and tuple_lengths(node)
            return [f"{value} = tuple({call})" if as_tuple else f"{value} = {call}"]
        if step == "unchanged":
            return []
        slowly = f"{value} = each_item({step}, {value})"
        if not (
            doubt := scalars.doubt(
                shapes.resolve(node.items), "each", direction == "write"
            )
        ):
            return [slowly]
        copy = [f"{value} = list({value})"] * (direction == "write")
        return [
            *copy,
            f"for each in {value}:",
            f"    if {doubt}:",
            f"        {slowly}",
            "        break",
        ]
