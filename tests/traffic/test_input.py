"""Layouts, encodings, limits and the command line."""

import io
import json
import os
import subprocess
import sys
import tracemalloc
from importlib import import_module

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from frames import call, result
from wirepact.bindings import import_bindings
from wirepact.traffic.captures import Captures
from wirepact.traffic.payloads import load_codecs
from wirepact.traffic.rulebook import Rulebook

GOOD, BAD = '{"kind":"circle","radius":1}', '{"kind":"circle","radius":true}'
SHAPE = ("--type", "Shape")
PRETTY = '{\n  "kind": "circle",\n\n  "radius": true\n}\n'


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("text", "line"),
    [
        (f"{GOOD}\n\n \n{BAD}\n{GOOD}", 4),
        (f"\n{PRETTY}", 5),
        (f": hello\n\nid: 1\ndata: {GOOD}\n\n\n: ping\nevent: x\ndata:{BAD}\n\n", 9),
    ],
)
def test_marks_line_ends_and_blanks_change_nothing(
    validate, shop, mark, end, text, line
):
    run = validate(shop, mark + text.replace("\n", end), *SHAPE)
    assert (run.errors, run.warnings) == ([(line, "invalid-message")], [])


@pytest.mark.parametrize(
    ("capture", "lines"),
    [
        (f"{GOOD}\nlistening on stdio\n{GOOD}\n", [2]),
        (f"starting\n{GOOD}\n", [1]),
        (f"{GOOD[:8]}\n{GOOD}\n", [1]),
        (f"{GOOD[:5]}\n{GOOD[:5]}\n{GOOD}\n", [1, 2]),
        (f"{GOOD}\n{GOOD[:-3]}", [2]),
        (f'{GOOD}\n{{"kind":"circle","radius":NaN}}\n', [2]),
        (GOOD.encode() + b'\n"\xff"\n', [2]),
        (GOOD + "\n" + "[" * 5000 + "]" * 5000, [2]),
        ('{\n  "kind": "circle"\n  "radius": 1\n}\n', [3]),
        ('{\n  "kind": "circle",\n  "rad', [3]),
    ],
    ids=range(10),
)
def test_what_is_not_json_is_a_finding_at_its_line(validate, shop, capture, lines):
    assert validate(shop, capture, *SHAPE).errors == [(n, "not-json") for n in lines]


@pytest.mark.parametrize("text", ["", "\ufeff", "\n \r\n", ": ping\n\n", "id: 1\n\n"])
@pytest.mark.parametrize("options", [(), SHAPE, ("--input", "json")])
def test_an_empty_file_never_passes(validate, shop, text, options):
    assert validate(shop, text, *options).status == 1


@pytest.mark.parametrize(
    ("capture", "options", "words"),
    [
        (GOOD, ["--type", "shap"], "Did you mean `Shape`?"),
        (GOOD, ["--type", ""], "has no type"),
        (GOOD, ["--input", "lines"], "Pass --type NAME"),
        (GOOD, ["--input", "http", *SHAPE], "Leave out --type"),
        (GOOD.encode("utf-16"), SHAPE, "Save it as UTF-8"),
    ],
)
def test_it_cannot_run(validate, shop, capture, options, words):
    run = validate(shop, capture, *options)
    assert run.status == 2
    assert words in run.err


def test_a_missing_file_stops_it_before_any_work(wirepact, shop, tmp_path):
    run = wirepact("validate", shop, tmp_path / "absent.jsonl")
    assert (run.status, run.out) == (2, "")
    assert "absent.jsonl" in run.err


def test_a_lone_schema_file_needs_no_type(validate, tmp_path):
    schema = tmp_path / "count.schema.json"
    schema.write_text('{"type": "integer", "$defs": {"Other": {"type": "string"}}}')
    assert validate(schema, [1, "2"]).errors == [(2, "invalid-message")]


def test_input_overrides_the_guess(validate, shop):
    assert validate(shop, f"{GOOD}\n{GOOD}\n", *SHAPE, "--input", "json").errors == [
        (2, "not-json")
    ]
    assert len(validate(shop, PRETTY, *SHAPE, "--input", "lines").errors) == 4


def test_a_batch_may_be_pretty_printed(validate, shop):
    batch = json.dumps([call("ping", id=1), result(1, None)], indent=2)
    assert validate(shop, batch).findings == []


@pytest.mark.parametrize(
    ("text", "errors", "warnings"),
    [
        ('data: {"kind":"circle",\n: mid\ndata: "radius":1}\nretry: 5\n\n', [], []),
        (f"data: {GOOD}\n\n: bye", [], []),
        (f"data: {GOOD}\n", [], [(1, "cut-short")]),
        (f"data: {GOOD}\n\nid: 2\ndata: {GOOD[:9]}", [(4, "cut-short")], []),
        (f"data: {GOOD}\n\nid: 2\n", [(3, "cut-short")], []),
        (
            f"data: oops\n\ndata: {BAD}\n\n",
            [(1, "not-json"), (3, "invalid-message")],
            [],
        ),
        (f"date: {GOOD}\n\ndata: {GOOD}\n\n", [(1, "bad-stream-line")], []),
    ],
)
def test_event_streams(validate, shop, text, errors, warnings):
    run = validate(shop, text)
    assert (run.errors, run.warnings) == (errors, warnings)


