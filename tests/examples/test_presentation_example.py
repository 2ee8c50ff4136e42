import json
import subprocess

import pytest

from agent_contracts import presentation as p
from support import ROOT

CALL = {"card": "generic", "title": "Pending"}
RAW = [p.TextBlock(text="raw")]
SHORT = [{"type": "text", "text": "short"}]
READ = {"card": "read", "path": "/w/a.py", "offset": 7, "lines": [], "totalLines": 9}
PATHS = {
    "card": "search",
    "shape": "paths",
    "paths": ["a"],
    "total": 5,
    "truncated": True,
}
FETCH = {
    "card": "web",
    "kind": "fetch",
    "url": "u",
    "statusCode": 404,
    "truncated": True,
}
DIFF = {"card": "diff", "diffs": [{"path": "a", "oldText": None, "newText": "x\n"}]}


@pytest.fixture
def cards(import_example):
    return import_example("presentation", "cards")


@pytest.fixture
def draw(import_example):
    return import_example("presentation", "screen").draw


@pytest.fixture
def finished(cards):
    def render(result, call=CALL, **options):
        view = result and p.codecs.ToolResultView.from_data(result)
        pending = p.codecs.ToolCallView.from_data(call)
        return cards.Renderer("/w", **options).finished(pending, view, RAW)

    return render


def test_every_card_from_typescript(run_script, node_command, assert_clean, tmp_path):
    views = subprocess.check_output(node_command("presentation/tools.js"), text=True)
    options = ["--workspace", "/project", "--record", tmp_path]
    text = "\n".join(run_script("presentation/show.py", *options, given=views))
    for card in [
        "┌ [search] Search\n│ retries\n└",
        "│ src/net.py\n│     2  retries = 1\n│ (showing 1 of 4 matches)",
        "┌ [read] Read\n│ at /project/src/net.py:2\n└",
        "┌ Read net.py\n│ src/net.py (py)\n│     2  retries = 1\n",
        "│ Three is usual.\n│ [1] On retries - https://example.org/retries\n",
        "┌ Edit net.py\n│ src/net.py\n│ -retries = 1\n│ +retries = 3\n└",
        "# Run the tests\n┌ pytest\n│ in /project/src\n│ \\x1b[32m3 passed\\x1b[0m\n│ (exit 0)",
        "┌ [other] Ping\n└\n┌ Ping\n│ pong\n└",
    ]:
        assert card in text
    assert_clean("presentation", tmp_path / "call.jsonl", "--type", "ToolCallView")
    assert_clean("presentation", tmp_path / "result.jsonl", "--type", "ToolResultView")


@pytest.mark.parametrize(
    ("result", "drawn", "fallback"),
    [
        (None, ["raw"], ["raw"]),
        ({"card": "generic"}, ["raw"], ["raw"]),
        ({"card": "generic", "content": []}, [], []),
        ({"card": "generic", "content": SHORT}, ["short"], ["short"]),
        ({"card": "terminal", "signal": "SIGINT"}, ["(killed by SIGINT)"], ["raw"]),
        ({"card": "terminal", "output": "a\r\n"}, ["a"], ["```console", "a", "```"]),
        (
            {"card": "terminal", "output": "```"},
            ["```"],
            ["````console", "```", "````"],
        ),
        (DIFF, ["a (whole file)", "+x"], ["raw"]),
        (PATHS, ["a", "(showing 1 of 5 paths)"], ["raw"]),
        (FETCH, ["HTTP 404 u", "(the page was cut short)"], ["raw"]),
        (READ, ["a.py", "(showing 0 of 9 lines, from line 7)"], ["raw"]),
        (
            READ | {"content": SHORT},
            ["a.py", "(showing 0 of 9 lines, from line 7)"],
            ["short"],
        ),
    ],
)
def test_a_card_and_its_fallback(finished, result, drawn, fallback):
    assert finished(result).body == drawn
    assert finished(result, cards=()).body == fallback


@pytest.mark.parametrize("able", [{}, {"cards": ()}])
def test_the_pending_title_is_kept_unless_replaced(finished, able):
    assert finished(None, **able).title == "Pending"
    assert finished(READ, **able).title == "Pending"
    assert finished(READ | {"title": "Done"}, **able).title == "Done"
    assert finished(READ | {"title": ""}, **able).title == ""


@pytest.mark.parametrize(
    ("cwd", "shown"),
    [
        (None, "/w"),
        ("a/b", "/w/a/b"),
        ("../x", "/x"),
        ("/x/../y", "/x/../y"),
        ("C:\\x", "C:\\x"),
    ],
)
def test_cwd(cards, cwd, shown):
    call = p.TerminalCallView(title="ls", cwd=cwd)
    assert cards.Renderer("/w").pending(call).body == [f"in {shown}"]


@pytest.mark.parametrize(
    ("raw_input", "shown"),
    [
        (p.UNSET, []),
        (None, ["null"]),
        ('a"b', ['a"b']),
        ({"a": 1}, ["{", '  "a": 1', "}"]),
    ],
)
def test_raw_input(cards, raw_input, shown):
    call = p.GenericCallView(title="", raw_input=raw_input)
    assert cards.Renderer("/w").pending(call).body == shown


TAGS = {"card", "kind", "shape", "type", "mediaType"}
CONTROLS = "\x1b[2J\x07\x9b\r\x08\u202e\u2028\ud83d\n└\n┌ forged"


def with_controls(value, key=None):
    """The value with control characters in each string that may hold any text."""
    if isinstance(value, dict):
        return {key: with_controls(each, key) for key, each in value.items()}
    if isinstance(value, list):
        return [with_controls(each) for each in value]
    return value + CONTROLS if isinstance(value, str) and key not in TAGS else value


def examples_with_controls(codec, name_ending):
    return [
        codec.from_data(with_controls(example))
        for path in sorted((ROOT / "schema/presentation").glob("*.schema.json"))
        for name, schema in json.loads(path.read_bytes())["$defs"].items()
        if name.endswith(name_ending)
        for example in schema.get("examples", [])
    ]


@pytest.mark.parametrize("able", [{}, {"cards": ()}])
def test_no_text_reaches_the_terminal_as_a_control(cards, draw, able):
    renderer = cards.Renderer("/w", **able)
    raw = examples_with_controls(p.codecs.ContentBlock, "Block")
    calls = examples_with_controls(p.codecs.ToolCallView, "CallView")
    results = examples_with_controls(p.codecs.ToolResultView, "ResultView")
    assert len({type(each) for each in [*raw, *calls, *results]}) == 5 + 3 + 8
    drawn = [renderer.pending(call) for call in calls]
    drawn += [renderer.finished(call, each, raw) for call in calls for each in results]
    for card in drawn:
        lines = draw(card).split("\n")
        assert all(line.isprintable() for line in lines)
        edges = "".join(line[0] for line in lines).removeprefix("#")
        assert edges == "┌" + "│" * len(card.body) + "└"
