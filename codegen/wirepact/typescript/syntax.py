"""The compiler's syntax tree of a file, read from its binary form.

The `typescript` package documents the layout in `dist/api/node/`.
"""

from __future__ import annotations

import re
import struct
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from wirepact.errors import WirepactError
from wirepact.model import Location


class Kind:
    NUMBER = 8
    STRING = 10
    REGULAR_EXPRESSION = 13
    PLAIN_TEMPLATE = 14
    IDENTIFIER = 79
    FALSE = 96
    NULL = 105
    TRUE = 111
    QUALIFIED_NAME = 167
    COMPUTED_NAME = 168
    TYPE_PARAMETER = 169
    DECORATOR = 171
    PROPERTY_SIGNATURE = 172
    PROPERTY_DECLARATION = 173
    METHOD_SIGNATURE = 174
    METHOD = 175
    GETTER = 178
    SETTER = 179
    INDEX_SIGNATURE = 182
    TYPE_REFERENCE = 184
    FUNCTION_TYPE = 185
    CONSTRUCTOR_TYPE = 186
    TYPE_QUERY = 187
    TYPE_LITERAL = 188
    ARRAY_TYPE = 189
    TUPLE_TYPE = 190
    OPTIONAL_TYPE = 191
    REST_TYPE = 192
    UNION_TYPE = 193
    PARENTHESIZED_TYPE = 197
    TYPE_OPERATOR = 199
    INDEXED_ACCESS = 200
    LITERAL_TYPE = 202
    NAMED_TUPLE_MEMBER = 203
    IMPORT_TYPE = 206
    ARRAY_LITERAL = 210
    OBJECT_LITERAL = 211
    PROPERTY_ACCESS = 212
    ELEMENT_ACCESS = 213
    CALL = 214
    NEW = 215
    TYPE_ASSERTION = 217
    PARENTHESIZED = 218
    FUNCTION_EXPRESSION = 219
    ARROW_FUNCTION = 220
    PREFIX_UNARY = 225
    BINARY = 227
    TEMPLATE = 229
    SPREAD_ELEMENT = 231
    CLASS_EXPRESSION = 232
    BASE_CLASS = 234
    AS = 235
    SATISFIES = 239
    VARIABLE = 261
    CLASS = 264
    INTERFACE = 265
    TYPE_ALIAS = 266
    ENUM = 267
    NAMESPACE = 268
    IMPORT = 273
    EXPORT = 279
    HERITAGE_CLAUSE = 299
    PROPERTY_ASSIGNMENT = 303
    SHORTHAND_PROPERTY = 304
    SPREAD_ASSIGNMENT = 305
    ENUM_MEMBER = 306
    SOURCE_FILE = 307
    DOC_COMMENT = 315
    LIST = 0xFFFFFFFF


# The keywords from `any` to `void` that are types, then the compound type nodes.
TYPE_KINDS = frozenset(
    {
        115,
        132,
        135,
        145,
        149,
        150,
        153,
        154,
        156,
        158,
        162,
        *range(184, 191),
        *range(193, 203),
        204,
        206,
    }
)

_MEMBER = ("modifiers", "name", "postfix", "type", "initializer")
_CLASS = ("modifiers", "name", "parameters", "heritage", "members")
# The parts that a kind of node may have, in the order of the bits that say which it has.
_PARTS: dict[int, tuple[str, ...]] = {
    Kind.TYPE_PARAMETER: ("modifiers", "name", "constraint", "expression", "default"),
    Kind.PROPERTY_SIGNATURE: _MEMBER,
    Kind.PROPERTY_DECLARATION: _MEMBER,
    Kind.PROPERTY_ASSIGNMENT: _MEMBER,
    Kind.SHORTHAND_PROPERTY: ("modifiers", "name"),
    Kind.INDEX_SIGNATURE: ("modifiers", "keys", "type"),
    Kind.TYPE_REFERENCE: ("name", "arguments"),
    Kind.TYPE_QUERY: ("name", "arguments"),
    Kind.BASE_CLASS: ("name", "arguments"),
    Kind.IMPORT_TYPE: ("module", "attributes", "name", "arguments"),
    Kind.VARIABLE: ("name", "exclamation", "type", "initializer"),
    Kind.CLASS: _CLASS,
    Kind.INTERFACE: _CLASS,
    Kind.TYPE_ALIAS: ("modifiers", "name", "parameters", "type"),
    Kind.ENUM: ("modifiers", "name", "members"),
    Kind.NAMESPACE: ("modifiers", "name", "attributes", "body"),
    Kind.ENUM_MEMBER: ("name", "initializer"),
    Kind.IMPORT: ("modifiers", "clause", "module"),
    Kind.EXPORT: ("modifiers", "clause", "module"),
}

