"""Python's codecs and the guards, on this project's contracts."""

import importlib
import json

import pytest

from support import ROOT
from typescript_output.workspace import Workspace

NAMES = ["presentation", "acp", "askg"]


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    space = Workspace(tmp_path_factory.mktemp("interchange"))
    for name in NAMES:
        space.add(name, ROOT / "schema" / name)
    space.compile()
    return space


def package(name):
    return importlib.import_module(f"agent_contracts.{name}")


def examples(workspace, name):
    return [
        (each.name, getattr(package(name).codecs, each.name), value)
        for each in workspace.contracts[name].definitions.values()
        for value in each.notes.examples
    ]


def damaged(value):
    """The value with one part changed or removed, in every such way."""
    yield from (None, True, -1, 0.5, "Not a name", [], {})
    if isinstance(value, dict):
        for key, member in value.items():
            yield {other: value[other] for other in value if other != key}
            yield from (value | {key: each} for each in damaged(member))
    elif isinstance(value, list) and value:
        yield from ([each, *value[1:]] for each in damaged(value[0]))


def fits(codec, value, error):
    try:
        codec.from_data(value)
    except error:
        return False
    return True


@pytest.mark.parametrize("name", NAMES)
def test_what_python_encodes_is_accepted_and_comes_back_equal(workspace, name):
    extra = {"__proto__": ["é\ud83d", None, 0.1]}
    sent = [
        (type, codec, codec.from_data(v | extra if isinstance(v, dict) else v))
        for type, codec, v in examples(workspace, name)
    ]
    answers = workspace.judge([(name, t, c.encode(v).decode()) for t, c, v in sent])
    assert len(sent) > 10
    for (_, codec, value), answer in zip(sent, answers, strict=True):
        assert codec.decode(answer["text"]) == value


@pytest.mark.parametrize("name", NAMES)
def test_both_languages_give_one_verdict_on_damaged_values(workspace, name):
    cases = [
        (type, each, fits(codec, each, package(name).ContractError))
        for type, codec, value in examples(workspace, name)
        for each in damaged(value)
    ]
    answers = workspace.judge([(name, t, json.dumps(v)) for t, v, _ in cases])
    assert {verdict for *_, verdict in cases} == {True, False}
    assert not [c for c, a in zip(cases, answers, strict=True) if c[2] != a["accepted"]]


def test_the_size_limit_falls_on_the_same_byte(workspace):
    askg = package("askg")
    payload = {"turnId": "", "toolCallId": "", "status": "ok", "truncated": False}
    # Quotes, a two-byte letter, an emoji, an escaped line end and a lone surrogate.
    room = askg.MAX_TOOL_RESULT_BYTES - (2 + 2 + 4 + 2 + 6)
    values = [
        payload | {"elapsedMs": 1, "result": "é😀\n\ud800" + "x" * size}
        for size in (room, room + 1)
    ]
    codec = askg.codecs.ToolResultPayload
    answers = workspace.judge([("askg", codec.name, json.dumps(v)) for v in values])
    assert [each["accepted"] for each in answers] == [True, False]
    assert [fits(codec, each, askg.ContractError) for each in values] == [True, False]
