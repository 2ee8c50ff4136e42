"""Lay the classes, aliases and constants out in modules that follow the schema's files."""

import ast
import json
from collections import defaultdict
from collections.abc import Callable, Iterable
from graphlib import CycleError, TopologicalSorter

from wirepact import model as m
from wirepact import shapes
from wirepact.emit.python import source
from wirepact.emit.python.annotations import EMPTY_TUPLE, Declarations
from wirepact.emit.python.forms import EXTRA, Forms

_LIBRARY_NAMES = {
    "dataclasses": ("dataclass", "field"),
    "typing": ("Any", "Final", "Literal", "Never", "TypeAlias"),
}


def homes(contract: m.Contract) -> dict[str, str]:
    """The module of each type and constant, by its name.

    Files that refer to each other share a module, since Python runs an alias as it
    imports it.
    """
    named: dict[str, m.Constant | m.Definition] = {
        **contract.constants,
        **contract.definitions,
    }
    home = {name: "_".join(each.module) or "types" for name, each in named.items()}
    uses = {name: _names_in(each.type) for name, each in contract.definitions.items()}
    while True:
        edges: dict[str, dict[str, None]] = defaultdict(dict)
        for name, used in uses.items():
            edges[home[name]] |= {home[n]: None for n in used if home[n] != home[name]}
        try:
            TopologicalSorter(edges).prepare()
            return home
        except CycleError as error:
            cycle = set(error.args[1])
            home = {
                k: min(cycle) if each in cycle else each for k, each in home.items()
            }


def _names_in(node: m.Type, nested: bool = True) -> list[str]:
    def below(each: m.Type) -> Iterable[m.Type]:
        stops = m.Ref if nested else (m.Ref, m.Array, m.Object)
        return () if isinstance(each, stops) else shapes.shape_children(each)

    reached = shapes.walk([node], below)
    return [each.definition.name for each in reached if isinstance(each, m.Ref)]


def type_modules(
    forms: Forms, declared: Declarations, home: dict[str, str]
) -> dict[str, str]:
    contract = forms.contract
    modules = {name: _Module(name, forms, declared, home) for name in home.values()}
    for name, constant in contract.constants.items():
        modules[home[name]].add_constant(constant)
    for name, definition in contract.definitions.items():
        modules[home[name]].add(definition)
    return {f"{name}.py": each.text() for name, each in modules.items()}


