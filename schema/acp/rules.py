"""The rules across messages that the schemas of this contract cannot state."""

from dataclasses import dataclass

from wirepact.traffic.rules import (
    Call,
    Recent,
    Refusal,
    Result,
    Rule,
    Watcher,
    on_call,
    on_refusal,
    on_result,
    quoted,
)

INITIALIZE_FIRST = Rule(
    "initialize-first",
    """A session needs `initialize` first. The agent must answer an earlier request for
    one with an error; this reports an agent that served it. If the capture merely
    starts late, record it from the start of the connection.""",
)
PERMISSION_REQUIRED = Rule(
    "permission-required",
    """A session needs a client that declared the capability `permission`, or nobody
    could approve a tool. The agent must refuse any other with an error; this reports
    an agent that opened the session.""",
)
FS_UNDECLARED = Rule(
    "fs-undeclared",
    """The agent calls `fs/*` only where the client declared the capability `fs` in
    `initialize`. Without it, the agent must use its own file system.""",
)
LOAD_SAME_ID = Rule(
    "load-same-id",
    """`session/load` is answered with the id that it asked for. A client that got
    another would address a session that it never chose.""",
)
STOP_REASON = Rule(
    "stop-reason",
    """`turn_ended` carries the same `stopReason` as the prompt's result that follows
    it. A client may act on either, so the two must agree.""",
)
TURN_NOT_ENDED = Rule(
    "turn-not-ended",
    """A turn sends `turn_ended` before the prompt's result. Only a cancelled turn may
    leave it out. A client that draws from the updates alone would keep waiting.""",
)
ERROR_CODE = Rule(
    "error-code",
    """Errors use the standard JSON-RPC codes: -32700, -32600 to -32603, and -32000 to
    -32099 for the server's own. Put anything more particular in `data`.""",
)

STANDARD_CODES = {-32700, *range(-32603, -32599), *range(-32099, -31999)}


class Handshake(Watcher):
    """What was declared counts from the request on, since a client need not wait."""

    def __init__(self) -> None:
        self.initialize: Call | None = None
        self.accepted: Call | None = None
        self.early: Recent[Call, None] = Recent()
        self.may_start_late = True

    def declares(self, capability: str) -> bool:
        """An invalid `initialize` is reported already, and gets the benefit of the doubt."""
        call = self.initialize
        return call is not None and (
            not call.valid or capability in call.params.get("capabilities", ())
        )

    @on_call("initialize")
    def initializing(self, call: Call) -> None:
        self.initialize = call

    @on_result("initialize")
    def initialized(self, result: Result) -> None:
        self.accepted = result.call

    @on_refusal("initialize")
    def not_initialized(self, refusal: Refusal) -> None:
        if refusal.call is self.initialize:
            self.initialize = self.accepted

    @on_call("session/new", "session/load")
    def opening(self, call: Call) -> None:
        if not self.initialize:
            self.early[call] = None

    @on_result("session/new", "session/load")
    def opened(self, result: Result) -> None:
        served = f"The agent served {result.call.method} on line {result.call.line}"
        if result.call in self.early or not self.initialize:
            self.may_start_late = False
            self.report(INITIALIZE_FIRST, f"{served}, before initialize.")
        elif not self.declares("permission"):
            message = f"{served}, though the client did not declare `permission`."
            self.report(PERMISSION_REQUIRED, message)

    @on_result("session/prompt")
    def prompted(self, result: Result) -> None:
        if not self.initialize and self.may_start_late:
            self.may_start_late = False
            message = "The agent ran a turn, but the capture shows no initialize."
            self.report(INITIALIZE_FIRST, message, severity="warning")

    @on_call("fs/read_text_file", "fs/write_text_file")
    def using_files(self, call: Call) -> None:
        if not self.declares("fs"):
            self.report(
                FS_UNDECLARED,
                f"The agent calls {call.method}, but no initialize declared `fs`.",
                # With no handshake at all, the capture may have started late.
                severity="error" if self.initialize else "warning",
            )


class Loads(Watcher):
    @on_result("session/load")
    def loaded(self, result: Result) -> None:
        asked, given = result.call.params["sessionId"], result.value["sessionId"]
        if result.valid and given != asked:
            message = f"Expected the request's {quoted(asked)}, found {quoted(given)}."
            self.report(LOAD_SAME_ID, message, "sessionId")


@dataclass(slots=True)
class Turn:
    prompts: int = 0  # Those that are unanswered: a second may be refused, or wait.
    reason: object = None
    line: int = 0  # That of `turn_ended`, once it has come.


class Turns(Watcher):
    def __init__(self) -> None:
        self.by_session: Recent[str, Turn] = Recent()

    @on_call("session/prompt")
    def starting(self, call: Call) -> None:
        self.by_session.setdefault(call.params["sessionId"], Turn()).prompts += 1

    @on_call("session/update")
    def updating(self, call: Call) -> None:
        update = call.params["update"]
        if update["kind"] == "turn_ended":
            if turn := self.by_session.get(call.params["sessionId"]):
                turn.line = call.line
                turn.reason = update["stopReason"] if call.valid else None

    @on_refusal("session/prompt")
    def refused(self, refusal: Refusal) -> None:
        if refusal.call:
            self.leave(refusal.call)

    @on_result("session/prompt")
    def finished(self, result: Result) -> None:
        if not (turn := self.leave(result.call)):
            return
        line, turn.line = turn.line, 0
        reason = result.value["stopReason"]
        if result.valid and not line and reason != "cancelled":
            message = f"The turn stopped with {quoted(reason)}, but sent no turn_ended."
            self.report(TURN_NOT_ENDED, message, severity="warning")
        elif result.valid and line and turn.reason not in (reason, None):
            expected = f"{quoted(turn.reason)}, as in turn_ended on line {line}"
            message = f"Expected {expected}, found {quoted(reason)}."
            self.report(STOP_REASON, message, "stopReason")

    def leave(self, prompt: Call) -> Turn | None:
        session = prompt.params["sessionId"]
        if turn := self.by_session.get(session):
            turn.prompts -= 1
            if not turn.prompts:
                del self.by_session[session]
        return turn


class Errors(Watcher):
    @on_refusal()
    def refused(self, refusal: Refusal) -> None:
        code = refusal.error["code"]
        if type(code) in (int, float) and code not in STANDARD_CODES:
            message = f"Expected a standard JSON-RPC code, found {quoted(code)}."
            self.report(ERROR_CODE, message, "error", "code")
