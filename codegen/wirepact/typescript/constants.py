"""Work out the values of exported constants, without running anything.

The checker gives `256 * 1024` only the type `number`, so this reads the syntax.
"""

import math
import operator
import re
from collections.abc import Callable, Iterable

from wirepact import model as m
from wirepact.model import Json
from wirepact.typescript.comments import notes_of
from wirepact.typescript.exports import Export
from wirepact.typescript.program import Program
from wirepact.typescript.protocol import TypeFlag
from wirepact.typescript.reach import require_well_formed
from wirepact.typescript.syntax import Kind, Node
from wirepact.typescript.unresolved import import_behind

_KEYWORDS = {Kind.TRUE: True, Kind.FALSE: False, Kind.NULL: None}
_WRAPPERS = (
    Kind.PARENTHESIZED,
    Kind.AS,
    Kind.SATISFIES,
    Kind.LITERAL_TYPE,
    Kind.PARENTHESIZED_TYPE,
)
_NAMES = (Kind.IDENTIFIER, Kind.PROPERTY_ACCESS, Kind.ELEMENT_ACCESS)
_MEMBERS = (Kind.PROPERTY_ASSIGNMENT, Kind.PROPERTY_SIGNATURE, Kind.SHORTHAND_PROPERTY)
_SIGNS = {"+": 1, "-": -1}
_LARGEST_EXACT = 2**53
_BUILT_IN = {
    "Number.MAX_SAFE_INTEGER": _LARGEST_EXACT - 1,
    "Number.MIN_SAFE_INTEGER": 1 - _LARGEST_EXACT,
}
_FLAGS_THAT_KEEP_THE_MEANING = "gud"


def _int32(number: float) -> int:
    return (int(number) + 2**31) % 2**32 - 2**31


_ARITHMETIC: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "%": math.fmod,
    "**": math.pow,
    "<<": lambda a, b: _int32(_int32(a) << (int(b) & 31)),
    ">>": lambda a, b: _int32(a) >> (int(b) & 31),
    "|": lambda a, b: _int32(a) | _int32(b),
    "&": lambda a, b: _int32(a) & _int32(b),
}


class _NotConstant(Exception):
    """Only running the code would give the value, or it is not JSON."""


def read_constants(
    program: Program, variables: Iterable[Export]
) -> dict[str, m.Constant]:
    evaluator = _Evaluator(program)
    constants = {}
    read = []
    for export in variables:
        declaration = export.declarations[0]
        try:
            value = evaluator.of_declaration(declaration)
        except _NotConstant:
            continue
        name = export.name.replace(".", "_")
        _, statement, *_ = declaration.ancestors()
        description = notes_of(statement).description
        constants[name] = m.Constant(name, value, declaration.at, description)
        read.append(declaration)
    require_well_formed(program, read)
    return constants


