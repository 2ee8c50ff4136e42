"""The type model that both front ends produce and all else reads.

A type stands for a set of JSON values. Nodes compare and hash by identity, which
makes them cheap memo keys and keeps `True` apart from `1`. A `Ref` links straight to
its `Definition`, so the graph may have cycles. Every cycle passes through a `Ref`, and
through an array item or an object member.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, TypeAlias

Json: TypeAlias = Any


@dataclass(frozen=True)
class Location:
    """A line of a file. `file` is absolute; reports shorten it."""

    file: str
    line: int


NOWHERE = Location("", 0)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Node:
    at: Location = NOWHERE

    def __repr__(self) -> str:
        parts = (f"{key}={value!r}" for key, value in vars(self).items() if key != "at")
        return f"{type(self).__name__}({', '.join(parts)})"


@dataclass(frozen=True, eq=False, repr=False)
class Anything(Node):
    """Every value. `unchecked` marks TypeScript's `any`, as opposed to `unknown`."""

    unchecked: bool = False


class Nothing(Node):
    """No value. An optional field of this type must be absent."""


class Null(Node):
    """The value null."""


class Boolean(Node):
    """True or false."""


@dataclass(frozen=True, eq=False, repr=False)
class Enum(Node):
    """Exactly these values, of any kind, by JSON equality. Never empty."""

    values: tuple[Json, ...]


@dataclass(frozen=True, eq=False, repr=False)
class Number(Node):
    integer: bool = False
    minimum: float | None = None
    maximum: float | None = None
    exclusive_minimum: float | None = None
    exclusive_maximum: float | None = None
    multiple_of: tuple[float, ...] = ()


@dataclass(frozen=True, eq=False, repr=False)
class String(Node):
    """Lengths count code points. Each ECMAScript pattern must match somewhere."""

    min_length: int = 0
    max_length: int | None = None
    patterns: tuple[str, ...] = ()
    format: str | None = None  # An annotation: it refuses nothing.


@dataclass(frozen=True, eq=False)
class Contains:
    type: Type
    minimum: int = 1
    maximum: int | None = None


@dataclass(frozen=True, eq=False, repr=False)
class Array(Node):
    """`prefix` types the first items, as far as they are present; `items` the rest."""

    items: Type
    prefix: tuple[Type, ...] = ()
    min_items: int = 0
    max_items: int | None = None
    unique: bool = False
    contains: tuple[Contains, ...] = ()


@dataclass(frozen=True, eq=False)
class Notes:
    """What a schema says for people. None of it refuses a value."""

    description: str = ""
    examples: tuple[Json, ...] = ()
    default: tuple[Json, ...] = ()  # One value or none, since null can be a default.
    deprecated: bool = False


NO_NOTES = Notes()


@dataclass(frozen=True, eq=False, repr=False)
class Field(Node):
    """A declared key. `type` is all that constrains its value: no `Extra` applies."""

    key: str
    type: Type
    required: bool
    notes: Notes = NO_NOTES


@dataclass(frozen=True, eq=False, repr=False)
class Extra(Node):
    """Types the undeclared keys that match `pattern` (None: all) and none of `unless`."""

    type: Type
    pattern: str | None = None
    unless: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False, repr=False)
class Object(Node):
    """An undeclared key must satisfy each `Extra` that applies, and is free if none does.

    So no extras means open and silent about other keys, `Extra(Anything())` is an
    explicit `additionalProperties: true`, and `Extra(Nothing())` closes the object.
    """

    fields: tuple[Field, ...] = ()
    extras: tuple[Extra, ...] = ()
    keys: Type | None = None  # `propertyNames`: every key, declared or not, fits it.
    min_properties: int = 0
    max_properties: int | None = None
    # The named types whose fields were merged in. Only a hint for readable output.
    bases: tuple[Ref, ...] = ()


@dataclass(frozen=True, eq=False, repr=False)
class Union(Node):
    """At least one arm accepts the value, or exactly one where `exclusive`."""

    arms: tuple[Type, ...]
    exclusive: bool = False


@dataclass(frozen=True, eq=False, repr=False)
class Refined(Node):
    """The values of `base` that also fit every condition. `base` is the static type."""

    base: Type
    conditions: tuple[Type, ...]


@dataclass(frozen=True, eq=False, repr=False)
class Not(Node):
    """Every value that `type` refuses. Stands only within a condition."""

    type: Type


@dataclass(frozen=True, eq=False, repr=False)
class Conditional(Node):
    """`then` where `test` accepts the value, else `otherwise`. Only within a condition."""

    test: Type
    then: Type
    otherwise: Type


