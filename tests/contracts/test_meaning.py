"""What the schemas say beyond the servers' TypeScript, where drift cannot see it."""

import pytest

from agent_contracts import acp, askg, presentation

RESULT = presentation.codecs.ToolResultView
READ = {"card": "read", "path": "a", "offset": 1, "lines": [], "totalLines": 0}
PATHS = {
    "card": "search",
    "shape": "paths",
    "paths": [],
    "truncated": False,
    "total": 0,
}
DONE = {"type": "done", "turnId": "t", "reason": "complete", "seq": 1}
SUMMARY = {"elapsedMs": 0.5, "truncated": False}
UPDATE = {"kind": "agent_message_chunk", "text": "cut \ud83d", "newKey": [1]}


@pytest.mark.parametrize(
    ("codec", "valid", "change"),
    [
        (RESULT, {"card": "terminal", "exitCode": -1}, {"signal": "SIGINT"}),
        (RESULT, {"card": "terminal", "signal": "SIGINT"}, {"exitCode": 0}),
        (RESULT, READ, {"offset": 0}),
        (RESULT, READ, {"lines": [{"number": 0, "text": ""}]}),
        (RESULT, PATHS, {"total": 0.5}),
        (RESULT, PATHS, {"shape": "matches"}),
        (presentation.codecs.FileLocation, {"path": "a", "line": 1}, {"line": 0}),
        (askg.codecs.ASKGSseEvent, DONE, {"seq": 1.5}),
        (askg.codecs.ToolExecutionSummary, SUMMARY, {"rowCount": -1}),
        (askg.codecs.ASKGRejectedTool, {"name": "No!", "reason": ""}, {"name": None}),
        (acp.codecs.AcpSessionUpdate, UPDATE, {"kind": "plan"}),
    ],
)
def test_one_change_makes_it_invalid(accepts, codec, valid, change):
    assert accepts(codec, valid)
    assert not accepts(codec, valid | change)


def test_absent_differs_from_null():
    decode = askg.codecs.ToolExecutionSummary.from_data
    assert decode(SUMMARY).sample is askg.UNSET
    assert decode(SUMMARY | {"sample": None}).sample is None


def test_old_text_may_be_null_but_not_absent(accepts):
    diff = {"path": "a", "newText": ""}
    assert accepts(presentation.codecs.FileDiff, diff | {"oldText": None})
    assert not accepts(presentation.codecs.FileDiff, diff)
