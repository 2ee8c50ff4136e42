"""What a comparison finds."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from wirepact import model as m

Mode: TypeAlias = Literal["exact", "declared", "mirror"]
Pair: TypeAlias = tuple[m.Definition, m.Definition]
Cause: TypeAlias = Literal[
    "field",  # One side declares it. The other's `text` is empty.
    "optionality",  # The texts are "required" and "optional".
    "nullability",  # The side that refuses null has an empty `text`.
    "type",  # The texts name the two types: "string", "array of number", "User".
    "literal",  # Each text lists the values that only its side has, and may be empty.
    "union-arm",  # One side has the arm. The other's `text` is empty.
    "constraint",  # Each text states its side's rule ("maxLength 4"), and may be empty.
    "extra-keys",  # The texts name the type of undeclared keys; empty where silent.
    "unchecked",  # The right side is `any`.
    "unsendable",  # The right side's `text` is the reason.
]


@dataclass(frozen=True)
class Gap:
    """One side sends values that the other refuses, or the contrary is not proved."""

    witness: tuple[m.Json, ...] = ()
    """A whole value of the named type, checked against both sides; none if unproven."""
    unproven: str = ""
    """Why there is no witness, as a clause: "the search ran out of steps"."""
    reaches: tuple[str, ...] = ()
    """The other paired types that it affects in this direction, by their left names.

    It is not worked out for a mirror.
    """


@dataclass(frozen=True)
class Place:
    """One side of a difference."""

    definition: m.Definition  # The paired type that `path` starts from.
    at: m.Location  # The field, arm or type; or what would hold it, if it is missing.
    text: str  # What this side says there: see `Cause`.
    gap: Gap | None  # What this side sends and the other refuses, for this cause.


@dataclass(frozen=True)
class Difference:
    """One cause, with its effect in each direction."""

    cause: Cause
    path: str  # `a.b[].c`; `[0]` is a tuple's item, and `*` an undeclared key.
    left: Place
    right: Place
    arm: str = ""  # The innermost union arm on the path, such as `kind: "text"`.

    @property
    def unproven(self) -> bool:
        """Whether the two sides may agree after all."""
        gaps = [side.gap for side in (self.left, self.right) if side.gap]
        return bool(gaps) and all(gap.unproven for gap in gaps)
