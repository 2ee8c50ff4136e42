"""The rules across events and requests that the schemas of this contract cannot state."""

from dataclasses import dataclass
from itertools import count

from wirepact.findings import Severity
from wirepact.traffic.rules import (
    Event,
    Exchange,
    Recent,
    Rule,
    Watcher,
    on_end,
    on_event,
    on_exchange,
    quoted,
)

EVENT_ID = Rule(
    "event-id",
    """An event's `id:` line is its `seq`. A client sends the last id back as
    `Last-Event-ID`, so a wrong one makes a reopened stream lose or repeat events.""",
)
EVENT_NAME = Rule(
    "event-name",
    """An event's `event:` line is its `type`. A browser's EventSource dispatches on
    that line alone.""",
)
SEQ_ORDER = Rule(
    "seq-order",
    """`seq` rises within a turn. A reader drops each event whose `seq` it has passed,
    so this one would be lost. A reopened stream may repeat earlier events unchanged.""",
)
EVENT_AFTER_DONE = Rule(
    "event-after-done",
    """`done` ends a turn. A reader stops there, and would never see this event.""",
)
TURN_UNFINISHED = Rule(
    "turn-unfinished",
    """The capture holds no `done` for this turn. Either it was cut short, or the
    stream dropped and was never reopened.""",
)
ACK_WITHOUT_CALL = Rule(
    "ack-without-call",
    """A `tool-result-ack` names a `tool-call` that came earlier in the same turn.""",
)
STREAM_TURN_ID = Rule(
    "stream-turn-id",
    """A stream carries the events of the turn that its request named, and no other.""",
)
REOPEN_TURN_ID = Rule(
    "reopen-turn-id",
    """A dropped stream is reopened with the same `turnId`. A new one starts a second
    turn, in which `Last-Event-ID` means nothing.""",
)
REOPEN_LAST_EVENT_ID = Rule(
    "reopen-last-event-id",
    """A dropped stream is reopened with `Last-Event-ID`, the `seq` of the last event
    that the client read. One past what the server sent would skip events.""",
)
PROTOCOL_VERSION = Rule(
    "protocol-version",
    """The server answers 426 to a session request of another protocol version, and to
    no other. A client tells its user to upgrade on that status.""",
)
IDEMPOTENCY_KEY = Rule(
    "idempotency-key",
    """A tool result is posted with an `Idempotency-Key` header equal to its
    `toolCallId`, which is what makes it safe to post again.""",
)
RESULT_WRONGLY_ACCEPTED = Rule(
    "result-wrongly-accepted",
    """The server took a tool result that it must refuse: with 404 where the turn made
    no such call, 409 where one is recorded already, and 413 where it is too large.""",
)

ACCEPTED = (200, 202)


class Framing(Watcher):
    @on_event("ASKGSseEvent")
    def event(self, event: Event) -> None:
        if not event.valid:
            return
        seq, name = int(event.data["seq"]), event.data["type"]
        if event.id != str(seq):
            self.report(EVENT_ID, f"Expected `id: {seq}`, found {shown(event.id)}.")
        if event.name != name:
            message = f"Expected `event: {name}`, found {shown(event.name)}."
            self.report(EVENT_NAME, message)


@dataclass(slots=True)
class Turn:
    number: int  # Tells it from another session's turn of the same id.
    id: str | None
    session: str | None = None
    last_seq: int = -1
    last_line: int = 0
    stream: Exchange | None = None  # The one that brought the last new event.
    seen_from_start: bool = False
    done: bool = False
    has_repeated: bool = False


