"""`wirepact validate` on a million-line transcript, against a loop over jsonschema.

Our side is the whole command in its own process, start-up included. The peer gets its
validators ready-made, and checks neither envelopes nor rules. It is timed on the first
SAMPLE_LINES lines and scaled, because the whole file would take it minutes.
"""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jsonschema import Draft202012Validator
from referencing import Registry
from referencing.jsonschema import DRAFT202012

from wirepact.model import Definition
from wirepact.schema.load import load_contract

SCHEMA = Path(__file__).parent.parent / "schema" / "acp"
LINES = 1_000_000
SAMPLE_LINES = 50_000

Frame = dict[str, Any]


def rows() -> list[tuple[str, str, float, float]]:
    """The workload, the peer, our seconds and the peer's seconds."""
    with tempfile.TemporaryDirectory() as folder:
        short, long = Path(folder, "short.jsonl"), Path(folder, "long.jsonl")
        write_transcript(short, 100)
        write_transcript(long, LINES)
        _time_command(short)  # Generates the codecs, which later runs find cached.
        ours, theirs = _time_command(long), _time_peer(long) * LINES / SAMPLE_LINES
    peer = f"jsonschema loop, scaled from {SAMPLE_LINES:,} lines"
    return [(f"validate, {LINES:,}-line acp transcript", peer, ours, theirs)]


def write_transcript(path: Path, lines: int) -> None:
    with path.open("w", encoding="utf-8") as file:
        for frame in islice(_frames(), lines):
            text = json.dumps({"jsonrpc": "2.0", **frame}, separators=(",", ":"))
            print(text, file=file)


def _frames() -> Iterator[Frame]:
    """One connection, with turn after turn. Both sides number their requests from 1."""
    capabilities = {"protocolVersion": 1, "capabilities": ["permission", "fs"]}
    yield {"id": 1, "method": "initialize", "params": capabilities}
    yield {
        "id": 1,
        "result": {
            "protocolVersion": 1,
            "agentInfo": {"name": "bench", "version": "1"},
            "commands": [],
            "requiredClientCapabilities": ["permission"],
            "optionalClientCapabilities": ["fs"],
        },
    }
    client_ids, agent_ids = count(2), count(1)
    for number in count():
        session = {"sessionId": f"session-{number // 10}"}
        if not number % 10:
            id = next(client_ids)
            yield {"id": id, "method": "session/new", "params": {"cwd": "/repo"}}
            yield {"id": id, "result": session}
        id, prompt = next(client_ids), {"prompt": f"Rename helper {number}."}
        yield {"id": id, "method": "session/prompt", "params": session | prompt}
        yield from _turn(session, agent_ids)
        yield {"id": id, "result": {"stopReason": "end_turn"}}


def _turn(session: Frame, ids: Iterator[int]) -> Iterator[Frame]:
    def update(kind: str, **fields: Any) -> Frame:
        params = session | {"update": {"kind": kind, **fields}}
        return {"method": "session/update", "params": params}

    def ask(method: str, params: Frame, result: Frame) -> list[Frame]:
        id = next(ids)
        request = {"id": id, "method": method, "params": session | params}
        return [request, {"id": id, "result": result}]

    path = {"path": "/repo/util.py"}
    views = {
        "edit": {
            "kind": "diff",
            **path,
            "before": "def f(): ...",
            "after": "def g(): ...",
        },
        "shell": {"kind": "terminal", "command": "pytest -q", "output": "12 passed"},
    }
    yield update("agent_thought_chunk", text="Find each use before renaming.")
    yield from ask("fs/read_text_file", path, {"content": "def f(): ...\n"})
    for name, view in views.items():
        call = {"id": name, "name": name, "input": path, "isDestructive": False}
        yield from ask(
            "session/request_permission", {"toolCalls": [call]}, {"outcome": "approve"}
        )
        for status in ("pending", "completed"):
            yield update(
                "tool_call", toolCallId=name, title=name, status=status, view=view
            )
    for word in ("The ", "helper ", "is ", "now ", "called ", "`g`."):
        yield update("agent_message_chunk", text=word)
    yield update("turn_ended", stopReason="end_turn")


def _time_command(transcript: Path) -> float:
    command = [sys.executable, "-m", "wirepact", "validate", str(SCHEMA)]
    start = time.perf_counter()
    subprocess.run([*command, str(transcript)], check=True, capture_output=True)
    return time.perf_counter() - start


def _time_peer(transcript: Path) -> float:
    contract = load_contract(SCHEMA)
    uris = {str(each.path): each.uri for each in contract.documents}
    resources = [
        (d.uri, DRAFT202012.create_resource(d.contents)) for d in contract.documents
    ]
    registry = Registry().with_resources(resources).crawl()

    def validator(type: Definition | None) -> Draft202012Validator:
        if not (type and type.pointer):
            return Draft202012Validator({})
        pointer = "".join(f"/{quote(str(step))}" for step in type.pointer)
        target = f"{uris[type.at.file]}#{pointer}"
        return Draft202012Validator({"$ref": target}, registry=registry)

    methods = contract.operations.methods
    params = {each.name: validator(each.params) for each in methods}
    results = {each.name: validator(each.result) for each in methods}
    pending: dict[object, list[str]] = {}
    start = time.perf_counter()
    with transcript.open("rb") as file:
        for line in islice(file, SAMPLE_LINES):
            frame = json.loads(line)
            if "method" not in frame:
                results[pending[frame["id"]].pop()].validate(frame["result"])
                continue
            params[frame["method"]].validate(frame["params"])
            if "id" in frame:
                pending.setdefault(frame["id"], []).append(frame["method"])
    return time.perf_counter() - start


if __name__ == "__main__":
    for workload, peer, ours, theirs in rows():
        print(f"{workload}: {ours:.1f} s; {peer}: {theirs:.1f} s; {theirs / ours:.1f}x")
