"""A bundle means what its folder means: to wirepact, to jsonschema and to Ajv."""

import json
import subprocess

import jsonschema
import pytest
from referencing import Registry

from support import ROOT, write_files
from wirepact.emit.bundle import emit_bundle
from wirepact.schema.dump import to_schema
from wirepact.schema.load import load_contract

SEVEN = "http://json-schema.org/draft-07/schema#"
TEXT = {"type": "string"}

# Each case: the files, then a valid and an invalid value of the type `Subject`.
CASES = {
    "no ids": (
        {
            "schema/subject.schema.json": {"$ref": "sub dir/a%25.json#/$defs/Word"},
            "schema/sub dir/a%.json": {"$defs": {"Word": TEXT}},
        },
        "a",
        1,
    ),
    "an id, and a neighbour with none": (
        {
            "schema/subject.schema.json": {
                "$id": "https://example.com/v1/subject.json",
                "items": {"$ref": "word.schema.json"},
            },
            "schema/word.schema.json": TEXT,
        },
        ["a"],
        [1],
    ),
    "a neighbour that is named by its file, not its id": (
        {
            "schema/subject.schema.json": {"items": {"$ref": "word.schema.json#w"}},
            "schema/word.schema.json": {
                "$id": "urn:example:word",
                "$defs": {"Word": {"$anchor": "w", **TEXT}},
            },
        },
        ["a"],
        [1],
    ),
    "relative and nested ids": (
        {
            "schema/subject.schema.json": {
                "$id": "/schemas/subject",
                "items": {"$ref": "word"},
                "$defs": {"Word": {"$id": "word", **TEXT}},
            },
        },
        ["a"],
        [1],
    ),
    "a file outside the folder": (
        {
            "schema/subject.schema.json": {"$ref": "../common/c.json#/$defs/Word"},
            "common/c.json": {"$defs": {"Word": TEXT, "Unused": TEXT}},
        },
        "a",
        1,
    ),
    "a mapped URI": (
        {
            "schema/subject.schema.json": {"$ref": "https://example.com/m/word.json"},
            "mapped/word.json": {"$id": "https://example.org/other", **TEXT},
        },
        "a",
        1,
    ),
    "boolean files": (
        {
            "schema/subject.schema.json": {"items": {"$ref": "never.schema.json"}},
            "schema/never.schema.json": "false",
        },
        [],
        [1],
    ),
    "a draft-07 tuple, reached from 2020-12": (
        {
            "schema/subject.schema.json": {"$ref": "old.json#/definitions/Row/items/1"},
            "schema/old.json": {
                "$schema": SEVEN,
                "definitions": {
                    "Row": {
                        "items": [TEXT, {"items": [TEXT], "additionalItems": False}]
                    }
                },
            },
        },
        ["a"],
        ["a", "b"],
    ),
    "draft-07 dependencies and anchors": (
        {
            "schema/subject.schema.json": {
                "$schema": SEVEN,
                "dependencies": {"a": ["b"], "b": {"$ref": "#needs-c"}},
                "definitions": {"NeedsC": {"$id": "#needs-c", "required": ["c"]}},
            },
        },
        {"a": 1, "b": 1, "c": 1},
        {"a": 1, "b": 1},
    ),
    "draft-07 ignores what stands beside a reference": (
        {
            "schema/subject.schema.json": {
                "$schema": SEVEN,
                "$ref": "#/definitions/List",
                "maxItems": 0,
                "properties": {"word": TEXT},
                "definitions": {"List": {"items": {"$ref": "#/properties/word"}}},
            },
        },
        ["a"],
        [1],
    ),
    "patterns with needless escapes": (
        {
            "schema/subject.schema.json": {
                "patternProperties": {"^x\\_": {"type": "string", "pattern": "^\\:"}}
            },
        },
        {"x_": ":"},
        {"x_": "a"},
    ),
    "the metaschemas": (
        {
            "schema/subject.schema.json": {
                "properties": {
                    "old": {"$ref": SEVEN},
                    "new": {"$ref": "https://json-schema.org/draft/2020-12/schema"},
                }
            },
        },
        {"old": {"items": [True]}, "new": {"type": "string"}},
        {"old": {"items": [3]}},
    ),
    "merged inner parts": (
        {
            "schema/subject.schema.json": {
                "allOf": [
                    {"properties": {"inner": {"properties": {"a": TEXT}}}},
                    {"properties": {"inner": {"properties": {"b": TEXT}}}},
                ]
            },
        },
        {"inner": {"a": "", "b": ""}},
        {"inner": {"b": 1}},
    ),
}

