"""One change between two editions of a contract, and whom it breaks."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from wirepact import model as m

Breaks: TypeAlias = Literal["new-reader", "old-reader", "source"]
Role: TypeAlias = Literal["server", "client"]


@dataclass(frozen=True)
class Effect:
    """A break in one direction, before the rollout order has its say."""

    breaks: Breaks
    writers: frozenset[Role] = frozenset()  # Empty where the contract does not say.
    witness: tuple[m.Json, ...] = ()
    unproven: str = ""
    reaches: tuple[str, ...] = ()  # The other named types that break in this way.
    needs_undeclared_keys: bool = False  # So no writer is taken to cause it.


@dataclass(frozen=True, kw_only=True)
class Change:
    """With no effects it is compatible, and only the release notes show it."""

    rule: str = ""
    subject: str  # A type, a constant, a method or a route.
    path: str = ""
    message: str
    effects: tuple[Effect, ...] = ()
    at: m.Location = m.NOWHERE  # In the new edition, where that still has the place.
    was_at: m.Location = m.NOWHERE
    is_documentation: bool = False


SOURCE = (Effect("source"),)
