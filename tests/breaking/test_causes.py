"""A change to a shared type is reported at that type, and not again at its users."""

import pytest

from support import record

S, N = {"type": "string"}, {"type": "integer"}
PART = {"$ref": "#/$defs/Part"}
NULL = {"type": "null"}


USERS = {
    "field": record(part=PART),
    "nullable": {"anyOf": [PART, NULL]},
    "nullable field": record(part={"anyOf": [PART, NULL]}),
    "closed map": {
        "type": "object",
        "patternProperties": {"^x": PART},
        "additionalProperties": False,
    },
    "map with forbidden keys": {
        "type": "object",
        "patternProperties": {"^x": False},
        "additionalProperties": PART,
    },
    "tuple": {"type": "array", "prefixItems": [PART], "items": False},
    "contains": {"type": "array", "contains": PART},
    "dependency": {"type": "object", "dependentSchemas": {"a": record(part=PART)}},
    "one or many": {"anyOf": [PART, {"type": "array", "items": PART}]},
}
CHANGES = {
    "a field's type": (record(v=S), record(v=N)),
    "a scalar": (S, N),
    "null added": (S, {"type": ["string", "null"]}),
    "from any value": ({"anyOf": [S, {}]}, S),
}


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("user", USERS)
def test_one_change_is_reported_once(user, change, breaking):
    run = breaking(
        *({"$defs": {"Part": each, "User": USERS[user]}} for each in CHANGES[change])
    )
    assert {each["type"] for each in run.findings} == {"Part"}


@pytest.mark.parametrize("user", [{"not": PART}, {"oneOf": [PART, NULL]}])
def test_a_user_that_breaks_the_other_way_has_its_own_finding(user, breaking):
    run = breaking(
        *({"$defs": {"Part": each, "User": user}} for each in CHANGES["null added"])
    )
    found = [(each["type"], each["breaks"], each["witness"]) for each in run.findings]
    assert ("User", "new-reader", None) in found
    assert not any("a different" in each["message"] for each in run.findings)
