"""Tell how a capture is laid out, and take the JSON values out of it."""

import json
from collections.abc import Callable, Iterator
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Literal, TypeAlias

from wirepact import model as m
from wirepact.errors import WirepactError
from wirepact.jsonfiles import JsonFile, Pointer, member_lines
from wirepact.traffic.lines import Lines, report_too_long
from wirepact.traffic.payloads import Codecs, Payloads
from wirepact.traffic.sse import FIELDS

Layout: TypeAlias = Literal["document", "lines", "events"]
# Each value with its size in bytes. The log points at it until the next is taken.
Values: TypeAlias = Iterator[tuple[m.Json, int]]

# Odd, so that a valid document cannot have most of the later lines whole on their own.
_LINES_TO_SNIFF = 21


def sniff(lines: Lines, codecs: Codecs) -> tuple[Layout, Lines]:
    """The layout, by the first lines, and the lines again from the first that counts."""
    head: list[tuple[int, bytes]] = []
    whole = fields = filled = 0
    for number, line in lines:
        if line.isspace():
            if head and not head[-1][1].isspace():
                head.append((number, line))
            continue
        head.append((number, line))
        filled += 1
        whole += _is_json(line, codecs)
        fields += line.removesuffix(b"\n").partition(b":")[0] in FIELDS
        if filled in (whole + fields, _LINES_TO_SNIFF):
            break
    layout: Layout = "events" if fields > whole else "lines"
    if 2 * max(whole, fields) < filled and _may_span([line for _, line in head]):
        layout = "document"
    return layout, chain(head, lines)


def line_values(lines: Lines, payloads: Payloads) -> Values:
    codecs, log = payloads.codecs, payloads.log
    parse = codecs.parse
    for log.line, line in lines:
        if not line.isspace():
            try:
                value = parse(line)
            except codecs.error as error:
                payloads.report_unreadable(error, "The line", log.line)
            else:
                yield value, len(line)


def document_value(lines: Lines, payloads: Payloads) -> Values:
    """The one value of a file, however many lines it spans."""
    codecs, log = payloads.codecs, payloads.log
    text, first, last = bytearray(), 0, 0
    for number, line in lines:
        if not line.isspace():
            first = first or number
            # Blank lines are put back, so that offsets in the text give true lines.
            text += b"\n" * (number - (last or number)) + line.removesuffix(b"\n")
            last = number
            if len(text) > codecs.max_bytes:
                return report_too_long(log, first, codecs.max_bytes)
    if not first:
        return
    raw = bytes(text)
    try:
        value = codecs.parse(raw)
    except codecs.error as error:
        line_number = first + _lines_before_fault(raw)
        return payloads.report_unreadable(error, "The file", line_number)
    log.line, log.line_within = first, _line_finder(raw, first)
    yield value, len(raw)
    log.line_within = None


def _may_span(head: list[bytes]) -> bool:
    """Whether a value could open on the first line and go on in the next."""
    first, *later = (line.strip() for line in head if not line.isspace())
    if not (later and first.startswith((b"{", b"["))):
        return False
    return first.endswith((b"[", b",", b":")) or not later[0].startswith(b"{")


def _is_json(line: bytes, codecs: Codecs) -> bool:
    try:
        codecs.parse(line)
    except codecs.error:
        return False
    return True


def _lines_before_fault(raw: bytes) -> int:
    try:
        json.loads(raw.decode())
    except json.JSONDecodeError as error:
        return error.lineno - 1
    except UnicodeDecodeError as error:
        return raw.count(b"\n", 0, error.start)
    except (RecursionError, ValueError):
        pass  # Past a limit, which is a fault of the whole.
    return 0


def _line_finder(raw: bytes, first: int) -> Callable[[Pointer], int]:
    @cache
    def scanned() -> JsonFile:
        try:
            return JsonFile(Path(), None, member_lines(raw.decode(), Path()))
        except WirepactError:
            # The scan refuses what a codec allows, such as a repeated key.
            return JsonFile(Path(), None, {(): 1})

    return lambda path: first + scanned().at(path).line - 1
