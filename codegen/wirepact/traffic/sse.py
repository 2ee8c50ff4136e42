"""Check a stream of server-sent events.

The framing is read here because no SSE library says on which line an event stood.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from wirepact import model as m
from wirepact.traffic.lines import Lines, report_too_long
from wirepact.traffic.log import quoted
from wirepact.traffic.payloads import Payloads
from wirepact.traffic.rules import Event, Exchange

FIELDS = (b"data", b"id", b"event", b"retry", b"")  # The last is a comment.


@dataclass(slots=True)
class _Block:
    """The lines of one event."""

    line: int = 0  # That of its first `data:`, or else of its last field.
    id: str | None = None
    name: str | None = None
    data: list[bytes] = field(default_factory=list)
    size: int = 0
    finished: bool = False


class EventStream:
    def __init__(self, payloads: Payloads, events: m.Definition) -> None:
        self._payloads = payloads
        self._log = payloads.log
        self._events = events
        self._check = payloads.check_for(events, "In the event")
        self._hooks = payloads.watch.hooks("event", events.name)

    def check(self, lines: Lines, exchange: Exchange | None = None) -> int:
        """Check each event, and give their number."""
        count = 0
        for block in self._blocks(lines, exchange):
            self._point_at(block.line, exchange)
            if block.size > (limit := self._payloads.codecs.max_bytes):
                report_too_long(self._log, 0, limit)
            elif block.size or not block.finished:
                self._check_block(block, exchange)
            count += bool(block.size)
        self._log.detail = ""
        return count

    def _blocks(self, lines: Lines, exchange: Exchange | None) -> Iterator[_Block]:
        block, limit = _Block(), self._payloads.codecs.max_bytes
        for number, line in lines:
            if line == b"\n":
                if block.line:
                    block.finished = True
                    yield block
                    block = _Block()
                continue
            name, _, value = line.removesuffix(b"\n").partition(b":")
            value = value.removeprefix(b" ")
            if name and not block.data:
                block.line = number
            if name == b"data":
                block.size += len(value) + bool(block.data)
                if block.size <= limit or not block.data:
                    block.data.append(value)
            elif name == b"id":
                block.id = value.decode(errors="replace")
            elif name == b"event":
                block.name = value.decode(errors="replace")
            elif name not in FIELDS and not line.isspace():
                self._point_at(number, exchange)
                shown = quoted(line[:200].decode(errors="replace").rstrip())
                message = f"Expected a field of an event or a comment, found {shown}."
                self._log.add("bad-stream-line", message)
        if block.line and (block.data or block.id or block.name):
            yield block

    def _check_block(self, block: _Block, exchange: Exchange | None) -> None:
        codecs, text = self._payloads.codecs, b"\n".join(block.data)
        try:
            data = codecs.parse(text)
        except codecs.error as error:
            if block.finished:
                self._payloads.report_unreadable(error, "The event's data", 0)
            else:
                self._report_cut("The stream ends inside this event.", exchange)
            return
        valid = self._check(data) is None
        if self._hooks:
            line = self._log.line
            event = Event(line, block.id, block.name, text, data, exchange, valid)
            self._payloads.watch.run(self._hooks, event, self._events, valid)
        if not block.finished:
            message = "No blank line ends this last event, so a reader would drop it."
            self._log.add("cut-short", message, severity="warning")

    def _report_cut(self, message: str, exchange: Exchange | None) -> None:
        # An exchange is recorded whole, so there it was the connection that dropped.
        self._log.add("cut-short", message, severity="warning" if exchange else "error")

    def _point_at(self, line: int, exchange: Exchange | None) -> None:
        if exchange:
            self._log.detail = f"It is on line {line} of the stream."
        else:
            self._log.line = line
