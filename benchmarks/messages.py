"""The messages that the codecs are timed on: contract, type, label and value."""

from typing import Any


def _manifest(index: int) -> dict[str, Any]:
    return {
        "name": f"market.quote_{index}",
        "source": "headless",
        "title": "Quote",
        "description": "The latest price of one symbol.",
        "writeTier": "read",
        "shape": "rows",
        "argument": {"kind": "ticker", "optional": True},
        "options": [{"key": "range", "description": "How far back", "type": "string"}],
        "columns": [
            {"key": key, "header": key.title()} for key in ("bid", "ask", "last")
        ],
        "confirm": "never",
        "timeoutMs": 5000,
    }


def _range(line: int) -> dict[str, Any]:
    return {
        "start": {"line": line, "character": 4},
        "end": {"line": line, "character": 19},
    }


_ROWS = [
    {"symbol": f"S{i}", "last": i + 0.25, "tags": ["a", "b"], "note": None}
    for i in range(200)
]
_CODE = "    total = sum(each.price for each in order.items)"
DELTA = {
    "type": "text-delta",
    "turnId": "turn-81",
    "delta": "The index rose ",
    "seq": 412,
}

MESSAGES: list[tuple[str, str, str, Any]] = [
    ("askg", "ASKGSseEvent", "text delta", DELTA),
    (
        "askg",
        "ASKGSseEvent",
        "tool call, free-form arguments",
        {
            "type": "tool-call",
            "seq": 4,
            "turnId": "turn-81",
            "toolCallId": "call-7",
            "name": "chart.add",
            "args": {"symbols": ["A", "B"], "log": True, "days": 30},
            "writeTier": "ui-write",
            "requiresConfirmation": False,
            "preview": None,
            "timeoutMs": 8000,
            "expiresAt": "2031-01-01T00:00:00Z",
        },
    ),
    (
        "askg",
        "ToolResultPayload",
        "200 free-form rows",
        {
            "turnId": "t",
            "toolCallId": "c",
            "status": "ok",
            "result": _ROWS,
            "truncated": False,
            "elapsedMs": 3.5,
        },
    ),
    (
        "askg",
        "ASKGSessionStartRequest",
        "40 manifests",
        {
            "protocolVersion": 1,
            "client": {"kind": "tui", "version": "3.2.0"},
            "context": {"symbol": "A"},
            "tools": [_manifest(index) for index in range(40)],
            "manifestHash": "9f2c",
        },
    ),
    (
        "acp",
        "AcpSessionUpdateNotification",
        "message chunk",
        {
            "sessionId": "s1",
            "update": {"kind": "agent_message_chunk", "text": "Renamed it. "},
        },
    ),
    (
        "acp",
        "AcpSessionUpdateNotification",
        "20 KB diff",
        {
            "sessionId": "s1",
            "update": {
                "kind": "tool_call",
                "toolCallId": "t1",
                "title": "edit",
                "status": "pending",
                "view": {
                    "kind": "diff",
                    "before": f"{_CODE}\n" * 200,
                    "after": f"{_CODE}\n" * 201,
                },
            },
        },
    ),
    (
        "presentation",
        "ToolCallView",
        "terminal call",
        {"card": "terminal", "title": "make test", "cwd": "src"},
    ),
    (
        "presentation",
        "ToolResultView",
        "500 lines read",
        {
            "card": "read",
            "path": "shop/order.py",
            "offset": 1,
            "totalLines": 900,
            "lines": [{"number": n, "text": _CODE} for n in range(1, 501)],
        },
    ),
    (
        "sdk",
        "SessionNotification",
        "message chunk",
        {
            "sessionId": "s1",
            "update": {
                "sessionUpdate": "agent_message_chunk",
                "content": {"type": "text", "text": "Done. "},
            },
        },
    ),
    (
        "sdk",
        "AgentRequest",
        "untagged union",
        {
            "id": 9,
            "method": "fs/read_text_file",
            "params": {"sessionId": "s1", "path": "/a.py", "line": 3},
        },
    ),
    (
        "lsp",
        "CompletionList",
        "100 optional-heavy items",
        {
            "isIncomplete": False,
            "items": [
                {"label": f"name{i}", "kind": 3, "sortText": f"{i:04}", "detail": "def"}
                for i in range(100)
            ],
        },
    ),
    (
        "lsp",
        "Diagnostic",
        "one diagnostic",
        {
            "range": _range(7),
            "severity": 1,
            "code": "E501",
            "source": "lint",
            "message": "Too long.",
        },
    ),
    (
        "dap",
        "DebugProtocol_StackTraceResponse",
        "30 frames",
        {
            "seq": 5,
            "type": "response",
            "request_seq": 4,
            "success": True,
            "command": "stackTrace",
            "body": {
                "stackFrames": [
                    {
                        "id": i,
                        "name": "run",
                        "line": i,
                        "column": 1,
                        "source": {"path": "/a.py"},
                    }
                    for i in range(30)
                ]
            },
        },
    ),
]

BAD_MESSAGES: list[tuple[str, str, str, Any]] = [
    ("askg", "ASKGSseEvent", "refused: a wrong field", DELTA | {"delta": 5}),
    ("askg", "ASKGSseEvent", "refused: an unknown tag", DELTA | {"type": "text"}),
]
