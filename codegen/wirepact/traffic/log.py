"""Turn what the checkers notice in one file into findings."""

import json
from collections.abc import Callable
from typing import Any, TypeAlias

from wirepact import model as m
from wirepact.findings import Finding, Severity
from wirepact.jsonfiles import Pointer

# A path as a linked list, `(parent, key)`, which costs little to extend. None is the root.
Trail: TypeAlias = tuple[Any, str | int] | None

_LONGEST_QUOTE = 80


class Log:
    def __init__(self, file: str, emit: Callable[[Finding], None]) -> None:
        self.file = file
        self.emit = emit
        self.line = 0
        """Where the message in hand stands."""
        self.line_within: Callable[[Pointer], int] | None = None
        """Finds a part's own line, where a value spans several."""
        self.detail = ""
        """Says which part of the line is meant, where it holds several messages."""
        self.subject: m.Definition | None = None
        self.trail: Trail = None
        """The type of the message that a hook is looking at, and the place within it."""

    def add(
        self,
        rule: str,
        message: str,
        *,
        type: m.Definition | None = None,
        path: Pointer = (),
        line: int = 0,
        severity: Severity = "error",
    ) -> None:
        """Report the message in hand, or else the one on `line`."""
        here = self.line_within(path) if self.line_within else self.line
        self.emit(
            Finding(
                rule=rule,
                message=message,
                severity=severity,
                type=type.name if type else "",
                path=_as_text(path),
                file=self.file,
                line=line or here,
                schema_file=type.at.file if type else "",
                schema_line=type.at.line if type else 0,
                detail="" if line else self.detail,
            )
        )

    def add_for_rule(
        self, rule: str, message: str, path: Pointer, line: int, severity: Severity
    ) -> None:
        trail = self.trail
        while trail:
            trail, key = trail
            path = (key, *path)
        subject = None if line else self.subject
        self.add(rule, message, type=subject, path=path, line=line, severity=severity)


def quoted(value: m.Json) -> str:
    """The value as JSON, cut to fit in a sentence."""
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}..."


def _as_text(path: Pointer) -> str:
    steps = (
        f".{key}" if isinstance(key, str) and key.isidentifier() else f"[{quoted(key)}]"
        for key in path
    )
    return "".join(steps).removeprefix(".")
