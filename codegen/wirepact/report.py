"""Show findings as text, JSON or GitHub annotations."""

import argparse
import json
import linecache
import os
import re
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TextIO

from wirepact.errors import WirepactError
from wirepact.findings import Finding

_COLOURS = {"error": "1;31", "warning": "1;33", "info": "1;36", "dim": "2", "bold": "1"}
# Controls, lone surrogates and the marks that reorder text: data must not drive a terminal.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
)
_LONGEST_EXCERPT = 160


def add_format_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--format",
        choices=("text", "json", "github"),
        default="text",
        help="how to show findings (default: text)",
    )


class Report:
    """Writes each finding as it is added, so that a long run holds none of them."""

    def __init__(self, format: str, *, excerpts: bool = True) -> None:
        self.format = format
        self.excerpts = excerpts  # Showing a source line reads its whole file.
        self.errors = 0
        self.count = 0

    def add(self, finding: Finding) -> None:
        if self.format == "json":
            lead = ",\n" if self.count else '{"findings": [\n'
            sys.stdout.write(lead + json.dumps(as_json(finding)))
        elif self.format == "github":
            print(_as_annotation(finding))
        else:
            print(as_text(finding, _is_coloured(sys.stdout), self.excerpts), end="\n\n")
        self.count += 1
        self.errors += finding.severity == "error"

    def extend(self, findings: Iterable[Finding]) -> None:
        for finding in findings:
            self.add(finding)

    def finish(self, summary: str, more_json: Mapping[str, Any] | None = None) -> int:
        """Close the report, and give the exit status."""
        if self.format == "json":
            lead = "\n" if self.count else '{"findings": ['
            more = f", {json.dumps(more_json)[1:-1]}" if more_json else ""
            print(f"{lead}]{more}}}")
        elif summary:
            # A line that starts with `::` would be a workflow command.
            lines = (re.sub(r"^(\s*):(?=:)", r"\1: ", s) for s in summary.split("\n"))
            print(*map(printable, lines), sep="\n")
        return 1 if self.errors else 0


def show_error(error: WirepactError, format: str) -> None:
    finding = Finding(
        rule="cannot-run",
        message=error.cause,
        file=error.file,
        line=error.line,
        detail=error.remedy,
    )
    if format == "github":
        print(_as_annotation(finding))
    print(as_text(finding, _is_coloured(sys.stderr), excerpt=False), file=sys.stderr)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def short_path(file: str | Path) -> str:
    """Relative to the working folder, where the file is under it."""
    path = Path(os.path.normpath(file))
    if path.is_relative_to(Path.cwd()):
        path = path.relative_to(Path.cwd())
    return path.as_posix() if file else ""


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def as_json(finding: Finding) -> dict[str, Any]:
    entry: dict[str, Any] = {
        "rule": finding.rule,
        "severity": finding.severity,
        "message": finding.message,
        "type": finding.type,
        "path": finding.path,
        "file": short_path(finding.file),
        "line": finding.line,
    }
    if finding.schema_file:
        entry["schema_file"] = short_path(finding.schema_file)
        entry["schema_line"] = finding.schema_line
    if finding.witness:
        entry["witness"] = finding.witness[0]
    if finding.breaks:
        entry["breaks"] = finding.breaks
    if finding.detail:
        entry["detail"] = finding.detail
    return entry


def as_text(finding: Finding, coloured: bool = False, excerpt: bool = True) -> str:
    def paint(text: str, colour: str) -> str:
        text = printable(text)
        return f"\x1b[{_COLOURS[colour]}m{text}\x1b[0m" if coloured and text else text

    where = _where(finding.file, finding.line)
    head = [
        paint(where and f"{where}:", "bold"),
        paint(f"{finding.severity}[{finding.rule}]", finding.severity),
        paint(finding.place, "bold"),
        paint(f"(breaks {finding.breaks})" if finding.breaks else "", "dim"),
    ]
    lines = [" ".join(filter(None, head))]
    if excerpt and (source := linecache.getline(finding.file, finding.line).strip()):
        lines.append(paint(f"  {finding.line} | {source[:_LONGEST_EXCERPT]}", "dim"))
    return "\n".join(lines + [f"  {printable(line)}" for line in _body(finding)])


def _where(file: str, line: int) -> str:
    return f"{short_path(file)}:{line}" if line else short_path(file)


def _body(finding: Finding) -> list[str]:
    message = finding.message
    if finding.schema_file:
        where = _where(finding.schema_file, finding.schema_line)
        message = f"{message.removesuffix('.')} ({where})."
    lines = [message]
    for value in finding.witness:
        shown = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
        lines.append(f"{finding.witness_label}: {shown}")
    return lines + (finding.detail.split("\n") if finding.detail else [])


def _as_annotation(finding: Finding) -> str:
    def escaped(text: str, special: str) -> str:
        return re.sub(f"[{special}]", lambda found: f"%{ord(found[0]):02X}", text)

    properties = {
        "file": short_path(finding.file),
        "line": str(finding.line or ""),
        "title": f"{finding.rule} {finding.place}".strip(),
    }
    listed = ",".join(
        f"{key}={escaped(printable(value), '%:,')}"
        for key, value in properties.items()
        if value
    )
    level = "notice" if finding.severity == "info" else finding.severity
    body = "\n".join(map(printable, _body(finding)))
    return f"::{level} {listed}::" + escaped(body, "%\n")


def _is_coloured(stream: TextIO) -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    return bool(os.environ.get("FORCE_COLOR")) or stream.isatty()
