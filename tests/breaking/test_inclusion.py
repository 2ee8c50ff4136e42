"""Plain inclusion, for each kind of keyword. Each verdict is model-labelled."""

import jsonschema_rs
import pytest

from support import record

S, N, NULL = {"type": "string"}, {"type": "integer"}, {"type": "null"}
SAME, WIDER, NARROWER = set(), {"old-reader"}, {"new-reader"}
APART = WIDER | NARROWER


def text(pattern, **more):
    return S | {"pattern": pattern} | more


def array(items=True, **more):
    return {"type": "array", "items": items} | more


def arm(kind, closed=False, **properties):
    return record(
        "kind", *properties, closed=closed, kind={"const": kind}, **properties
    )


def sealed(**keywords):
    return {"type": "object", "unevaluatedProperties": False} | keywords


SELF = {"$ref": "#"}
WHEN = {"if": record("kind", kind={"const": "a"})}

PAIRS = {
    "long bounded patterns": (
        text("^[a-z][a-z0-9_]{0,47}$"),
        text("^[a-z][a-z0-9_]{0,63}$"),
        WIDER,
    ),
    "a count as a length": (
        text("^[a-z]{1,200}$"),
        text("^[a-z]+$", maxLength=200),
        SAME,
    ),
    "a uuid, respelled": (
        text("^[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}$"),
        text(r"^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$"),
        SAME,
    ),
    "an anchor lost": (text("^ab$"), text("^ab"), WIDER),
    "a version with a suffix": (
        text(r"^\d+\.\d+\.\d+$"),
        text(r"^\d+\.\d+\.\d+(-[\w.]+)?$"),
        WIDER,
    ),
    "a finite pattern": (text("^v[12]$"), {"enum": ["v1", "v2"]}, SAME),
    "not empty": (text(r"[\s\S]"), S | {"minLength": 1}, SAME),
    "a look-ahead added": (S, text("^(?!x)"), NARROWER),
    "decimal multiples": (
        {"type": "number", "multipleOf": 0.1},
        {"type": "number", "multipleOf": 0.01},
        WIDER,
    ),
    "whole multiples": ({"type": "number", "multipleOf": 1}, N, SAME),
    "two multiples": (
        N | {"allOf": [{"multipleOf": 4}, {"multipleOf": 6}]},
        N | {"multipleOf": 12},
        SAME,
    ),
    "ranges that touch": ({"anyOf": [N | {"maximum": 4}, N | {"minimum": 5}]}, N, SAME),
    "ranges with a hole": (
        {"anyOf": [N | {"maximum": 4}, N | {"minimum": 6}]},
        N,
        WIDER,
    ),
    "booleans listed": ({"enum": [True, False]}, {"type": "boolean"}, SAME),
    "one is not true": ({"const": 1}, {"const": True}, APART),
    "a value excluded": (S, S | {"not": {"const": "x"}}, NARROWER),
    "unique items": (array(S), array(S, uniqueItems=True), NARROWER),
    "unique booleans": (
        array({"type": "boolean"}, uniqueItems=True),
        array({"type": "boolean"}, uniqueItems=True, maxItems=2),
        SAME,
    ),
    "contains": (array(N, contains=N), array(N, minItems=1), SAME),
    "a list of unions": (
        {"anyOf": [array(S), array(N)]},
        array({"anyOf": [S, N]}),
        WIDER,
    ),
    "a union pushed inside": (
        {"anyOf": [record("a", a=S), record("a", a=N)]},
        record("a", a={"type": ["string", "integer"]}),
        SAME,
    ),
    "key names": (
        {"type": "object", "propertyNames": text("^a")},
        {
            "type": "object",
            "patternProperties": {"^a": True},
            "additionalProperties": False,
        },
        SAME,
    ),
    "a count of keys": (
        record(closed=True, a=S) | {"minProperties": 1},
        record("a", closed=True, a=S),
        SAME,
    ),
    "a dependency as a condition": (
        {"dependentRequired": {"a": ["b"]}},
        {"if": {"required": ["a"]}, "then": {"required": ["b"]}},
        SAME,
    ),
    "a condition as a union": (
        record("kind", kind={"enum": ["a", "b"]})
        | WHEN
        | {"then": record("x", x=S), "else": record("y", y=N)},
        {"oneOf": [arm("a", x=S), arm("b", y=N)]},
        SAME,
    ),
    "recursion, widened": (
        record(next=SELF, v=S),
        record(next=SELF, v={"anyOf": [S, NULL]}),
        WIDER,
    ),
    "recursion with no end": (record("next", next=SELF), False, SAME),
    "sealed parts": (
        sealed(allOf=[record(a=S), record(b=N)]),
        record(closed=True, a=S, b=N),
        SAME,
    ),
    "sealed tagged arms": (
        sealed(oneOf=[arm("a", x=S), arm("b", y=N)]),
        {"oneOf": [arm("a", True, x=S), arm("b", True, y=N)]},
        SAME,
    ),
    "a sealed union gains an arm": (
        sealed(properties={"id": N}, oneOf=[arm("a", x=S), arm("b", y=N)]),
        sealed(properties={"id": N}, oneOf=[arm("a", x=S), arm("b", y=N), arm("c")]),
        WIDER,
    ),
    "sealed overlapping arms": (
        sealed(anyOf=[record("a", a=S), record("b", b=N)]),
        record(closed=True, a=S, b=N) | {"minProperties": 1},
        SAME,
    ),
    "a sealed condition, widened": (
        sealed(properties={"kind": S}, then=record(x=S), **WHEN),
        sealed(properties={"kind": S}, then=record(x=S, y=N), **WHEN),
        WIDER,
    ),
    "a sealed dependency, widened": (
        sealed(properties={"a": S}, dependentSchemas={"a": record(b=N)}),
        record(closed=True, a=S, b=N),
        WIDER,
    ),
    "a sealed tuple": (
        {"type": "array", "allOf": [{"prefixItems": [S]}], "unevaluatedItems": False},
        array(False, prefixItems=[S]),
        SAME,
    ),
}


@pytest.mark.parametrize("name", PAIRS)
def test_each_direction_is_settled(name, breaking):
    old, new, expected = PAIRS[name]
    run = breaking(old, new, "--exact")
    assert {each["breaks"] for each in run.findings} == expected
    assert run.status == bool(expected)
    for each in run.findings:
        assert each["rule"] != "unproven", each
        is_old = each["breaks"] == "new-reader"
        accepted = [jsonschema_rs.is_valid(e, each["witness"]) for e in (old, new)]
        assert accepted == [is_old, not is_old]


def test_what_cannot_be_proved_is_an_error_that_says_so(breaking):
    run = breaking(text(r"^(a+)\1$"), text(r"^(aa)+$"), "--exact")
    assert run.status == 1
    assert {each["rule"] for each in run.findings} == {"unproven"}
    assert all("unproven" in e["message"] and "witness" not in e for e in run.findings)


def test_a_lower_size_limit_has_a_witness_between_the_two(breaking):
    (finding,) = breaking(S | {"x-max-bytes": 99}, S | {"x-max-bytes": 9}).findings
    assert (finding["breaks"], len(finding["witness"])) == ("new-reader", 8)
