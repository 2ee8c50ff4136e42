import json
import subprocess
from contextlib import ExitStack
from dataclasses import replace

import httpx
import pytest

from agent_contracts import askg

REQUEST = askg.ASKGTurnRequest(turn_id="t", input="Price of ACME?")


@pytest.fixture
def record(tmp_path):
    return tmp_path / "askg.jsonl"


@pytest.fixture
def start_server(node_command, record):
    with ExitStack() as stack:

        def start(*options):
            command = [*node_command("askg/server.js"), "--record", record, *options]
            server = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
            stack.enter_context(server)
            stack.callback(server.terminate)
            return server.stdout.readline().strip()

        yield start


@pytest.fixture
def host(import_example):
    return import_example("askg", "tool_host")


@pytest.fixture
def http(start_server):
    with httpx.Client(base_url=start_server(), timeout=60, trust_env=False) as client:
        yield client


@pytest.mark.parametrize(("drop_after", "streams"), [(99, 1), (3, 3), (1, 8)])
def test_nothing_is_lost_or_repeated(
    start_server, run_script, record, assert_clean, drop_after, streams
):
    url = start_server("--drop-after", str(drop_after))
    assert run_script("askg/tool_host.py", url, "Price of ACME?") == [
        "accepted: ['market.price']",
        "1 session",
        "2 text-delta",
        "3 tool-call",
        "4 tool-result-ack",
        "5 tool-executed",
        "6 text-delta",
        "7 text-delta",
        "8 done",
        "answer: 'Checking ACME. It is at 41.5.'",
    ]
    paths = [json.loads(line)["path"] for line in record.read_bytes().splitlines()]
    assert sum(path.endswith("/turn") for path in paths) == streams
    assert sum(path.endswith("/tool-result") for path in paths) == 1
    assert_clean("askg", record)


def test_a_result_can_be_posted_twice(host, http, record, assert_clean):
    session = host.Session(http, host.OFFER)
    types = []
    for event in session.turn(REQUEST):
        types.append(event.type)
        if event.type == "tool-call":
            result = host.run_tool(event)
            assert not session.post_result(replace(result, tool_call_id="unknown"))
            assert session.post_result(result)
            assert session.post_result(result)
    assert types.count("tool-result-ack") == 1
    assert_clean("askg", record)


def test_a_cancelled_turn_wants_no_result(host, http, record, assert_clean):
    session = host.Session(http, host.OFFER)
    for event in session.turn(REQUEST):
        if event.type == "tool-call":
            session.cancel(REQUEST.turn_id)
            assert not session.post_result(host.run_tool(event))
    assert event.reason == "cancelled"
    assert_clean("askg", record)


def test_a_call_that_needs_confirmation_is_denied(host, http):
    offer = replace(host.OFFER, tools=[replace(host.PRICE_TOOL, confirm="always")])
    assert host.ask(host.Session(http, offer), "ACME") == "Checking ACME. No price."


def test_the_server_refuses_what_the_contract_refuses(host, http):
    offer = askg.codecs.ASKGSessionStartRequest.to_data(host.OFFER)
    newer = offer | {"protocolVersion": 2}
    assert http.post("/askg/session", json=newer).status_code == 426
    offer["tools"][0]["source"] = "server"
    assert http.post("/askg/session", json=offer).status_code == 400
    path = (
        f"/askg/session/{host.Session(http, host.OFFER).terms.session_id}/tool-result"
    )
    large = {"result": "a" * askg.MAX_TOOL_RESULT_BYTES}
    assert http.post(path, json=large).status_code == 413


def test_replayed_and_half_sent_events_are_dropped(host, http):
    terms = askg.codecs.ASKGSessionStartResponse.encode(
        host.Session(http, host.OFFER).terms
    )

    def delta(seq):
        data = {"type": "text-delta", "turnId": "t", "delta": "", "seq": seq}
        return f"id: {seq}\nevent: text-delta\ndata: {json.dumps(data)}\n\n"

    streams = [
        delta(0) + delta(1) + delta(2)[:-9],
        delta(0) + delta(1) + delta(2),
        "",
        "",
    ]
    resumed_from = []

    def answer(request):
        if request.url.path == "/askg/session":
            return httpx.Response(200, content=terms)
        resumed_from.append(request.headers.get("Last-Event-ID"))
        headers = {"Content-Type": "text/event-stream"}
        return httpx.Response(200, headers=headers, text=streams.pop(0))

    mock = httpx.Client(base_url=http.base_url, transport=httpx.MockTransport(answer))
    events = host.Session(mock, host.OFFER, pauses=(0, 0)).turn(REQUEST)
    assert [next(events).seq for _ in range(3)] == [0, 1, 2]
    with pytest.raises(ConnectionError):
        next(events)
    assert resumed_from == [None, "1", "2", "2"]
