"""Unions and maps that the two sides cut up differently. One run checks them all."""

import pytest

from support import write_files
from typescript_output.workspace import record
from wirepact.drift.run import check_targets
from wirepact.drift.targets import Overrides, given_target

TEXT = {"type": "string"}
NUMBER = {"type": "number"}


def any_of(*arms):
    return {"anyOf": list(arms)}


def arm(tag, optional=(), **fields):
    return record(optional, k={"const": tag}, **fields)


def listed(items, **more):
    return {"type": "array", "items": items, **more}


TWO_TAGS = record(["v"], k={"enum": ["a", "b"]}, v=TEXT)
CATCH_ALL = any_of(arm("a", v=TEXT), record(k=TEXT) | {"additionalProperties": True})
REST = "{ k: string; [key: string]: unknown }"
MAP = {"type": "object", "additionalProperties": NUMBER}
TWO_KEYS = MAP | {"propertyNames": {"enum": ["a", "b"]}}
PREFIXED = {"type": "object", "patternProperties": {"^x-": TEXT}}
CONDITIONAL = TWO_TAGS | {"if": arm("b"), "then": {"required": ["v"]}}

# The schema, the TypeScript, and the rule and path of the one finding, if it has one.
# fmt: off
CASES = {
    "TagSplit": (TWO_TAGS, '{ k: "a"; v?: string } | { k: "b"; v?: string }'),
    "TagSplitShort": (TWO_TAGS, '{ k: "a"; v?: string } | { k: "b" }', "field-only-in-schema", "v"),
    "TagsMerged": (any_of(arm("a", v=TEXT), arm("b", v=TEXT)), '{ k: "a" | "b"; v: string }'),
    "TagsMergedLong": (any_of(arm("a", ["v"], v=TEXT), arm("b")), '{ k: "a" | "b"; v?: string }', "field-only-in-mirror", "v"),
    "Retagged": (any_of(arm("a", v=TEXT), arm("b", w=TEXT)), '{ k: "z"; v: string } | { k: "b"; w: string }', "literal-mismatch", "k"),
    "FieldSplit": (record(v=any_of(TEXT, NUMBER)), "{ v: string } | { v: number }"),
    "OptionalSplit": (record(["v"], v=TEXT, w=TEXT), "{ w: string } | { w: string; v: string }"),
    "ConditionSplit": (CONDITIONAL, '{ k: "a"; v?: string } | { k: "b"; v: string }'),
    "CatchAllSplit": (CATCH_ALL, f'{{ k: "a"; v: string }} | {{ k: `_${{string}}` }} | {REST}'),
    "CatchAllType": (CATCH_ALL, f'{{ k: "a"; v: number }} | {REST}', "type-mismatch", "v"),
    "CatchAllOptional": (CATCH_ALL, f'{{ k: "a"; v?: string }} | {REST}', "field-optionality", "v"),
    "CatchAllAlone": (CATCH_ALL, REST, "arm-only-in-schema", ""),
    "WiderArm": (any_of(record(a=TEXT), record(a=TEXT, b=TEXT)), "{ a: string } | { a: string; b: number }", "type-mismatch", "b"),
    "ArraysReordered": (any_of(listed(record(a=TEXT)), listed(any_of(TEXT, NUMBER))), "(number | string)[] | { a: string; b?: 1 }[]", "field-only-in-mirror", "[].b"),
    "ListedKeys": (TWO_KEYS, 'Partial<Record<"a" | "b", number>>'),
    "ListedKeysAsMap": (TWO_KEYS, "Record<string, number>"),
    "ListedKeysShort": (TWO_KEYS, "{ a?: number }", "field-only-in-schema", "b"),
    "NumberKeys": (MAP, "Record<number, number>", "index-signature-mismatch", "*"),
    "Prefix": (PREFIXED, "{ [key: `x-${string}`]: string }"),
    "OtherPrefix": (PREFIXED, "{ [key: `y-${string}`]: string }", "index-signature-mismatch", "*"),
    "PrefixWidened": (PREFIXED, "{ [key: `x-${string}`]: string | null }", "index-signature-mismatch", "*"),
    "ShortTuple": (listed(TEXT, maxItems=2), "[string?, string?]"),
    "LongTuple": (listed(TEXT, maxItems=2), "[string?, string?, string?]", "constraint-mismatch", ""),
    "Constant": (any_of({"const": {"a": 1}}, record(b=TEXT)), "{ b: string } | { a: 1 }"),
    "ConstantGrown": ({"const": {"a": 1}}, "{ a: 1; b?: 1 }", "field-only-in-mirror", "b"),
    "AnyJson": ({}, "Json"),
    "DateInAnyJson": ({}, "Json | { at: Date }", "not-json", ""),
    "BooleanAdded": (TEXT, "string | boolean", "type-mismatch", ""),
    "Source": ({"enum": ["a", "b"]}, '"a" | "b" | "c"', "literal-mismatch", ""),
    "ReportedAtSource": ({"enum": ["a"]}, 'Exclude<Source, "b">'),
    "DerivedAmiss": ({"enum": ["a", "c"]}, 'Exclude<Source, "a" | "b">', "literal-mismatch", ""),
    "Free": (any_of(TEXT, {}), "string", "type-mismatch", ""),
    "UsesFree": (record(v=any_of({"$ref": "#/$defs/Free"}, {"type": "null"})), "{ v: Free | null }"),
    "SharedAlias": (record(a=TEXT, b=TEXT), "{ a: Id; b: Id }", "type-mismatch", "a"),
    "SharedGeneric": (record(a=record(v=TEXT), b=record(v=NUMBER)), "{ a: Box<string>; b: Box<number> }", "field-only-in-mirror", "a.extra"),
}
# fmt: on
SHARED = """
type Json = string | number | boolean | null | Json[] | { [key: string]: Json };
type Id = number;
interface Box<T> { v: T; extra?: T }
"""


@pytest.fixture(scope="module")
def findings(tmp_path_factory):
    exports = (f"export type {name} = {case[1]};\n" for name, case in CASES.items())
    files = {
        "s.json": {"$defs": {name: case[0] for name, case in CASES.items()}},
        "m.ts": "".join(exports) + SHARED,
    }
    folder = write_files(tmp_path_factory.mktemp("spellings"), files)
    target = given_target(folder / "s.json", [folder / "m.ts"], Overrides(), None)
    found = check_targets([target])[0].findings
    assert {each.type for each in found} <= set(CASES)
    return found


@pytest.mark.parametrize("name", CASES)
def test_only_a_change_of_meaning_is_found(findings, name):
    found = [(each.rule, each.path) for each in findings if each.type == name]
    assert found == ([CASES[name][2:]] if CASES[name][2:] else [])
