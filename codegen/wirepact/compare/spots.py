"""A place within a pair of named types, and the values that go wrong just there."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TypeAlias

from wirepact import model as m
from wirepact.compare.differences import Cause, Pair
from wirepact.compare.directions import Direction
from wirepact.compare.goals import ANY_ARRAY, ANY_OBJECT, ANYTHING, NOTHING
from wirepact.shapes import resolve

Sides: TypeAlias = tuple[m.Type, m.Type]
# The values at a place that show a fault in one direction. None: there can be none.
Focus: TypeAlias = Callable[[Direction], m.Type | None]
_Wrap: TypeAlias = Callable[[Direction, m.Type], m.Type]


def both(said: Iterable[str]) -> tuple[str, str]:
    ours, theirs = said
    return ours, theirs


def resolved(sides: Sides) -> Sides:
    return resolve(sides[0]), resolve(sides[1])


def is_nothing(node: m.Type) -> bool:
    return isinstance(resolve(node), m.Nothing)


def meeting(*types: m.Type) -> m.Type:
    if len(types) < 2:
        return types[0] if types else ANYTHING
    return m.Refined(types[0], types[1:])


def refused(sides: Sides) -> Focus:
    return lambda way: meeting(
        way.sent(sides[way.writer]), m.Not(way.accepted(sides[way.reader]))
    )


def any_values(keys: Iterable[str]) -> tuple[m.Field, ...]:
    return tuple(m.Field(key, ANYTHING, False) for key in keys)


@dataclass(frozen=True)
class Spot:
    pair: Pair
    path: str = ""
    arm: str = ""
    wraps: tuple[_Wrap, ...] = ()  # From this place outward.
    # For the innermost union on the way whose arms overlap: the values of the writer's
    # arm that no arm of the reader declares, and the number of wraps outside that arm.
    undeclared: tuple[Callable[[Direction], m.Type], int] | None = None

    def whole(self, way: Direction, part: m.Type) -> m.Type:
        """The values of the named type that have such a part at this place."""
        for wrap in self.wraps:
            part = wrap(way, part)
        return part

    def undeclared_with(self, way: Direction, part: m.Type) -> m.Type:
        """The undeclared values of that arm which have such a part at this place."""
        assert self.undeclared
        values, outside = self.undeclared
        inner = replace(self, wraps=self.wraps[:-outside])
        return meeting(inner.whole(way, part), values(way))

    def path_to(self, key: str) -> str:
        return f"{self.path}.{key}" if self.path else key

    def _inside(self, path: str, wrap: _Wrap) -> Spot:
        return replace(self, path=path, wraps=(wrap, *self.wraps))

    def field(self, key: str) -> Spot:
        return self._inside(
            self.path_to(key), lambda _, part: m.Object((m.Field(key, part, True),))
        )

    def other_key(self, declared: Iterable[str], rule: m.Extra) -> Spot:
        def wrap(_: Direction, part: m.Type) -> m.Type:
            never = m.Object(any_values(declared), (replace(rule, type=m.Not(part)),))
            return meeting(ANY_OBJECT, m.Not(never))

        return self._inside(self.path_to("*"), wrap)

    def item(self, index: int) -> Spot:
        return self._inside(
            f"{self.path}[{index}]",
            lambda _, part: m.Array(ANYTHING, (ANYTHING,) * index + (part,), index + 1),
        )

    def later_item(self, start: int) -> Spot:
        def wrap(_: Direction, part: m.Type) -> m.Type:
            return meeting(ANY_ARRAY, m.Not(m.Array(m.Not(part), (ANYTHING,) * start)))

        return self._inside(f"{self.path}[]", wrap)

    def within(self, arms: Sides, unions: Sides, label: str) -> Spot:
        """In one arm of each union. A value that another arm accepts is no fault."""

        def wrap(way: Direction, part: m.Type) -> m.Type:
            elsewhere = m.Not(way.accepted(unions[way.reader]))
            return meeting(way.sent(arms[way.writer]), part, elsewhere)

        return replace(self._inside(self.path, wrap), arm=label or self.arm)

    def where(self, tests: Sides, label: str) -> Spot:
        """In the branch of a condition that the reader's test chooses."""
        inner = self._inside(self.path, lambda way, p: meeting(tests[way.reader], p))
        return replace(inner, arm=label)

    def sent_only_by(self, side: int) -> Spot:
        return self._inside(
            self.path, lambda way, part: part if way.writer == side else NOTHING
        )

    def among_overlapping(self, undeclared: Callable[[Direction], m.Type]) -> Spot:
        return replace(self, undeclared=(undeclared, len(self.wraps)))


@dataclass(frozen=True)
class Step:
    """Two types that stand at one place, and are yet to be looked into."""

    sides: Sides
    spot: Spot
    spare: frozenset[str] = frozenset()  # Keys that something beside the two declares.


@dataclass(frozen=True)
class Suspect:
    """A place where the two sides are spelled differently, which may not matter."""

    spot: Spot
    cause: Cause
    at: tuple[m.Location, m.Location]
    texts: tuple[str, str]
    focus: Focus
    key: str | None = None  # The member of the spot's object that it concerns.
    is_evident: bool = False  # A difference even where every value fits.
    is_exact: bool = False  # The right side states so much that nothing is forgiven.


Leads: TypeAlias = Iterator[Suspect | Step]


def unsendable(spot: Spot, left: m.Location, node: m.Unsendable) -> Suspect:
    at, said = (left, node.at), ("", node.reason)
    return Suspect(spot, "unsendable", at, said, lambda way: None, is_evident=True)