PLACE = {
    "method": "post",
    "path": "/orders/7?x=1",
    "body": {"shapes": []},
    "status": 409,
}
WATCH = {"method": "POST", "path": "/orders/watch", "status": 200}


@pytest.mark.parametrize(
    ("exchange", "errors", "warnings"),
    [
        (PLACE | {"status": 200, "answer": {"total": 1}, "time": 5}, [], []),
        (PLACE | {"status": 200, "answer": {}}, ["invalid-message"], []),
        (PLACE | {"status": 200}, ["invalid-message"], []),
        (PLACE | {"body": None}, ["invalid-message"], []),
        (PLACE | {"status": 204}, ["unknown-status"], []),
        (PLACE | {"status": 503}, [], ["unknown-status"]),
        (PLACE | {"status": "409"}, ["bad-exchange"], []),
        (PLACE | {"method": "GET"}, ["unknown-route"], []),
        (PLACE | {"path": "/orders/7/8"}, ["unknown-route"], []),
        (WATCH | {"stream": f"data: {GOOD}\r\n\r\n"}, [], []),
        (WATCH | {"stream": f"data: {BAD}\n\n"}, ["invalid-message"], []),
        (WATCH | {"stream": "data: {"}, [], ["cut-short"]),
        (WATCH, ["bad-exchange"], []),
        (PLACE | {"stream": "data: 1"}, [], ["undeclared-payload"]),
    ],
)
def test_http_exchanges(validate, shop, exchange, errors, warnings):
    run = validate(shop, [PLACE, exchange])
    assert run.errors == [(2, rule) for rule in errors]
    assert run.warnings == [(2, rule) for rule in warnings]


def test_routes_never_exercised_are_named(validate, shop):
    assert validate(shop, [PLACE]).summary["unexercised"]["routes"] == ["watch"]


@pytest.mark.parametrize(
    ("text", "errors"),
    [
        (f'"{"x" * 999}"\n{BAD}\n', [(1, "message-too-long"), (2, "invalid-message")]),
        (
            "data: [\n" + "data: 1,\n" * 99 + f"\ndata: {BAD}\n\n",
            [(1, "message-too-long"), (102, "invalid-message")],
        ),
        ("[\n" + "  1,\n" * 99 + "  1\n]", [(1, "message-too-long")]),
    ],
    ids=["line", "event", "document"],
)
def test_an_overlong_message_is_skipped(validate, shop, monkeypatch, text, errors):
    runtime = import_module("._json", import_bindings(shop).__name__)
    monkeypatch.setattr(runtime, "MAX_MESSAGE_BYTES", 100)
    assert validate(shop, text, *SHAPE).errors == errors


@pytest.fixture(scope="module")
def codecs(shop):
    return load_codecs(shop, None)


def findings_of(codecs, stream, chosen=None):
    findings = []
    Captures(codecs, Rulebook(), findings.append, None, chosen).check(stream, "capture")
    return findings


PARTS = st.sampled_from(
    [
        '"circle"',
        '"square"',
        "1",
        "1.0",
        "1.5",
        "1e999",
        "true",
        "null",
        "[]",
        '"\\ud83d"',
    ]
)


@settings(max_examples=150)
@given(st.lists(st.tuples(st.sampled_from(["kind", "radius", "side", "x"]), PARTS)))
def test_the_verdict_is_the_codecs(codecs, shop_package, members):
    for start in ([], [("kind", '"circle"'), ("radius", "1")]):
        text = (
            "{" + ",".join(f'"{key}":{value}' for key, value in start + members) + "}"
        )
        try:
            accepted = bool(shop_package.codecs.Shape.decode(text))
        except shop_package.ContractError:
            accepted = False
        framed = f'{{"jsonrpc":"2.0","method":"drawn","params":{text}}}'
        for capture in (framed, f"data: {text}\n\n"):
            assert accepted == (not findings_of(codecs, io.BytesIO(capture.encode())))


@pytest.fixture(scope="module")
def shop_package(shop):
    return import_bindings(shop)


def transcript(requests):
    pairs = ((call("ping", id=n), result(n, None)) for n in range(requests))
    return "".join(
        json.dumps(frame) + "\n" for pair in pairs for frame in pair
    ).encode()


def test_memory_is_flat(codecs):
    peaks = []
    for requests in (10, 1000, 10_000):
        stream = io.BytesIO(transcript(requests))
        tracemalloc.start()
        assert findings_of(codecs, stream) == []
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < peaks[1] + 50_000


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
def test_standard_input_is_read_with_progress_only_on_a_terminal(shop):
    command = [sys.executable, "-m", "wirepact", "validate", shop, "-"]
    given = {"input": transcript(1500), "stdout": subprocess.PIPE, "check": True}
    piped = subprocess.run(command, stderr=subprocess.PIPE, **given)
    assert b"3,000 messages" in piped.stdout
    assert piped.stderr == b""
    screen, terminal = os.openpty()
    shown = subprocess.run(command, stderr=terminal, **given)
    os.close(terminal)
    assert b"\r2,048 lines" in os.read(screen, 1000)
    os.close(screen)
    assert shown.stdout == piped.stdout
