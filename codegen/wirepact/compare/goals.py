"""The question that the search answers, and its three answers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Protocol, TypeAlias

from wirepact import model as m

# No witness holds a longer string or array.
MAX_WITNESS_LENGTH = 1 << 22

ANYTHING = m.Anything()
NOTHING = m.Nothing()
ANY_ARRAY = m.Array(ANYTHING)
ANY_OBJECT = m.Object()
ANY_STRING = m.String()
SCALARS: tuple[m.Type, ...] = (m.Number(), ANY_STRING, m.Boolean(), m.Null())


@dataclass(frozen=True)
class Goal:
    """A value that fits all of some types, and none of some others."""

    fits: tuple[m.Type, ...] = ()
    avoids: tuple[m.Type, ...] = ()

    def __and__(self, other: Goal) -> Goal:
        return Goal(self.fits + other.fits, self.avoids + other.avoids)

    def fitting(self, *types: m.Type) -> Goal:
        return Goal(self.fits + types, self.avoids)

    def avoiding(self, *types: m.Type) -> Goal:
        return Goal(self.fits, self.avoids + types)


@dataclass(frozen=True)
class Found:
    value: m.Json


@dataclass(frozen=True)
class Unproven:
    reason: str


Outcome: TypeAlias = Found | Unproven | None  # None: it is proved that there is none.

TOO_LONG = Unproven(f"a witness would be longer than {MAX_WITNESS_LENGTH:,}")


class Finder(Protocol):
    """What the solver of one JSON kind asks of the search."""

    def find(self, goal: Goal) -> Outcome: ...

    def find_each(self, goal: Goal) -> Iterator[Found | Unproven]: ...

    def literal(self, value: m.Json) -> m.Type: ...

    def spend(self, steps: int = 1) -> None: ...


def first_found(outcomes: Iterable[Outcome]) -> Outcome:
    """The answer for a choice: it is empty only if every branch is."""
    doubt = None
    for outcome in outcomes:
        if isinstance(outcome, Found):
            return outcome
        doubt = doubt or outcome
    return doubt


def least(limits: Iterable[int | None]) -> int | None:
    """The tightest of some upper limits, where None is no limit."""
    return min((limit for limit in limits if limit is not None), default=None)


def within(count: int, minimum: int, maximum: int | None) -> bool:
    return minimum <= count and (maximum is None or count <= maximum)