AJV = """
import { Ajv2020 } from "ajv/dist/2020.js";
import { readFileSync } from "node:fs";
const verdicts = JSON.parse(readFileSync(0, "utf8")).map(([bundle, checks]) => {
  const ajv = new Ajv2020({ strict: false, logger: false }).addSchema(bundle, "bundle");
  return checks.map(([name, value]) => ajv.validate(`bundle#/$defs/${name}`, value));
});
console.log(JSON.stringify(verdicts));
"""


def ajv_verdicts(jobs):
    command = ["node", "--input-type=module", "-e", AJV]
    result = subprocess.run(
        command, input=json.dumps(jobs), cwd=ROOT, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def is_valid(bundle, name, value):
    # An empty registry cannot fetch anything.
    schema = {**bundle, "$ref": f"#/$defs/{name}"}
    return jsonschema.Draft202012Validator(schema, registry=Registry()).is_valid(value)


def bundled(path, references=None):
    contract = load_contract(path, "demo", references)
    return contract, emit_bundle(contract, "1.2.3", path, references or {})


def bundled_case(folder, case):
    write_files(folder, CASES[case][0])
    return bundled(folder / "schema", {"https://example.com/m/": folder / "mapped"})


def meaning(contract):
    operations = contract.operations
    return {
        "types": [
            (name, each.inline, each.module, vars(each.notes), to_schema(each.type))
            for name, each in contract.definitions.items()
        ],
        "constants": {name: each.value for name, each in contract.constants.items()},
        "methods": [
            (m.name, repr(m.params), repr(m.result)) for m in operations.methods
        ],
        "routes": [(r.path, repr(r.body), repr(r.answers)) for r in operations.routes],
        "writers": repr(operations.writers),
    }


def reloaded(folder, content):
    (folder / "elsewhere").mkdir()
    (path := folder / "elsewhere" / "bundle.json").write_bytes(content)
    return load_contract(path)


@pytest.mark.parametrize("case", CASES)
def test_a_bundle_loads_to_the_model_of_its_folder(tmp_path, case):
    contract, content = bundled_case(tmp_path, case)
    assert meaning(reloaded(tmp_path, content)) == meaning(contract)


@pytest.mark.parametrize("case", CASES)
def test_a_bundle_is_the_same_from_any_folder(tmp_path, case):
    _, one = bundled_case(tmp_path / "one", case)
    _, other = bundled_case(tmp_path / "deeper" / "two", case)
    assert one == other
    assert b"file:" not in one


@pytest.mark.parametrize("case", CASES)
def test_jsonschema_reads_a_bundle_offline(tmp_path, case):
    _, valid, invalid = CASES[case]
    bundle = json.loads(bundled_case(tmp_path, case)[1])
    jsonschema.Draft202012Validator.check_schema(bundle)
    assert is_valid(bundle, "Subject", valid)
    assert not is_valid(bundle, "Subject", invalid)


def test_ajv_reads_a_bundle_offline(tmp_path):
    jobs = [
        (
            json.loads(bundled_case(tmp_path / str(number), case)[1]),
            [("Subject", value) for value in CASES[case][1:]],
        )
        for number, case in enumerate(CASES)
    ]
    verdicts = dict(zip(CASES, ajv_verdicts(jobs), strict=True))
    assert verdicts == {case: [True, False] for case in CASES}


def test_the_root_accepts_nothing_until_a_type_is_chosen(tmp_path):
    bundle = json.loads(bundled_case(tmp_path, "no ids")[1])
    assert not jsonschema.Draft202012Validator(bundle).is_valid("a")


def test_a_bundle_of_a_bundle_means_the_same(tmp_path):
    contract, content = bundled(ROOT / "schema" / "askg")
    (path := tmp_path / "first.json").write_bytes(content)
    assert meaning(reloaded(tmp_path, bundled(path)[1])) == meaning(contract)


@pytest.mark.parametrize("name", ["acp", "askg", "presentation"])
def test_our_contracts_keep_their_meaning_and_their_text(tmp_path, name):
    contract, content = bundled(ROOT / "schema" / name)
    assert meaning(reloaded(tmp_path, content)) == meaning(contract)
    bundle = json.loads(content)
    embedded = {p: bundle["$defs"][k] for k, p in bundle["x-bundle"]["files"].items()}
    assert embedded == {d.relative_path: d.contents for d in contract.documents}
    examples = [
        (type_name, example)
        for type_name, each in contract.definitions.items()
        for example in each.notes.examples
    ]
    assert examples
    assert all(is_valid(bundle, *each) for each in examples)
    assert ajv_verdicts([(bundle, examples)]) == [[True] * len(examples)]