class Turns(Watcher):
    def __init__(self) -> None:
        self.numbers = count()
        self.by_id: Recent[str | None, Turn] = Recent()
        self.current: Turn | None = None
        self.latest: Recent[str, Turn] = (
            Recent()
        )  # The turn that each session last opened.
        self.texts: Recent[tuple[int, int], int] = Recent()  # By turn and seq.
        self.calls: Recent[tuple[int, str], None] = Recent()
        self.results: Recent[tuple[int, str], int] = Recent()  # To their lines.

    def turn(self, id: str | None, session: str | None = None) -> Turn:
        turn = self.by_id.get(id)
        if not turn or (session and turn.session not in (session, None)):
            turn = self.by_id[id] = Turn(next(self.numbers), id)
        turn.session = session or turn.session
        return turn

    @on_exchange("startTurn")
    def opening(self, exchange: Exchange) -> None:
        if exchange.status != 200:
            return
        session, header = exchange.parameters["sessionId"], exchange.headers.get(
            "last-event-id"
        )
        turn = self.current = self.turn(exchange.body["turnId"], session)
        before, self.latest[session] = self.latest.get(session), turn
        if turn.last_line and (header is not None or not turn.done):
            is_number = header and header.isascii() and header.isdecimal()
            if not (is_number and float(header or 0) <= turn.last_seq):
                message = (
                    f"Expected a Last-Event-ID of at most {turn.last_seq}, "
                    f"the turn's last seq, found {shown(header)}."
                )
                self.report(REOPEN_LAST_EVENT_ID, message)
        elif header and before and before is not turn and not before.done:
            message = f"Expected {quoted(before.id)}, found {quoted(turn.id)}."
            self.report(REOPEN_TURN_ID, message, "turnId")

    @on_event("ASKGSseEvent")
    def event(self, event: Event) -> None:
        data = event.data
        seq, kind = int(data["seq"]), data["type"]
        turn = self.current = self.turn_of(event)
        if not turn.last_line:
            turn.seen_from_start = kind == "session" or seq <= 1
        if seq <= turn.last_seq:
            if self.is_repeat(turn, event, seq):
                return
            message = f"Expected a seq above {turn.last_seq}, found {seq}."
            self.report(SEQ_ORDER, message, "seq")
        elif turn.done:
            message = f"The turn {quoted(turn.id)} has ended, but this {kind} follows."
            self.report(EVENT_AFTER_DONE, message)
        turn.last_seq, turn.last_line, turn.stream = seq, event.line, event.exchange
        self.texts[turn.number, seq] = hash(event.text)
        if kind == "done":
            turn.done = True
        elif kind == "tool-call":
            self.calls[turn.number, data["toolCallId"]] = None
        elif kind == "tool-result-ack":
            if (turn.number, data["toolCallId"]) not in self.calls:
                severity: Severity = "error" if turn.seen_from_start else "warning"
                message = (
                    f"No earlier tool-call has the id {quoted(data['toolCallId'])}."
                )
                self.report(ACK_WITHOUT_CALL, message, "toolCallId", severity=severity)

    def turn_of(self, event: Event) -> Turn:
        data, turn = event.data, self.current
        named = data.get("turnId")
        if event.exchange and turn:
            if event.valid and named not in (turn.id, None):
                message = f"Expected {quoted(turn.id)}, found {quoted(named)}."
                self.report(STREAM_TURN_ID, message, "turnId")
            return turn
        if type(named) is str:
            session = data["sessionId"] if data["type"] == "session" else None
            return self.turn(named, session)
        if turn and not (turn.done and data["seq"] <= 1):
            return turn
        # An error that names no turn, at the start of a stream, is all of that stream.
        return Turn(next(self.numbers), None)

    def is_repeat(self, turn: Turn, event: Event, seq: int) -> bool:
        """Whether a reopened stream is sending again what a reader has seen."""
        known = self.texts.get((turn.number, seq))
        is_forgotten = known is None and len(self.texts) == self.texts.limit
        if known != hash(event.text) and not (is_forgotten and event.exchange):
            return False
        if event.exchange:
            return event.exchange is not turn.stream
        if not turn.has_repeated:
            turn.has_repeated = True
            message = f"The event {seq} repeats, which only a reopened stream may do."
            self.report(SEQ_ORDER, message, "seq", severity="warning")
        return True

    @on_exchange("postToolResult")
    def result(self, exchange: Exchange) -> None:
        if exchange.status not in ACCEPTED:
            return
        # Any JSON may be a result, so only its size can have been refused.
        if exchange.body_refused_at == ("result",):
            message = f"Expected 413 for so large a result, found {exchange.status}."
            self.report(RESULT_WRONGLY_ACCEPTED, message)
        turn = self.turn(exchange.body["turnId"], exchange.parameters["sessionId"])
        call = turn.number, exchange.body["toolCallId"]
        if line := self.results.get(call):
            message = f"Expected 409 after line {line}, found {exchange.status}."
            self.report(RESULT_WRONGLY_ACCEPTED, message)
        self.results.setdefault(call, exchange.line)

    @on_end()
    def end(self) -> None:
        turns = self.by_id.values()
        for turn in turns:
            if turn.last_line and not turn.done:
                message = f"The capture has no done for the turn {quoted(turn.id)}."
                line = turn.last_line
                self.report(TURN_UNFINISHED, message, line=line, severity="warning")
        # A recorder may write a stream after the results that were posted during it.
        whole = {turn.number for turn in turns if turn.done and turn.seen_from_start}
        remembers_all = len(self.calls) < self.calls.limit
        for call, line in self.results.items():
            if remembers_all and call[0] in whole and call not in self.calls:
                message = f"Expected 404, as the turn made no call {quoted(call[1])}."
                self.report(RESULT_WRONGLY_ACCEPTED, message, line=line)


class Requests(Watcher):
    @on_exchange("startSession")
    def version(self, exchange: Exchange) -> None:
        version, status = exchange.body["protocolVersion"], exchange.status
        is_ours = version == self.constants["ASKG_PROTOCOL_VERSION"]
        if status == 426 if is_ours else status < 400:
            expected = "a session" if is_ours else "426"
            message = (
                f"Expected {expected} for version {quoted(version)}, found {status}."
            )
            self.report(PROTOCOL_VERSION, message, "protocolVersion")

    @on_exchange("postToolResult")
    def key(self, exchange: Exchange) -> None:
        call, key = exchange.body["toolCallId"], exchange.headers.get("idempotency-key")
        if key != call:
            self.report(
                IDEMPOTENCY_KEY,
                f"Expected the client's Idempotency-Key to be {quoted(call)}, "
                f"found {shown(key)}.",
                "toolCallId",
                severity="error" if exchange.status in ACCEPTED else "warning",
            )


def shown(text: str | None) -> str:
    return "none" if text is None else quoted(text)
