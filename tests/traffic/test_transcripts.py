from itertools import permutations

import pytest

from frames import call, refusal, result
from wirepact.traffic import pending

ORDER, RECEIPT = call("order", {"shapes": []}, id=1), result(1, {"total": 3})
CONFIRM, CONSENT = call("confirm", {"text": "?"}, id=1), result(1, {"agreed": True})
DRAWN = call("drawn", {"kind": "circle", "radius": 1})


def test_it_goes_on_and_says_line_path_expected_and_found(validate, shop):
    bad = call("order", {"shapes": [{"kind": "circle", "radius": "2"}]}, id=1)
    run = validate(shop, [bad, DRAWN, result(1, {})])
    assert run.errors == [(1, "invalid-message"), (3, "invalid-message")]
    first, second = run.findings
    assert (first["type"], first["path"]) == ("Order", "shapes[0].radius")
    assert "buyer's params of order, expected an integer" in first["message"]
    assert 'found "2"' in first["message"]
    assert "shop's result" in second["message"]


@pytest.mark.parametrize("requests", list(permutations([ORDER, CONFIRM])))
@pytest.mark.parametrize(
    "responses",
    [
        *permutations([RECEIPT, CONSENT]),
        *permutations([refusal(1), CONSENT]),
        *permutations([refusal(1), RECEIPT]),
        (refusal(1), refusal(1)),
    ],
)
def test_both_sides_may_use_one_id(validate, shop, requests, responses):
    assert validate(shop, [*requests, *responses, ORDER, RECEIPT]).findings == []


@pytest.mark.parametrize("first", [True, False])
@pytest.mark.parametrize("other", [CONFIRM, call("log", id=1)])
def test_a_bad_result_under_a_shared_id_is_found(validate, shop, first, other):
    responses = [result(1, {"total": "3"}), CONSENT][:: 1 if first else -1]
    run = validate(shop, [ORDER, other, *responses])
    assert [rule for _, rule in run.errors] == ["invalid-message"]
    assert run.findings[0]["type"] == "Receipt"
    if other is CONFIRM:
        assert run.findings[0]["line"] == (3 if first else 4)


def test_a_side_may_reuse_an_id_once_it_is_refused(validate, shop):
    frames = [ORDER, CONFIRM, refusal(1), CONFIRM, CONSENT, RECEIPT]
    assert validate(shop, frames).findings == []


@pytest.mark.parametrize(
    ("frames", "errors"),
    [
        ([call("ping"), call("ping", id="p"), result("p", [1])], []),
        ([call("order", id=1), RECEIPT], [(1, "invalid-message")]),
        ([refusal(None, -32700)], []),
        ([ORDER, result(1.0, {"total": 1})], []),
        ([[ORDER, DRAWN], [RECEIPT]], []),
        ([[DRAWN, 7]], [(1, "bad-envelope")]),
        ([[]], [(1, "bad-envelope")]),
        ([RECEIPT], [(1, "unexpected-response")]),
        ([ORDER, RECEIPT, RECEIPT], [(3, "unexpected-response")]),
        ([ORDER, result("1", {}), RECEIPT], [(2, "unexpected-response")]),
        ([ORDER, ORDER, RECEIPT, RECEIPT], [(2, "duplicate-id")]),
        ([call("ordr", id=1), refusal(1, -32601)], [(1, "unknown-method")]),
        ([call("order", {"shapes": []})], [(1, "wrong-call-kind")]),
        ([DRAWN | {"id": 1}, result(1, None)], [(1, "wrong-call-kind")]),
        ([ORDER | {"jsonrpc": "1.0"}, RECEIPT], [(1, "bad-envelope")]),
        ([ORDER | {"id": True}], [(1, "bad-envelope")]),
        ([DRAWN | {"method": ["drawn"]}], [(1, "bad-envelope")]),
        ([call(5, id=1), refusal(1, -32600)], [(1, "bad-envelope")]),
        ([DRAWN | {"result": 1}], [(1, "bad-envelope")]),
        ([call("log", "text", id=1), result(1, None)], [(1, "bad-envelope")]),
        ([ORDER, RECEIPT | refusal(1)], [(2, "bad-envelope")]),
        ([ORDER, {"jsonrpc": "2.0", "id": 1}], [(2, "bad-envelope")]),
        ([ORDER, refusal(1, "bad")], [(2, "bad-envelope")]),
        ([{"total": 1}], [(1, "bad-envelope")]),
    ],
)
def test_envelopes(validate, shop, frames, errors):
    run = validate(shop, frames)
    assert (run.errors, run.warnings) == (errors, [])


def test_an_unanswered_request_is_a_warning_at_its_line(validate, shop):
    assert validate(shop, [DRAWN, ORDER, DRAWN]).warnings == [(2, "no-response")]


@pytest.mark.parametrize("limit", [("MAX_PENDING_IDS", 2), ("MAX_PENDING_BYTES", 160)])
def test_pending_requests_are_bounded(validate, shop, monkeypatch, limit):
    monkeypatch.setattr(pending, *limit)
    answered = [ORDER, RECEIPT] * 5
    run = validate(
        shop, [*answered, *(ORDER | {"id": n} for n in range(1, 5)), RECEIPT]
    )
    assert run.errors == [(15, "unexpected-response")]
    assert run.warnings == [
        (13, "too-many-pending"),
        (13, "no-response"),
        (14, "no-response"),
    ]


def test_the_summary_names_what_was_never_exercised(validate, wirepact, shop, tmp_path):
    summary = validate(shop, [ORDER, DRAWN, RECEIPT]).summary
    assert summary["messages"] == 3
    assert summary["unexercised"] == {
        "methods": ["ping", "confirm", "log"],
        "routes": [],
        "arms": {"Shape": ["Square"]},
    }
    text = wirepact("validate", shop, tmp_path / "a capture").out
    assert "methods: ping, confirm, log\n  arms of Shape: Square" in text