_HEADER = struct.Struct("<24x5IQ")
_RECORD = struct.Struct("<IiiIIII")
_INDEX_MASK = 0x00FFFFFF
_CONST_FLAG = 2
_TRIVIA = re.compile(r"(?:[\s\ufeff]+|//[^\r\n]*|/\*.*?\*/)*+", re.DOTALL)
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


def _as_pair(found: re.Match[str]) -> str:
    high, low = divmod(ord(found[0]) - 0x10000, 0x400)
    return chr(0xD800 + high) + chr(0xDC00 + low)


def join_surrogates(text: str) -> str:
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")


class SourceFile:
    def __init__(self, data: bytes) -> None:
        self._data = data
        self._offsets, self._strings, self._extended, _, self._records, self.id = (
            _HEADER.unpack_from(data)
        )
        self._nodes: dict[int, Node] = {}
        self.root = self.node(1)
        self.name = self.literal(self.root.data, 1)
        # The compiler's positions count UTF-16 units.
        self.units = _ASTRAL.sub(_as_pair, self.literal(self.root.data))

    def node(self, index: int) -> Node:
        if not (node := self._nodes.get(index)):
            offset = self._records + index * _RECORD.size
            record = _RECORD.unpack_from(self._data, offset)
            node = self._nodes[index] = Node(self, index, *record)
        return node

    def string(self, index: int) -> str:
        start, end = struct.unpack_from("<2I", self._data, self._offsets + index * 4)
        raw = self._data[self._strings + start : self._strings + end]
        try:
            return raw.decode("utf-8", "surrogatepass")
        except UnicodeDecodeError:
            raise WirepactError(
                "The file is not UTF-8.", remedy="Save it as UTF-8.", file=self.name
            ) from None

    def literal(self, data: int, slot: int = 0) -> str:
        offset = self._extended + (data & _INDEX_MASK) + slot * 4
        return self.string(struct.unpack_from("<I", self._data, offset)[0])

    def token_at(self, position: int) -> int:
        """Where the next token starts, past blanks and comments."""
        found = _TRIVIA.match(self.units, position)
        return found.end() if found else position

    def location(self, position: int) -> Location:
        return Location(self.name, bisect_right(self._line_ends, position) + 1)

    @cached_property
    def _line_ends(self) -> list[int]:
        return [found.end() for found in re.finditer(r"\r\n?|\n", self.units)]


@dataclass(eq=False, slots=True)
class Node:
    file: SourceFile
    index: int
    kind: int
    pos: int  # Before its leading blanks and comments.
    end: int
    next: int
    parent: int
    data: int
    flags: int
    _below: list[Node] | None = None
    _at: Location | None = None

    @property
    def handle(self) -> str:
        """How a request names this node."""
        return f"{self.index}.#{self.file.id}"

    @property
    def at(self) -> Location:
        if not self._at:
            self._at = self.file.location(self.file.token_at(self.pos))
        return self._at

    @property
    def source(self) -> str:
        return join_surrogates(self.file.units[self.file.token_at(self.pos) : self.end])

    @property
    def trivia(self) -> str:
        return join_surrogates(self.file.units[self.pos : self.file.token_at(self.pos)])

    @property
    def text(self) -> str:
        """The value of an identifier or a literal, with its escapes resolved."""
        if self.kind == Kind.IDENTIFIER:
            return self.file.string(self.data & _INDEX_MASK)
        return join_surrogates(self.file.literal(self.data))

    @property
    def is_const(self) -> bool:
        """Whether this is a variable that `const` declares."""
        if self.kind != Kind.VARIABLE:
            return False
        return bool(next(self.ancestors()).flags & _CONST_FLAG)

    def ancestors(self) -> Iterator[Node]:
        node = self
        while node.parent:
            node = self.file.node(node.parent)
            if node.kind != Kind.LIST:
                yield node

    def children(self) -> list[Node]:
        """The nodes directly below, with lists flattened."""
        found: list[Node] = []
        for slot in self._slots():
            if slot.kind == Kind.LIST:
                found += slot._slots()
            elif slot.kind != Kind.DOC_COMMENT:
                found.append(slot)
        return found

    def part(self, name: str) -> Node | None:
        parts = _PARTS.get(self.kind, ())
        if name not in parts or not self.data & (bit := 1 << parts.index(name)):
            return None
        return self._slots()[(self.data & (bit - 1)).bit_count()]

    def listed(self, name: str) -> list[Node]:
        """The nodes of a part that is a list."""
        part = self.part(name)
        return part._slots() if part else []

    def _slots(self) -> list[Node]:
        if self._below is None:
            # Nodes stand in preorder, and the last of a file is its end-of-file token.
            first = self.file.node(self.index + 1)
            self._below = found = [first] if first.parent == self.index else []
            while found and (index := found[-1].next):
                found.append(self.file.node(index))
        return self._below


def error_at(node: Node, cause: str, remedy: str) -> WirepactError:
    return WirepactError(cause, remedy=remedy, file=node.at.file, line=node.at.line)
