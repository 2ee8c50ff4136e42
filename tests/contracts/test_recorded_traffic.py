"""Each payload of the recorded traffic comes back from its codec as it went in."""

import json

import pytest

from agent_contracts import askg
from agent_contracts.acp.operations import METHODS


def acp_payloads(path):
    """Each params and result, with its line and codec. No id here is used twice."""
    asked = {}
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        frame = json.loads(line)
        if "method" in frame:
            asked[frame.get("id")] = method = METHODS[frame["method"]]
            yield number, method.params, frame["params"]
        elif "result" in frame:
            yield number, asked[frame["id"]].result, frame["result"]


@pytest.mark.parametrize(
    ("name", "count", "refused_lines"),
    [("acp-session.jsonl", 30, []), ("acp-editor-buffers.jsonl", 27, [6, 8])],
)
def test_acp(shared, accepts, name, count, refused_lines):
    payloads = list(acp_payloads(shared / "traffic" / name))
    assert len(payloads) == count
    refused = [line for line, codec, data in payloads if not accepts(codec, data)]
    assert refused == refused_lines


def test_askg(shared, accepts):
    lines = (shared / "traffic" / "askg-turn.sse").read_bytes().splitlines()
    payloads = [line[5:] for line in lines if line.startswith(b"data:")]
    assert len(payloads) == 10
    codec = askg.codecs.ASKGSseEvent
    for raw in payloads:
        assert accepts(codec, json.loads(raw))
        assert json.loads(codec.encode(codec.decode(raw))) == json.loads(raw)
