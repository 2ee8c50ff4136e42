"""Talk JSON-RPC to a running compiler."""

import contextlib
import functools
import subprocess
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import IO, Any, TypeVar

import msgspec

from wirepact.errors import WirepactError
from wirepact.typescript.install import compiler_path

T = TypeVar("T")
Params = Mapping[str, Any]

_NULL = msgspec.Raw(b"null")


class _Response(msgspec.Struct, gc=False):
    result: msgspec.Raw = _NULL
    error: Any = None


class _Page(msgspec.Struct, rename="camel"):
    responses: list[_Response]
    continuation_token: str = ""


@functools.cache
def _decoder(reply: Any) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(reply)


class Connection:
    def __init__(self, compiler: Path, requests: IO[bytes], replies: IO[bytes]) -> None:
        self.compiler = compiler
        self._requests = requests
        self._replies = replies

    def call(self, method: str, params: Params, reply: type[T]) -> T:
        body = msgspec.json.encode(
            {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        )
        # A compiler that has died sends no header, which is reported below.
        with contextlib.suppress(BrokenPipeError):
            self._requests.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
            self._requests.flush()
        header = self._replies.readline()
        if not header.startswith(b"Content-Length:"):
            raise self._failure(method, "it stopped without an answer")
        self._replies.readline()
        frame = self._replies.read(int(header.partition(b":")[2]))
        result: T = self._result(method, _decoder(_Response).decode(frame), reply)
        return result

    def call_each(self, method: str, each: Iterable[Params], reply: Any) -> list[Any]:
        """Make many calls in one round trip. `reply` is the type of one result."""
        requests = [{"method": method, "params": params} for params in each]
        responses: list[_Response] = []
        token = ""
        while requests or token:
            batch = {"requests": requests, "continuationToken": token}
            page = self.call("batchRequests", batch, _Page)
            responses += page.responses
            requests, token = [], page.continuation_token
        return [self._result(method, response, reply) for response in responses]

    def _result(self, method: str, response: _Response, reply: Any) -> Any:
        if error := response.error:
            raise self._failure(
                method, error["message"] if isinstance(error, dict) else error
            )
        return _decoder(reply).decode(response.result)

    def _failure(self, method: str, reason: str) -> WirepactError:
        return WirepactError(
            f"The TypeScript compiler failed in {method}: {reason.splitlines()[0]}.",
            remedy="If the mirror compiles, this is a fault in wirepact: please report it.",
            file=self.compiler,
        )


@contextlib.contextmanager
def connect(folder: Path) -> Iterator[Connection]:
    """Start the compiler. Without `--runExternalCode` it runs no project's plugin."""
    compiler = compiler_path()
    sensitive = not Path(str(compiler).swapcase()).exists()
    flags = [f"--cwd={folder}", f"--useCaseSensitiveFileNames={sensitive}"]
    process = subprocess.Popen(
        [compiler, "--api", "--async", *flags],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )
    assert process.stdin and process.stdout
    try:
        connection = Connection(compiler, process.stdin, process.stdout)
        connection.call("initialize", {}, msgspec.Raw)
        yield connection
    finally:
        process.kill()
        process.communicate()
