"""Each rule of the three contracts, with traffic that keeps it and traffic that breaks it."""

import io
import json
import random

import pytest

from frames import call, refusal, result
from support import ROOT
from wirepact.traffic.captures import Captures
from wirepact.traffic.payloads import load_codecs
from wirepact.traffic.rulebook import load_rulebook
from wirepact.traffic.rules import contract_explanations

# presentation


def paths(total, truncated=False):
    counts = {"total": total, "truncated": truncated}
    return [{"card": "search", "shape": "paths", "paths": ["a", "b"], **counts}]


def matches(total):
    file = {"path": "a", "matches": [{"lineNumber": 1, "line": ""}] * 2}
    return [paths(total)[0] | {"shape": "matches", "files": [file, file]}]


def read(*numbers):
    lines = [{"number": number, "text": ""} for number in numbers]
    return [{"card": "read", "path": "a", "offset": 3, "totalLines": 5, "lines": lines}]


# acp

SESSION = {"sessionId": "s"}
NEW, OPENED = call("session/new", id=2), result(2, SESSION)
LOAD = call("session/load", SESSION, id=2)
PROMPT = call("session/prompt", SESSION | {"prompt": "go"}, id=3)
FILE = [
    call("fs/read_text_file", SESSION | {"path": "/a"}, id=3),
    result(3, {"content": ""}),
]
AGENT = {
    "protocolVersion": 1,
    "agentInfo": {"name": "a", "version": "1"},
    "commands": [],
    "requiredClientCapabilities": ["permission"],
    "optionalClientCapabilities": ["fs"],
}


def hello(*capabilities):
    return [call("initialize", {"capabilities": capabilities}, id=1), result(1, AGENT)]


def ended(reason, session="s"):
    update = {"kind": "turn_ended", "stopReason": reason}
    return call("session/update", {"sessionId": session, "update": update})


def stopped(reason):
    return result(3, {"stopReason": reason})


HELLO = hello("permission")
TURN = [*HELLO, NEW, OPENED, PROMPT]

# askg

FIELDS = {
    "session": {"sessionId": "s", "model": "m", "promptVersion": "1"},
    "text-delta": {"delta": "x"},
    "tool-call": {
        "toolCallId": "c",
        "name": "a",
        "args": {},
        "writeTier": "ui-write",
        "requiresConfirmation": False,
        "preview": None,
        "timeoutMs": 1,
        "expiresAt": "2030-01-01T00:00:00Z",
    },
    "tool-result-ack": {"toolCallId": "c"},
    "error": {"code": "internal", "message": "", "retryable": False},
    "done": {"reason": "complete"},
}


def event(seq, type, **fields):
    """Four lines, with the data on the third."""
    turn = {} if type == "error" else {"turnId": "t"}
    data = {"seq": seq, "type": type, **turn, **FIELDS[type], **fields}
    return f"id: {seq}\nevent: {type}\ndata: {json.dumps(data)}\n\n"


def post(path, body, status, headers=(), **answer):
    request = {
        "method": "POST",
        "path": f"/askg/session{path}",
        "headers": dict(headers),
    }
    return request | {"body": body, "status": status, **answer}


def turn(stream, last=None, id="t"):
    headers = {} if last is None else {"Last-Event-ID": last}
    return post("/s/turn", {"turnId": id, "input": "go"}, 200, headers, stream=stream)


def tool_result(status=200, key="c", **fields):
    body = {"turnId": "t", "toolCallId": "c", "status": "ok", "truncated": False}
    headers = {"idempotency-key": key} if key else {}
    return post("/s/tool-result", body | {"elapsedMs": 1} | fields, status, headers)


def start(version, status):
    body = {"protocolVersion": version, "client": {"kind": "tui", "version": "1"}}
    return post("", body | {"context": {}, "tools": [], "manifestHash": "h"}, status)


START, CALL, TEXT = event(1, "session"), event(2, "tool-call"), event(2, "text-delta")
ACK, DONE = event(3, "tool-result-ack"), event(9, "done")
WHOLE = START + CALL + ACK + DONE
SECOND = WHOLE.replace('"t"', '"u"')
LARGE = "x" * 262_144

