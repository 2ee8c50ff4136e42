"""The replies and the flags of the compiler's API, as far as wirepact reads them.

The `typescript` package documents them in `dist/api/proto.generated.d.ts` and `enums/`.
Flags are plain integers, since `enum.IntFlag` is slow to combine.
"""

from typing import Any

import msgspec


class TypeFlag:
    ANY = 1 << 0
    UNKNOWN = 1 << 1
    UNDEFINED = 1 << 2 | 1 << 4  # With `void`.
    NULL = 1 << 3
    STRING = 1 << 5 | 1 << 23  # With `Uppercase<string>` and its like.
    NUMBER = 1 << 6 | 1 << 16  # With an enum of computed values.
    BIGINT = 1 << 7 | 1 << 12
    SYMBOL = 1 << 9 | 1 << 14
    STRING_LITERAL = 1 << 10
    NUMBER_LITERAL = 1 << 11
    BOOLEAN_LITERAL = 1 << 13
    NON_PRIMITIVE = 1 << 17
    NEVER = 1 << 18
    OBJECT = 1 << 20
    TEMPLATE = 1 << 22
    UNION = 1 << 27
    INTERSECTION = 1 << 28
    LITERAL = STRING_LITERAL | NUMBER_LITERAL | BOOLEAN_LITERAL
    PRIMITIVE = STRING | NUMBER | BIGINT | SYMBOL | LITERAL | TEMPLATE


class ElementFlag:
    REQUIRED = 1
    OPTIONAL = 2


class SymbolFlag:
    VARIABLE = 1 << 0 | 1 << 1
    CLASS = 1 << 5
    INTERFACE = 1 << 6
    ENUM = 1 << 7 | 1 << 8
    MODULE = 1 << 9 | 1 << 10
    METHOD = 1 << 13
    TYPE_ALIAS = 1 << 19
    ALIAS = 1 << 21
    OPTIONAL = 1 << 24
    TYPE = INTERFACE | ENUM | TYPE_ALIAS


class Reply(msgspec.Struct, rename="camel", gc=False):
    """Keys that a subclass does not name are skipped."""


class Symbol(Reply):
    reference: msgspec.Raw
    name: str
    flags: int
    declarations: tuple[str, ...] = ()

    @property
    def spelling(self) -> str:
        """The name less the underscore that the compiler puts before a leading `__`."""
        return self.name[1:] if self.name.startswith("___") else self.name


class Type(Reply):
    id: int
    flags: int
    value: Any = None
    target: int = 0
    regular_type: int = 0
    intrinsic_name: str = ""
    is_tuple_type: bool = False
    element_flags: tuple[int, ...] = ()
    texts: tuple[str, ...] = ()

    @property
    def is_error(self) -> bool:
        """Whether this is the `any` that stands for what the compiler could not resolve."""
        return bool(self.flags & TypeFlag.ANY) and self.intrinsic_name != "any"


class IndexInfo(Reply):
    key_type: Type
    value_type: Type
    declaration: str = ""


class Position(Reply):
    line: int = -1  # From 0.


class Diagnostic(Reply):
    pos: int
    code: int
    text: str
    file_name: str = ""
    start_position: Position = msgspec.field(default_factory=Position)


class EncodedFile(Reply):
    data: bytes


class ProjectReference(Reply):
    path: str


class ConfigText(Reply):
    error: Diagnostic | None = None


class ParsedConfig(Reply):
    options: dict[str, Any] = {}
    file_names: list[str] = []
    project_references: list[ProjectReference] = []
    errors: list[Diagnostic] = []


class Project(Reply):
    handle: int


class Snapshot(Reply):
    snapshot: int
    projects: list[Project]
