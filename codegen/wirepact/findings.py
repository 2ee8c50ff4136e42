"""What a check reports."""

from dataclasses import dataclass
from typing import Any, Literal

Severity = Literal["error", "warning", "info"]


@dataclass(frozen=True, kw_only=True)
class Finding:
    rule: str
    message: str
    severity: Severity = "error"
    type: str = ""
    path: str = ""  # Within `type`, such as `summary.elapsedMs` or `tools[].name`.
    file: str = ""
    line: int = 0
    schema_file: str = ""
    schema_line: int = 0
    witness: tuple[Any, ...] = ()  # One value or none, since null can be a witness.
    witness_label: str = "Witness"  # Leads the witness in text: "The mirror allows".
    breaks: Literal["new-reader", "old-reader", "source"] | None = None
    detail: str = ""  # Further lines, such as a diff.

    @property
    def place(self) -> str:
        return place_of(self.type, self.path)


def place_of(type: str, path: str) -> str:
    """`Type.path`, as a report shows it and a waiver names it."""
    dot = "." if type and path[:1] not in ("", "[") else ""
    return f"{type}{dot}{path}"