class _Module:
    def __init__(
        self, name: str, forms: Forms, declared: Declarations, home: dict[str, str]
    ) -> None:
        self.name = name
        self.forms = forms
        self.declared = declared
        self.home = home
        self.blocks: list[list[str]] = []
        self.defined: set[str] = set()
        self.used: set[str] = set()

    def _is_bound(self, name: str) -> bool:
        return name in self.defined or self.home.get(name) != self.name

    def add_constant(self, constant: m.Constant) -> None:
        # A bare `Final` gives a scalar its literal type.
        is_scalar = not isinstance(constant.value, dict | list)
        self.used.update(["Final"] if is_scalar else ["Final", "Any"])
        annotation = "Final" if is_scalar else "Final[Any]"
        line = f"{constant.name}: {annotation} = {source.literal(constant.value)}"
        self.blocks.append([line, *source.docstring(constant.description)])

    def add(self, definition: m.Definition) -> None:
        if self._is_bound(definition.name):
            return
        if definition in self.declared.classes:
            block = self._class(definition, self.declared.classes[definition])
        else:
            for name in _names_in(definition.type, nested=False):
                self.add(self.forms.contract.definitions[name])
            self.used.add("TypeAlias")
            value = self._spell(self.declared.aliases[definition], self._is_bound)
            block = _alias(f"{definition.name}: TypeAlias = ", value)
            block += source.docstring(_documentation(definition.notes))
        self.blocks.append(block)
        self.defined.add(definition.name)

    def _class(
        self, definition: m.Definition, statements: dict[str, ast.AnnAssign]
    ) -> list[str]:
        body = shapes.static(definition.type)
        assert isinstance(body, m.Object)
        groups = [source.docstring(_documentation(definition.notes), "    ")]
        for attribute in self.forms.attributes[body]:
            field = attribute.field
            line = self._field(attribute.name, statements[attribute.name])
            if not field.required and attribute.absent == "UNSET":
                self.used.add("UNSET")
                line += " = UNSET"
            text = _documentation(field.notes)
            if attribute.name != field.key and not field.key.isalnum():
                text = f"{text}\n\nOn the wire: {json.dumps(field.key)}."
            groups.append([line, *source.docstring(text, "    ")])
        if EXTRA in statements:
            line = self._field(EXTRA, statements[EXTRA])
            groups.append(
                [line, '    """The keys that the schema does not declare."""']
            )
        self.used.add("dataclass")
        lines = ["@dataclass(slots=True, kw_only=True)", f"class {definition.name}:"]
        # A blank line sets off each documented part.
        for index, group in enumerate(groups := [each for each in groups if each]):
            if index and (len(group) > 1 or groups[index - 1][-1].endswith('"""')):
                lines.append("")
            lines += group
        return lines if groups else [*lines, "    pass"]

    def _field(self, name: str, statement: ast.AnnAssign) -> str:
        line = f"    {name}: {' | '.join(self._spell(statement.annotation))}"
        return (
            f"{line} = {self._spell(statement.value)[0]}" if statement.value else line
        )

    def _spell(
        self, node: ast.expr, is_bound: Callable[[str], bool] = bool
    ) -> list[str]:
        """The arms of an expression, with names that are not bound yet in quotes."""
        arms: list[str] = []
        while isinstance(node, ast.BinOp):
            arms[:0] = self._spell(node.right, is_bound)
            node = node.left
        match node:
            case ast.Name(id=name) if name == EMPTY_TUPLE:
                text = "tuple[()]"
            case ast.Name(id=text):
                self.used.add(text)
            case ast.Subscript(value=ast.Name(id=generic), slice=inner):
                self.used.add(generic)
                parts = inner.elts if isinstance(inner, ast.Tuple) else [inner]
                text = f"{generic}[{', '.join(self._argument(p, is_bound) for p in parts)}]"
            case ast.Call():
                self.used.add("field")
                text = ast.unparse(node)
            case _:
                text = source.literal(ast.literal_eval(node))
        return [text, *arms]

    def _argument(self, node: ast.expr, is_bound: Callable[[str], bool]) -> str:
        text = " | ".join(self._spell(node))
        used = (each.id for each in ast.walk(node) if isinstance(each, ast.Name))
        return (
            text
            if is_bound is bool or all(map(is_bound, used))
            else source.literal(text)
        )

    def text(self) -> str:
        library = [
            line
            for module, offered in _LIBRARY_NAMES.items()
            for line in source.import_from(module, self.used.intersection(offered))
        ]
        wanted = defaultdict(list, _unset=list(self.used & {"UNSET", "Unset"}))
        for name in self.used:
            if self.home.get(name, self.name) != self.name:
                wanted[self.home[name]].append(name)
        local = [
            line
            for module in sorted(wanted)
            for line in source.import_from(f".{module}", wanted[module])
        ]
        head = [["from __future__ import annotations"], library, local]
        return source.module(head, self.blocks)


def _alias(lead: str, arms: list[str]) -> list[str]:
    line = lead + " | ".join(arms)
    if len(arms) < 50:
        return [line]
    # Type checkers and compilers recurse along a chain of `|`, so a long one is nested.
    groups = [f"({' | '.join(arms[at : at + 40])})" for at in range(0, len(arms), 40)]
    return [lead + " | ".join(groups)]


def _documentation(notes: m.Notes) -> str:
    parts = [notes.description, "Deprecated." if notes.deprecated else ""]
    for value in notes.default:
        if value is not None:
            parts.append(
                f"The schema's default is {json.dumps(value)}; it is never filled in."
            )
    return "\n\n".join(filter(None, parts))