# For each rule: the captures that keep it, and those that break it at a line.
# A negative line stands for a warning.
CASES = {
    "presentation": {
        "search-total": (
            [paths(2), paths(2, True), paths(9, True), matches(4)],
            [(paths(3), 1), (paths(1), 1), (paths(1, True), 1), (matches(2), 1)],
        ),
        "read-line-order": ([read(3, 4, 5)], [(read(3, 5, 4), 1), (read(3, 3), 1)]),
        "read-offset": ([read(), read(3)], [(read(2, 3), 1), (read(4), 1)]),
        "read-past-end": ([read(3, 5)], [(read(3, 6), 1)]),
    },
    "acp": {
        "initialize-first": (
            [[NEW, refusal(2), *HELLO, NEW, OPENED], [HELLO[0], NEW, HELLO[1], OPENED]],
            [
                ([NEW, OPENED], 2),
                ([LOAD, *HELLO, OPENED], 4),
                ([HELLO[0], refusal(1), NEW, OPENED], 4),
                ([PROMPT, stopped("cancelled")], -2),
            ],
        ),
        "permission-required": (
            [[*hello("fs"), NEW, refusal(2)], [*hello(), *HELLO, NEW, OPENED]],
            [([*hello("fs"), NEW, OPENED], 4)],
        ),
        "fs-undeclared": (
            [[*hello("permission", "fs"), *FILE]],
            [([*HELLO, *FILE], 3), (FILE, -1)],
        ),
        "load-same-id": (
            [[*HELLO, LOAD, OPENED], [*HELLO, LOAD, refusal(2)]],
            [([*HELLO, LOAD, result(2, {"sessionId": "other"})], 4)],
        ),
        "stop-reason": (
            [
                [*TURN, ended("refused"), ended("error", "other"), stopped("refused")],
                [*TURN, ended("error"), refusal(3), PROMPT, stopped("cancelled")],
            ],
            [
                ([*TURN, ended("end_turn"), stopped("cancelled")], 7),
                (
                    [
                        *TURN,
                        PROMPT | {"id": 4},
                        refusal(4),
                        ended("error"),
                        stopped("refused"),
                    ],
                    9,
                ),
            ],
        ),
        "turn-not-ended": (
            [[*TURN, stopped("cancelled")], [*TURN, refusal(3)]],
            [([*TURN, stopped("end_turn")], -6)],
        ),
        "error-code": (
            [[NEW, refusal(2, -32000)], [refusal(None, -32700)]],
            [([NEW, refusal(2, 404)], 2), ([refusal(None, -32604)], 1)],
        ),
    },
    "askg": {
        "event-id": (
            [WHOLE],
            [(WHOLE.replace("id: 2", "id: 7"), 7), (WHOLE.replace("id: 2", ":"), 7)],
        ),
        "event-name": ([WHOLE], [(WHOLE.replace("event: done", "event: end"), 15)]),
        "seq-order": (
            [
                WHOLE + SECOND,
                WHOLE + WHOLE.replace('"s"', '"another"'),
                WHOLE + event(1, "error"),
                [turn(START + CALL), turn(WHOLE, "2")],
            ],
            [
                (START + CALL + TEXT + DONE, 11),
                (START + event(3, "error") + TEXT + DONE, 11),
                (START + CALL + WHOLE, -11),
                ([turn(START + WHOLE)], 1),
                ([turn(START + CALL), turn(TEXT + DONE, "2")], 2),
            ],
        ),
        "event-after-done": (
            [START + event(2, "error") + DONE],
            [(WHOLE + event(10, "text-delta"), 19), (WHOLE + event(10, "error"), 19)],
        ),
        "turn-unfinished": (
            [[turn(START), turn(DONE, "1")]],
            [(START + TEXT, -7), ([turn(START)], -1)],
        ),
        "ack-without-call": (
            [WHOLE, [turn(START + CALL), turn(ACK + DONE, "2")]],
            [
                (START + ACK + DONE, 7),
                (WHOLE + (START + ACK + DONE).replace('"t"', '"u"'), 23),
                (ACK + DONE, -3),
            ],
        ),
        "stream-turn-id": (
            [[turn(WHOLE), turn(SECOND, id="u")]],
            [([turn(START + event(2, "text-delta", turnId="u") + DONE)], 1)],
        ),
        "reopen-turn-id": (
            [[turn(DONE, "5")]],
            [([turn(START), turn(SECOND, "1", "u"), turn(DONE, "1")], 2)],
        ),
        "reopen-last-event-id": (
            [[turn(START + CALL), turn(CALL + DONE, "1")], [turn(""), turn(WHOLE)]],
            [([turn(START), turn(DONE, last)], 2) for last in (None, "2", "x")],
        ),
        "protocol-version": ([], [([start(1, 426)], 1)]),
        "idempotency-key": (
            [[tool_result(202)]],
            [
                ([tool_result(key="d")], 1),
                ([tool_result(key=None)], 1),
                ([tool_result(404, key=None)], -1),
            ],
        ),
        "result-wrongly-accepted": (
            [
                [tool_result(), turn(WHOLE), tool_result(409)],
                [turn(START + DONE), tool_result(404), tool_result(410)],
            ],
            [
                ([turn(WHOLE), tool_result(), tool_result(202)], 3),
                ([tool_result(), turn(START + DONE)], 1),
            ],
        ),
    },
}
EVERY = [(name, rule, *pair) for name, of in CASES.items() for rule, pair in of.items()]


