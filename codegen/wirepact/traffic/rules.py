"""All that a contract's `rules.py` imports: rules, watchers, hooks and messages."""

from collections import OrderedDict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from wirepact.findings import Severity
from wirepact.model import Json
from wirepact.traffic.log import Log
from wirepact.traffic.log import quoted as quoted

K = TypeVar("K")
V = TypeVar("V")
Hook = TypeVar("Hook", bound=Callable[..., None])


@dataclass(frozen=True)
class Rule:
    """One way to break the contract. `wirepact explain ID` shows the explanation."""

    id: str
    explanation: str


class Watcher:
    """Holds hooks and their state. Each input file gets a new one of every subclass."""

    constants: Mapping[str, Json]
    """The contract's constants by name. They are set after `__init__`."""
    _log: Log

    def report(
        self,
        rule: Rule,
        message: str,
        *path: str | int,
        line: int = 0,
        severity: Severity = "error",
    ) -> None:
        """Report `path` within what the hook was given, or else an earlier `line`."""
        self._log.add_for_rule(rule.id, message, path, line, severity)


@dataclass(slots=True, eq=False)
class Call:
    """A JSON-RPC request or notification."""

    line: int
    method: str
    params: Json
    valid: bool


@dataclass(slots=True)
class Result:
    """A JSON-RPC response that says its call succeeded."""

    call: Call
    value: Json
    valid: bool


@dataclass(slots=True)
class Refusal:
    """A JSON-RPC error response. `call` is None where it names no request."""

    call: Call | None
    error: Json
    valid: bool


@dataclass(slots=True, eq=False)
class Exchange:
    """An HTTP request and its answer. The events of its stream follow it."""

    line: int
    parameters: Mapping[str, str]  # Those of the route's path.
    headers: Mapping[str, str]  # The request's, with names in lower case.
    body: Json
    body_refused_at: tuple[str | int, ...] | None  # Where the codec refused the body.
    status: int
    answer: Json
    valid: bool


@dataclass(slots=True)
class Event:
    """A server-sent event. `id` and `name` are its own `id:` and `event:` lines."""

    line: int
    id: str | None
    name: str | None
    text: bytes
    data: Json
    exchange: Exchange | None  # None in a capture of the stream alone.
    valid: bool


class Recent(OrderedDict[K, V]):
    """A dict that forgets its oldest keys, so that memory stays flat."""

    def __init__(self, limit: int = 20_000) -> None:
        super().__init__()
        self.limit = limit

    def __setitem__(self, key: K, value: V) -> None:
        super().__setitem__(key, value)
        if len(self) > self.limit:
            self.popitem(last=False)


def on_value(*types: str) -> Callable[[Hook], Hook]:
    """Call the method with each value of these types, however deep in a valid message."""
    return _marker("value", types)


def on_call(*methods: str) -> Callable[[Hook], Hook]:
    """Call the method with each `Call` of these JSON-RPC methods."""
    return _marker("call", methods)


def on_result(*methods: str) -> Callable[[Hook], Hook]:
    """Call the method with each `Result` of these JSON-RPC methods."""
    return _marker("result", methods)


def on_refusal(*methods: str) -> Callable[[Hook], Hook]:
    """Call the method with each `Refusal` of these JSON-RPC methods."""
    return _marker("refusal", methods)


def on_exchange(*routes: str) -> Callable[[Hook], Hook]:
    """Call the method with each `Exchange` on these routes."""
    return _marker("exchange", routes)


def on_event(*types: str) -> Callable[[Hook], Hook]:
    """Call the method with each `Event` of the streams that carry these types."""
    return _marker("event", types)


def on_end() -> Callable[[Hook], Hook]:
    """Call the method, with no argument, at the end of each file."""
    return _marker("end", ())


def marks_of(member: Any) -> tuple[tuple[str, tuple[str, ...]], ...]:
    """The kind and the names of each hook decorator on a function."""
    return getattr(member, "wirepact_marks", ())


def contract_explanations(schema_folder: Path) -> dict[str, str]:
    """The text of each rule in the folder's `rules.py`, by id. This runs the file."""
    from wirepact.traffic.rulebook import load_rulebook

    return load_rulebook(schema_folder).explanations


def _marker(kind: str, names: tuple[str, ...]) -> Callable[[Hook], Hook]:
    if not all(isinstance(name, str) for name in names):
        raise TypeError(f"on_{kind} takes names: write @on_{kind}(...)")

    def mark(hook: Hook) -> Hook:
        vars(hook)["wirepact_marks"] = (*marks_of(hook), (kind, names))
        return hook

    return mark
