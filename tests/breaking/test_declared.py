"""By default a writer sends only the keys that its schema declares."""

import pytest

from support import record

S, N = {"type": "string"}, {"type": "integer"}
PART = {"$ref": "#/$defs/Part"}
IS_A = {"properties": {"kind": {"const": "a"}}, "required": ["kind"]}


USERS = {
    "a field": record(part=PART),
    "items": {"type": "array", "items": PART},
    "a map": {"type": "object", "additionalProperties": PART},
    "a base": {"allOf": [PART, record(more=S)]},
    "overlapping arms": {"anyOf": [record("a", a=S, p=PART), record("b", b=S, p=PART)]},
    "a condition": record(kind=S) | {"if": IS_A, "then": record(part=PART)},
    "a condition on a bare object": record(kind=S, part={"type": "object"})
    | {"if": IS_A, "then": record(part=PART)},
    "a sealed union": {
        "oneOf": [record("a", a=PART), record("b", b=S)],
        "unevaluatedProperties": False,
    },
}


def using(user, part):
    return {"$defs": {"User": USERS[user], "Part": part}}


@pytest.mark.parametrize("user", USERS)
def test_adding_an_optional_field_is_safe_unless_exact(user, breaking):
    old, new = using(user, record(id=N)), using(user, record(id=N, note=S))
    assert breaking(old, new).findings == []
    assert breaking(new, old).findings == []
    (finding,) = breaking(old, new, "--exact").findings
    assert (finding["type"], finding["path"]) == ("Part", "note")


@pytest.mark.parametrize("user", USERS)
def test_one_change_is_one_finding_that_reaches_its_users(user, breaking):
    run = breaking(using(user, record(id=N)), using(user, record("id", id=N)))
    (finding,) = run.findings
    assert (finding["rule"], finding["type"]) == ("field-now-required", "Part")
    assert "It reaches User." in finding["detail"]


def conditional(inner):
    return record(kind=S, p=record(id=N)) | {"if": IS_A, "then": record(p=inner)}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (record() | {"additionalProperties": True}, record(a=S)),
        (record() | {"propertyNames": S}, record() | {"propertyNames": {"const": "a"}}),
        (record() | {"patternProperties": {"^x-": True}}, record(**{"x-a": S})),
        (
            conditional(record("z", z=S)),
            conditional(record("z", z=S | {"minLength": 1})),
        ),
        (
            {"type": "array", "items": record(), "contains": record("z", z=S)},
            {"type": "array", "items": record(), "contains": record("z", z=N)},
        ),
        (
            {"anyOf": [record("a", a=S), record("b", b=S)]},
            {"oneOf": [record("a", a=S), record("b", b=S)]},
        ),
    ],
    ids=["open", "names", "pattern", "condition", "contains", "two arms at once"],
)
def test_a_key_counts_wherever_it_is_declared(old, new, breaking):
    broken = [e for e in breaking(old, new).findings if e["breaks"] == "new-reader"]
    assert broken and all("witness" in each for each in broken)


@pytest.mark.parametrize("rule", [{"additionalProperties": S}, {"maxProperties": 2}])
def test_narrowing_a_bare_object_is_a_warning(rule, breaking):
    run = breaking(record(), record() | rule)
    assert [(e["severity"], e["breaks"]) for e in run.findings] == [
        ("warning", "new-reader")
    ]
    assert run.status == 0


@pytest.mark.parametrize(
    "part",
    [
        record() | {"not": {"const": {}}},
        record(a=False) | {"minProperties": 1},
        {"type": "array", "items": record(), "minItems": 2, "uniqueItems": True},
        {"oneOf": [record(card=S), record(iban=S)]},
        {"oneOf": [record() | {"additionalProperties": False}, record()]},
    ],
)
def test_a_part_that_needs_undeclared_keys_hides_no_change(part, breaking):
    run = breaking(*(record("p", "n", p=part, n=each) for each in (S, N)))
    found = [
        (each["path"], each["severity"], "witness" in each) for each in run.findings
    ]
    assert found == [("n", "error", True)] * 2


def test_a_condition_on_a_recursive_reference(breaking):
    inner = {"$ref": "#", "not": {"required": ["x"]}}
    run = breaking(record(n=S, next=inner), record(n=N, next=inner))
    assert [(e["path"], "witness" in e) for e in run.findings] == [("n", True)] * 2
