"""Check a two-way JSON-RPC 2.0 transcript."""

from collections.abc import Hashable

from wirepact import model as m
from wirepact import shapes
from wirepact.schema.operations import suggestion
from wirepact.traffic.log import quoted
from wirepact.traffic.payloads import Payloads
from wirepact.traffic.pending import ACCEPTED, POSSIBLE, REFUSED, Pending, Response
from wirepact.traffic.rules import Call, Recent, Refusal, Result

_ID_CLASSES = (int, str, float, type(None))
_ABSENT = object()


class _Method:
    """A method of the contract, with all that its messages need looked up once."""

    def __init__(self, method: m.Method, payloads: Payloads) -> None:
        roles, name = payloads.operations, method.name
        callee = roles.client if method.caller == roles.server else roles.server
        self.declared = method
        self.check_params = payloads.check_for(
            method.params, f"In the {method.caller}'s params of {name}"
        )
        self.check_result = payloads.check_for(
            method.result, f"In the {callee}'s result of {name}"
        )
        self.on_call = payloads.watch.hooks("call", name)
        self.on_result = payloads.watch.hooks("result", name)
        self.on_refusal = payloads.watch.hooks("refusal", name)
        kinds = shapes.kinds(method.params.type) if method.params else {"object"}
        self.absent_params: m.Json = {}
        if "object" not in kinds:
            self.absent_params = [] if "array" in kinds else None


class Transcript:
    def __init__(self, payloads: Payloads) -> None:
        self._log = payloads.log
        self._run = payloads.watch.run
        self._codecs = payloads.codecs
        self._methods = {
            each.name: _Method(each, payloads) for each in payloads.operations.methods
        }
        self._on_any_refusal = payloads.watch.hooks("refusal")
        self._exercised = payloads.coverage.methods
        for name in self._methods:
            self._exercised.setdefault(name, False)
        self._suggestions: Recent[str, str] = Recent(100)
        self._pending = Pending(self._log, self._suitability, self._deliver)

    def take(self, frame: m.Json, size: int) -> None:
        """Check one frame or batch, which took `size` bytes."""
        if type(frame) is list and frame:
            for number, member in enumerate(frame, 1):
                self._log.detail = f"It is member {number} of the batch."
                self._take_frame(member, size // len(frame))
            self._log.detail = ""
        else:
            self._take_frame(frame, size)

    def finish(self) -> None:
        for id, call in self._pending.unanswered():
            self._log.add(
                "no-response",
                f"The capture ends with no response to the request {quoted(id)}, "
                f"{quoted(call.method)}.",
                line=call.line,
                severity="warning",
            )

    def _take_frame(self, frame: m.Json, size: int) -> None:
        if type(frame) is not dict:
            return self._malformed("a JSON-RPC frame, which is an object", frame)
        id = frame.get("id", _ABSENT)
        if "method" not in frame and id is _ABSENT:
            expected = "a frame with `method` or `id` (for a bare value, pass --type)"
            return self._malformed(expected, frame)
        if frame.get("jsonrpc") != "2.0":
            self._malformed('"2.0"', frame.get("jsonrpc", _ABSENT), "jsonrpc")
        if id is not _ABSENT and type(id) not in _ID_CLASSES:
            return self._malformed("a string, a number or null", id, "id")
        if "method" in frame:
            return self._take_call(frame, id, size)
        return self._take_response(frame, id)

    def _take_call(self, frame: m.Json, id: Hashable, size: int) -> None:
        name = frame["method"]
        if type(name) is not str:
            self._malformed("a string", name, "method")
            return self._expect_refusal(quoted(name), id, size)
        if "result" in frame or "error" in frame:
            self._malformed("a call with no `result` and no `error`", frame)
        if not (method := self._methods.get(name)):
            self._report_unknown(name)
            return self._expect_refusal(name, id, size)
        self._exercised[name] = True
        declared = method.declared
        if declared.kind == ("request" if id is _ABSENT else "notification"):
            self._log.add(
                "wrong-call-kind",
                f"{name} is a {declared.kind}, but the {declared.caller} sent it "
                f"{'without' if id is _ABSENT else 'with'} an id.",
            )
        params = frame.get("params", method.absent_params)
        if not declared.params and type(params) not in (dict, list):
            self._malformed("an object or an array", params, "params")
        valid = method.check_params(params) is None
        if method.on_call or id is not _ABSENT:
            call = Call(self._log.line, name, params, valid)
            if id is not _ABSENT:
                self._pending.add(id, call, declared.caller, size)
            if method.on_call:
                self._run(method.on_call, call, declared.params, valid)

    def _report_unknown(self, name: str) -> None:
        shown = quoted(name)
        if shown not in self._suggestions:
            self._suggestions[shown] = suggestion(shown[1:-1], self._methods)
        message = f"The contract has no method {shown}. {self._suggestions[shown]}"
        self._log.add("unknown-method", message, path=("method",))

    def _expect_refusal(self, name: str, id: Hashable, size: int) -> None:
        """The response to a call that the contract lacks is no further fault."""
        if id is not _ABSENT:
            self._pending.add(id, Call(self._log.line, name, None, False), None, size)

    def _take_response(self, frame: m.Json, id: Hashable) -> None:
        if ("result" in frame) == ("error" in frame):
            self._malformed("a response with one of `result` and `error`", frame)
        elif "error" in frame and not _is_error_object(frame["error"]):
            expected = "an object with an integer `code` and a string `message`"
            self._malformed(expected, frame["error"], "error")
        if self._pending.answer(id, Response(self._log.line, frame)):
            return
        if id is None and "error" in frame:
            # This is how a peer refuses a request whose id it could not read.
            return self._refuse(None, frame["error"])
        forgotten = ", or it was forgotten" if self._pending.has_forgotten else ""
        message = f"No unanswered request has the id {quoted(id)}{forgotten}."
        self._log.add("unexpected-response", message, path=("id",))

    def _suitability(self, call: Call, response: Response) -> int:
        method = self._methods.get(call.method)
        if not (method and method.declared.result and "result" in response.frame):
            return POSSIBLE
        accepted = self._codecs.accepts(
            method.declared.result, response.frame["result"]
        )
        return ACCEPTED if accepted else REFUSED

    def _deliver(self, call: Call, response: Response) -> None:
        log, frame = self._log, response.frame
        line_in_hand, log.line = log.line, response.line
        if "error" in frame:
            self._refuse(call, frame["error"])
        elif "result" in frame and (method := self._methods.get(call.method)):
            valid = method.check_result(frame["result"]) is None and call.valid
            if method.on_result:
                result = Result(call, frame["result"], valid)
                self._run(method.on_result, result, method.declared.result, valid)
        log.line = line_in_hand

    def _refuse(self, call: Call | None, error: m.Json) -> None:
        method = call and self._methods.get(call.method)
        valid = _is_error_object(error) and (call is None or call.valid)
        hooks = method.on_refusal if method else self._on_any_refusal
        self._run(hooks, Refusal(call, error, valid), None, valid)

    def _malformed(self, expected: str, found: m.Json, *path: str) -> None:
        shown = "nothing" if found is _ABSENT else quoted(found)
        message = f"In the envelope, expected {expected}, found {shown}."
        self._log.add("bad-envelope", message, path=path)


def _is_error_object(error: m.Json) -> bool:
    if type(error) is not dict or type(error.get("message")) is not str:
        return False
    code = error.get("code")
    return type(code) is int or (type(code) is float and code.is_integer())