class _Evaluator:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._known: dict[Node, Json] = {}
        self._begun: set[Node] = set()

    def of_declaration(self, node: Node) -> Json:
        if node not in self._known:
            written = node.part("initializer") or node.part("type")
            if not written or node in self._begun:
                raise _NotConstant
            self._begun.add(node)
            self._known[node] = self._value(written)
        return self._known[node]

    def _value(self, node: Node) -> Json:
        kind = node.kind
        if kind in _KEYWORDS:
            return _KEYWORDS[kind]
        if kind in (Kind.STRING, Kind.PLAIN_TEMPLATE):
            return node.text
        if kind == Kind.NUMBER:
            return _number(float(node.text))
        if kind == Kind.REGULAR_EXPRESSION:
            source, _, flags = node.text[1:].rpartition("/")
            return _pattern(re.sub(r"\\(/)|(\\.)", r"\1\2", source), flags)
        parts = node.children()
        if kind in _WRAPPERS or (
            kind == Kind.TYPE_OPERATOR and node.source.startswith("readonly")
        ):
            return self._value(parts[0])
        match kind:
            case Kind.TYPE_ASSERTION:
                return self._value(parts[1])
            case Kind.PREFIX_UNARY if node.source[0] in _SIGNS:
                return self._combined(
                    _SIGNS[node.source[0]], "*", self._value(parts[0])
                )
            case Kind.BINARY if parts[1].source in _ARITHMETIC:
                return self._combined(
                    self._value(parts[0]), parts[1].source, self._value(parts[2])
                )
            case Kind.TEMPLATE:
                spans = (span.children() for span in parts[1:])
                return parts[0].text + "".join(
                    _as_text(self._value(hole)) + tail.text for hole, tail in spans
                )
            case Kind.ARRAY_LITERAL | Kind.TUPLE_TYPE:
                return [item for part in parts for item in self._items(part)]
            case Kind.OBJECT_LITERAL | Kind.TYPE_LITERAL:
                return {
                    key: value
                    for part in parts
                    for key, value in self._members(part).items()
                }
            case Kind.CALL if parts[0].source == "Object.freeze":
                return self._value(parts[-1])
            case Kind.NEW | Kind.CALL if parts[0].source == "RegExp" and parts[1:]:
                texts = [_as_text(self._value(each)) for each in parts[1:]]
                return _pattern(texts[0], "".join(texts[1:]))
            case Kind.TYPE_REFERENCE | Kind.TYPE_QUERY:
                return self._named(node)
        if kind in _NAMES:
            return self._named(node)
        raise _NotConstant

    def _named(self, node: Node) -> Json:
        if node.source in _BUILT_IN:
            return _BUILT_IN[node.source]
        program = self._program
        [type] = program.types_at([node])
        if type.flags & TypeFlag.LITERAL:
            return (
                _number(float(type.value))
                if type.flags & TypeFlag.NUMBER_LITERAL
                else type.value
            )
        if node.kind not in _NAMES:
            raise _NotConstant
        if type.is_error:
            # A global such as `process` is no constant, whether or not its types are there.
            if error := import_behind(program, node):
                raise error
            raise _NotConstant
        if symbol := program.value_symbol_at(node):
            for declaration in program.nodes(program.targets([symbol])[0].declarations):
                if declaration.is_const:
                    return self.of_declaration(declaration)
        if node.kind == Kind.PROPERTY_ACCESS:
            holder, name = self._value(node.children()[0]), node.children()[-1].source
            if isinstance(holder, dict) and name in holder:
                return holder[name]
            if isinstance(holder, str) and name == "source":
                return holder
        raise _NotConstant

    def _combined(self, left: Json, sign: str, right: Json) -> Json:
        if sign == "+" and str in (type(left), type(right)):
            return _as_text(left) + _as_text(right)
        if sign not in _ARITHMETIC or not {type(left), type(right)} <= {int, float}:
            raise _NotConstant
        try:
            return _number(float(_ARITHMETIC[sign](float(left), float(right))))
        except (ArithmeticError, ValueError):
            raise _NotConstant from None

    def _items(self, node: Node) -> list[Json]:
        if node.kind != Kind.SPREAD_ELEMENT:
            return [self._value(node)]
        if isinstance(items := self._value(node.children()[0]), list):
            return items
        raise _NotConstant

    def _members(self, node: Node) -> dict[str, Json]:
        if node.kind == Kind.SPREAD_ASSIGNMENT:
            if isinstance(members := self._value(node.children()[0]), dict):
                return members
        elif (
            node.kind in _MEMBERS
            and (name := node.part("name"))
            and not node.part("postfix")
        ):
            if node.kind == Kind.SHORTHAND_PROPERTY:
                return {name.text: self._value(name)}
            is_computed = name.kind == Kind.COMPUTED_NAME
            key = (
                _as_text(self._value(name.children()[0])) if is_computed else name.text
            )
            return {key: self.of_declaration(node)}
        raise _NotConstant


def _number(value: float) -> int | float:
    if not math.isfinite(value):
        raise _NotConstant
    return int(value) if value.is_integer() and abs(value) <= _LARGEST_EXACT else value


def _as_text(value: Json) -> str:
    """Only the values that Python and JavaScript print alike."""
    if type(value) not in (str, int):
        raise _NotConstant
    return str(value)


def _pattern(source: str, flags: str) -> str:
    """A flag that changes what matches stays, so that the value equals no schema's."""
    return f"/{source}/{flags}" if flags.strip(_FLAGS_THAT_KEEP_THE_MEANING) else source