@dataclass(frozen=True, eq=False, repr=False)
class MaxBytes(Node):
    """At most `limit` bytes as compact UTF-8 JSON. Stands only within a condition."""

    limit: int


@dataclass(frozen=True, eq=False, repr=False)
class Opaque(Node):
    """A check that only a library validator can make. Stands only within a condition.

    `schema` is self-contained JSON Schema 2020-12 whose references all have the form
    `#/$defs/<name>`. It has no annotations, so equal schemas mean the same.
    """

    schema: Json
    # What it adds to the rest of its `Refined`, in other nodes, for the comparison.
    # Where those cannot say it, this stays the `Opaque` itself.
    restated: Definition


@dataclass(frozen=True, eq=False, repr=False)
class Ref(Node):
    definition: Definition


@dataclass(frozen=True, eq=False, repr=False)
class Unsendable(Node):
    """A TypeScript type with no JSON form. Only a mirror holds one."""

    reason: str  # A whole sentence, such as "A Date is not JSON: it is sent as text."


Type: TypeAlias = (
    Anything
    | Nothing
    | Null
    | Boolean
    | Enum
    | Number
    | String
    | Array
    | Object
    | Union
    | Refined
    | Not
    | Conditional
    | MaxBytes
    | Opaque
    | Ref
    | Unsendable
)


@dataclass(eq=False, repr=False)
class Definition:
    """A named type. A front end fills it in late, to close cycles; nothing else may."""

    name: str
    """An identifier in both languages, and unique among a contract's definitions."""
    type: Type = field(default_factory=Nothing)
    at: Location = NOWHERE
    notes: Notes = NO_NOTES
    inline: bool = False
    """An inner part that the front end named: no `$defs` entry, or not an export."""
    declared_name: str = ""
    """The author's spelling, where `name` had to differ (`user_id`, `None`)."""
    module: tuple[str, ...] = ()
    """Its file, as identifiers: `v1/tag.schema.json` gives `("v1", "tag")`."""
    pointer: tuple[str | int, ...] | None = None
    """Where in its document a subschema accepts just this type. `()` is the root."""
    merged: tuple[Definition, ...] = ()
    """The named types that were merged into some part of it, and so left no `Ref`."""

    def __repr__(self) -> str:
        return f"<{self.name}>"


@dataclass(frozen=True, eq=False)
class Constant:
    name: str
    value: Json
    at: Location = NOWHERE
    description: str = ""
    module: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Method:
    """A JSON-RPC method. The caller writes `params`, and the other role `result`."""

    name: str
    caller: str
    kind: Literal["request", "notification", "either"]
    params: Definition | None
    result: Definition | None  # None: there is none, or the caller ignores it.
    description: str = ""
    at: Location = NOWHERE


@dataclass(frozen=True, eq=False)
class Answer:
    """One status of a route, with a JSON `body`, a stream of `events`, or neither."""

    status: int
    description: str = ""
    body: Definition | None = None
    events: Definition | None = None


@dataclass(frozen=True, eq=False)
class Route:
    """An HTTP route. The client writes `body`, and the server the answers."""

    name: str
    method: str
    path: str
    body: Definition | None
    answers: tuple[Answer, ...]
    description: str = ""
    at: Location = NOWHERE


@dataclass(frozen=True, eq=False)
class Operations:
    """What a contract's `operations.json` states."""

    server: str = "server"  # The names of the two roles.
    client: str = "client"
    methods: tuple[Method, ...] = ()
    routes: tuple[Route, ...] = ()
    # Who writes each type that no method or route carries.
    writers: Mapping[Definition, tuple[str, ...]] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Document:
    """A schema file as its author wrote it."""

    path: Path
    relative_path: str  # Its place under the contract's folder, with forward slashes.
    uri: str  # The base of its references: its `$id`, else its file URI.
    contents: Json


@dataclass(frozen=True, eq=False)
class Contract:
    name: str
    definitions: Mapping[str, Definition]
    """The types that get bindings, by name, in file order. Inline ones are among them.

    A `Ref` may also reach an inline definition that is not listed: in a schema, one
    that only conditions use; in a mirror, one that is not exported.
    """
    constants: Mapping[str, Constant] = field(default_factory=dict)
    operations: Operations = field(default_factory=Operations)
    documents: tuple[Document, ...] = ()
    warnings: tuple[tuple[Location, str], ...] = ()
    is_one_file: bool = False  # It was given as one schema file: the first document.
