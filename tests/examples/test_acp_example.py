import io
import json
import subprocess

import pytest

from agent_contracts import acp
from agent_contracts.acp import operations


@pytest.fixture
def connection(import_example):
    return import_example("acp", "connection")


def test_a_whole_conversation(run_script, node_command, assert_clean, tmp_path):
    record = tmp_path / "acp.jsonl"
    agent = node_command("acp/agent.js")
    assert run_script("acp/editor.py", "--trust", "--record", record, *agent) == [
        "agent: 'sorter'",
        "thought: 'I need the text first.'",
        "tool: 'sort' pending",
        "tool: 'sort' completed",
        "message: 'I sorted '",
        "message: 'fruit.txt.'",
        "turn ended: end_turn",
        "result: end_turn",
        r"buffers: {'/notes/fruit.txt': 'apple\nfig\npear\n'}",
        "result: cancelled",
    ]
    frames = map(json.loads, record.read_bytes().splitlines())
    assert {each.get("method") for each in frames} == {None, *operations.METHODS}
    assert_clean("acp", record)


def test_a_rejected_tool_changes_nothing(
    run_script, node_command, assert_clean, tmp_path
):
    record = tmp_path / "acp.jsonl"
    lines = run_script(
        "acp/editor.py", "--record", record, *node_command("acp/agent.js")
    )
    assert "tool: 'sort' failed" in lines
    assert r"buffers: {'/notes/fruit.txt': 'pear\nfig\napple\n'}" in lines
    assert_clean("acp", record)


def test_the_agent_keeps_the_session_rules(
    connection, node_command, assert_clean, tmp_path
):
    record, pipe = tmp_path / "acp.jsonl", subprocess.PIPE
    with (
        record.open("wb") as transcript,
        subprocess.Popen(node_command("acp/agent.js"), stdin=pipe, stdout=pipe) as node,
    ):
        agent = connection.Connection(node.stdout, node.stdin, transcript)
        with pytest.raises(connection.RpcError, match="First initialize"):
            agent.call(operations.SESSION_NEW, acp.AcpSessionNewParams())
        hello = acp.AcpInitializeParams(capabilities=["permission"])
        agent.call(operations.INITIALIZE, hello)
        prompt = acp.AcpSessionPromptParams(session_id="unknown", prompt="sort a")
        with pytest.raises(connection.RpcError, match="no session"):
            agent.call(operations.SESSION_PROMPT, prompt)
        opened = agent.call(operations.SESSION_NEW, acp.AcpSessionNewParams())
        prompt.session_id = opened.session_id
        # Without `fs`, the agent must not ask for the file.
        assert agent.call(operations.SESSION_PROMPT, prompt).stop_reason == "refused"
    assert_clean("acp", record)


def test_the_agent_answers_bad_frames_with_errors(node_command):
    lines = [
        "{",
        "null",
        '{"jsonrpc":"2.0","id":1,"method":"unknown"}',
        '{"jsonrpc":"2.0","id":2,"method":"initialize","params":{"capabilities":1}}',
    ]
    out = subprocess.check_output(
        node_command("acp/agent.js"), input="\n".join(lines), text=True, timeout=60
    )
    codes = [json.loads(line)["error"]["code"] for line in out.splitlines()]
    assert sorted(codes) == [-32700, -32602, -32601, -32600]


def test_the_client_refuses_bad_requests_and_notices_a_closed_pipe(connection):
    incoming = io.BytesIO(
        b'{"jsonrpc":"2.0","id":1,"method":"fs/read_text_file","params":{"path":"a"}}\n'
        b'{"jsonrpc":"2.0","id":2,"method":"unknown"}\n'
    )
    outgoing = io.BytesIO()
    agent = connection.Connection(incoming, outgoing)
    agent.serve(operations.FS_READ_TEXT_FILE, pytest.fail)
    with pytest.raises(ConnectionError):
        agent.call(operations.INITIALIZE, acp.AcpInitializeParams())
    _, no_session, unknown = map(json.loads, outgoing.getvalue().splitlines())
    assert no_session["error"]["code"] == -32602
    assert "sessionId" in no_session["error"]["message"]
    assert unknown["error"]["code"] == -32601
