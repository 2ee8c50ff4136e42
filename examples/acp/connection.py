"""JSON-RPC over a pair of pipes, typed by a contract's table of methods."""

import itertools
import json
from collections.abc import Callable
from typing import IO, Any, TypeVar

from agent_contracts.acp import ContractError
from agent_contracts.acp.operations import Notification, Request

P = TypeVar("P")
R = TypeVar("R")

METHOD_NOT_FOUND = -32601
INVALID_PARAMS = -32602


class RpcError(Exception):
    """An error answer. `call` raises the peer's, and a handler may raise its own."""

    def __init__(self, code: int, message: str) -> None:
        super().__init__(message)
        self.code = code


class Connection:
    """Serves the peer's calls while it waits for an answer, so it needs no thread."""

    def __init__(
        self, reader: IO[bytes], writer: IO[bytes], transcript: IO[bytes] | None = None
    ) -> None:
        self._reader, self._writer, self._transcript = reader, writer, transcript
        self._ids = itertools.count(1)
        self._handlers: dict[str, Callable[[Any], Any]] = {}
        self._answers: dict[object, dict[str, Any]] = {}

    def serve(self, method: Request[P, R], handler: Callable[[P], R]) -> None:
        def answer(params: Any) -> Any:
            try:
                decoded = method.params.from_data(params)
            except ContractError as error:
                raise RpcError(INVALID_PARAMS, str(error)) from error
            return method.result.to_data(handler(decoded))

        self._handlers[method.name] = answer

    def listen(self, method: Notification[P], handler: Callable[[P], None]) -> None:
        decode = method.params.from_data
        self._handlers[method.name] = lambda params: handler(decode(params))

    def call(self, method: Request[P, R], params: P) -> R:
        return self.start(method, params)()

    def start(self, method: Request[P, R], params: P) -> Callable[[], R]:
        """Send a request now. The returned function waits for its result."""
        number = next(self._ids)
        self._send(id=number, method=method.name, params=method.params.to_data(params))

        def wait() -> R:
            while number not in self._answers:
                self._receive()
            answer = self._answers.pop(number)
            if error := answer.get("error"):
                raise RpcError(error["code"], error["message"])
            return method.result.from_data(answer["result"])

        return wait

    def _receive(self) -> None:
        line = self._reader.readline()
        if not line:
            raise ConnectionError("The agent closed the connection.")
        self._record(line)
        frame = json.loads(line)
        # Each side numbers its own requests, so an id alone does not mark an answer.
        if "method" not in frame:
            self._answers[frame["id"]] = frame
        elif "id" in frame:
            self._send(id=frame["id"], **self._outcome(frame))
        elif handler := self._handlers.get(frame["method"]):
            handler(frame.get("params", {}))

    def _outcome(self, request: dict[str, Any]) -> dict[str, Any]:
        try:
            if not (handler := self._handlers.get(request["method"])):
                raise RpcError(METHOD_NOT_FOUND, f"No method {request['method']}.")
            return {"result": handler(request.get("params", {}))}
        except RpcError as error:
            return {"error": {"code": error.code, "message": str(error)}}

    def _send(self, **frame: Any) -> None:
        line = json.dumps({"jsonrpc": "2.0", **frame}).encode() + b"\n"
        self._record(line)
        self._writer.write(line)
        self._writer.flush()

    def _record(self, line: bytes) -> None:
        if self._transcript:
            self._transcript.write(line)