@pytest.fixture(scope="module")
def check():
    loaded = {name: load_codecs(ROOT / "schema" / name, None) for name in CASES}

    def run(name, capture):
        """Each finding as its rule and its line, negative for a warning."""
        if isinstance(capture, list):
            capture = "".join(json.dumps(each) + "\n" for each in capture)
        codecs, found = loaded[name], []
        chosen = codecs.contract.definitions.get("ToolResultView")
        rulebook = load_rulebook(ROOT / "schema" / name)
        captures = Captures(codecs, rulebook, found.append, None, chosen)
        captures.check(io.BytesIO(capture.encode()), "capture")
        return [(f.rule, f.line if f.severity == "error" else -f.line) for f in found]

    return run


@pytest.mark.parametrize(
    ("name", "capture"),
    [pytest.param(n, each, id=rule) for n, rule, kept, _ in EVERY for each in kept],
)
def test_a_rule_passes(check, name, capture):
    assert check(name, capture) == []


@pytest.mark.parametrize(
    ("name", "rule", "capture", "line"),
    [pytest.param(n, r, *each, id=r) for n, r, _, broken in EVERY for each in broken],
)
def test_a_rule_fails(check, name, rule, capture, line):
    assert check(name, capture) == [(rule, line)]


@pytest.mark.parametrize("name", CASES)
def test_every_rule_has_cases(name):
    assert set(contract_explanations(ROOT / "schema" / name)) == set(CASES[name])


@pytest.mark.parametrize(
    ("rule", "refused", "accepted"),
    [
        ("protocol-version", start(2, 426), start(2, 200)),
        (
            "result-wrongly-accepted",
            tool_result(413, result=LARGE),
            tool_result(200, result=LARGE),
        ),
    ],
)
def test_a_bad_request_is_the_servers_fault_only_if_served(
    check, rule, refused, accepted
):
    assert check("askg", [refused]) == [("invalid-message", 1)]
    assert (rule, 1) in check("askg", [accepted])


def test_an_invalid_message_does_not_make_later_ones_look_wrong(check):
    stream = START + event(2, "tool-call", args=1) + ACK + DONE
    assert check("askg", stream) == [("invalid-message", 7)]
    frames = [HELLO[0] | {"params": {"capabilities": 1}}, HELLO[1], NEW, OPENED]
    assert check("acp", frames) == [("invalid-message", 1)]


def damaged(value, pick):
    if not (isinstance(value, dict) and value) or pick.random() < 0.1:
        return pick.choice([None, 1, -1, 1.5, "x", "\ud83d", [], {}, True, 10**400])
    key = pick.choice(list(value))
    rest = {name: each for name, each in value.items() if name != key}
    return rest if pick.random() < 0.3 else value | {key: damaged(value[key], pick)}


@pytest.mark.parametrize("name", CASES)
def test_no_damaged_message_crashes_a_rule(check, name):
    pick = random.Random(1)
    captures = [each for n, _, _, broken in EVERY if n == name for each, _ in broken]
    for capture in captures:
        mixed = []
        for _ in range(40):
            if isinstance(capture, list):
                mixed += [pick.choice([each, damaged(each, pick)]) for each in capture]
                continue
            for line in capture.splitlines():
                if line.startswith("data") and pick.random() < 0.5:
                    line = f"data: {json.dumps(damaged(json.loads(line[5:]), pick))}"
                mixed.append(line + "\n")
        whole = capture + (mixed if isinstance(capture, list) else "".join(mixed))
        assert check(name, whole)


@pytest.mark.parametrize(
    ("name", "file", "lines"),
    [
        ("acp", "acp-session.jsonl", []),
        ("acp", "acp-editor-buffers.jsonl", [6, 8]),
        ("askg", "askg-turn.sse", []),
    ],
)
def test_recorded_traffic(wirepact, shared, name, file, lines):
    capture = shared / "traffic" / file
    run = wirepact("validate", ROOT / "schema" / name, capture, "--format", "json")
    assert [(f["line"], f["path"]) for f in run.findings] == [
        (line, "sessionId") for line in lines
    ]
    assert run.status == bool(lines)
