"""Each exported constant is the one that the codecs enforce."""

import pytest

from agent_contracts import askg

MANIFEST = {
    "source": "headless",
    "title": "",
    "description": "",
    "writeTier": "read",
    "confirm": "never",
    "timeoutMs": 1,
}
RESULT = {
    "turnId": "t",
    "toolCallId": "c",
    "status": "ok",
    "truncated": False,
    "elapsedMs": 1,
}


def test_values():
    assert askg.ASKG_PROTOCOL_VERSION == 1
    assert askg.MAX_TOOL_RESULT_BYTES == 256 * 1024
    assert askg.TOOL_NAME_PATTERN == "^[a-z0-9][a-z0-9_.]{0,47}$"


@pytest.mark.parametrize(
    ("version", "valid"),
    [(1, True), (1.0, True), (2, False), (True, False), ("1", False)],
)
def test_protocol_version(accepts, version, valid):
    request = {"protocolVersion": version, "turnId": "t", "input": ""}
    assert accepts(askg.codecs.ASKGTurnRequest, request) == valid


@pytest.mark.parametrize(
    "codec", [askg.codecs.ToolManifest, askg.codecs.ClientToolManifest]
)
def test_tool_name_pattern(accepts, codec):
    good = ["a", "7", "pane.open_2", "a" * 48]
    bad = ["", "A", "_a", "a b", "a" * 49, "a\n", "é", "٣"]
    assert [n for n in good + bad if accepts(codec, MANIFEST | {"name": n})] == good


@pytest.mark.parametrize(
    ("character", "size"), [("a", 1), ("é", 2), ("\n", 2), ("🙂", 4), ("\ud83d", 6)]
)
def test_result_size_is_counted_in_compact_utf8(accepts, character, size):
    count, rest = divmod(askg.MAX_TOOL_RESULT_BYTES - len('{"k":[1,""]}'), size)
    text = character * count + "a" * rest
    codec = askg.codecs.ToolResultPayload
    assert accepts(codec, RESULT | {"result": {"k": [1, text]}})
    assert not accepts(codec, RESULT | {"result": {"k": [1, text + "a"]}})


def test_only_the_result_counts_towards_the_size(accepts):
    note = "a" * (askg.MAX_TOOL_RESULT_BYTES + 1)
    assert accepts(askg.codecs.ToolResultPayload, RESULT | {"note": note})


def test_encoding_enforces_them_too():
    result = askg.codecs.ToolResultPayload.from_data(RESULT)
    result.result = "a" * askg.MAX_TOOL_RESULT_BYTES
    manifest = askg.codecs.ToolManifest.from_data(MANIFEST | {"name": "a"})
    manifest.name = "A"
    request = askg.ASKGTurnRequest(turn_id="t", input="", protocol_version=2)
    for codec, value, path in [
        (askg.codecs.ToolResultPayload, result, "$.result"),
        (askg.codecs.ToolManifest, manifest, "$.name"),
        (askg.codecs.ASKGTurnRequest, request, "$.protocolVersion"),
    ]:
        with pytest.raises(askg.ContractError) as caught:
            codec.encode(value)
        assert caught.value.path == path
