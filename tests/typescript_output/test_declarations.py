import os
import subprocess
import sys

import pytest

from support import ROOT, write_files
from typescript_output.workspace import Workspace, definitions, record, ref
from wirepact.emit.typescript import declaration_of, emit_typescript
from wirepact.schema.load import load_contract

TEXT = {"type": "string"}
COUNT = {"type": "integer"}
LIST = {"type": "array"}
PAIR = LIST | {"prefixItems": [TEXT, COUNT]}
MAP = {"type": "object", "additionalProperties": TEXT}

SPELLINGS = {
    "Tuple": (PAIR | {"items": False, "minItems": 1}, "= [string, number?];"),
    "OpenTuple": (PAIR | {"minItems": 5}, "= [string, number, ...unknown[]];"),
    "CutTuple": (PAIR | {"maxItems": 1}, "= [string?];"),
    "Nest": (
        {"type": ["array", "null"], "prefixItems": [LIST | {"items": ref("Nest")}]},
        "= [item0?: Nest[], ...rest: unknown[]] | null;",
    ),
    "Chain": (
        LIST | {"prefixItems": [LIST], "items": ref("Chain")},
        "= [unknown[]?, ...Chain[]];",
    ),
    "Long": ({"type": "array", "items": COUNT, "maxItems": 750}, "= number[];"),
    "Mixed": ({"type": "array", "items": {"enum": ["a", -1]}}, '= ("a" | -1)[];'),
    "Nullable": ({"type": ["string", "null"]}, "= string | null;"),
    "Impossible": (False, "= never;"),
    "Free": ({}, "= unknown;"),
    "Fixed": ({"const": {"a": [1, None]}}, "{ a: [1, null]; }"),
    "Huge": ({"const": 2**63}, "= number;"),
    "Table": (MAP, "{ [key: string]: string; }"),
    "Bag": ({"type": "object"}, "{ [key: string]: unknown; }"),
    "Empty": (MAP | {"additionalProperties": False}, "{ [key: string]: never; }"),
    "Closed": (record(a=TEXT) | {"additionalProperties": False}, "{ a: string; }"),
    "Banned": (record(["a"], a=False), "{ a?: never; }"),
    "Widened": (
        MAP | record(["b"], b={"type": "boolean"}),
        "{ b?: boolean; [key: string]: string | boolean | undefined; }",
    ),
    "Odd": (record(**{"a-b": TEXT, "": TEXT}), '{ "a-b": string; "": string; }'),
    "Base": (record(["b"], a=TEXT, b=TEXT), "{ a: string; b?: string; }"),
    "Child": ({"allOf": [ref("Base"), record(c=TEXT)]}, "extends Base { c: string; }"),
    "Stricter": (ref("Base") | {"required": ["b"]}, "extends Base { b: string; }"),
    "Narrower": (ref("Base") | record(a={"const": "x"}), '{ a: "x"; b?: string; }'),
}

HOSTILE = [
    "*/ export const escaped = 1; /*",
    "@ts-expect-error",
    "\"; \\ \r\n \u2028 \x00 \ud800 ${1} ` ' \u202e",
    "ends in a star *",
]


def hostile_contract():
    schemas = {}
    for index, text in enumerate(HOSTILE):
        field = {"enum": [text, "other"], "description": text, "examples": [text]}
        schemas[f"Holder{index}"] = record(**{text: field}) | {"description": text}
        schemas[f"TEXT_{index}"] = {
            "const": [text, {text: 1, "__proto__": 2}],
            "description": text,
            "x-export": {"const": f"TEXT_{index}"},
        }
    schemas["Matched"] = {"type": "string", "pattern": "a*/'", "format": "*/"}
    return definitions(**schemas)


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    space = Workspace(tmp_path_factory.mktemp("declarations"))
    space.add("spellings", definitions(**{k: v[0] for k, v in SPELLINGS.items()}))
    space.add("hostile", hostile_contract())
    names = ["Record", "Array", "Error", "Object", "Map", "Guards", "String"]
    listed = {"type": "array", "items": MAP}
    space.add("globals", definitions(**dict.fromkeys(names, record(a=listed))))
    space.add("bare", definitions(N={"const": 1, "x-export": {"const": "N"}}))
    space.add(
        "folders",
        {
            "top.schema.json": record(["tag"], tag={"$ref": "v1/tag.schema.json"}),
            "v1/tag.schema.json": record(top={"$ref": "../top.schema.json"}),
        },
    )
    space.compile()
    return space


@pytest.mark.parametrize("name", SPELLINGS)
def test_each_construct_has_its_spelling(workspace, name):
    text = declaration_of(workspace.contracts["spellings"].definitions[name])
    code = " ".join(text.partition("export ")[2].split()[2:])
    assert code == SPELLINGS[name][1]


def test_the_output_also_compiles_without_exact_optional_properties(workspace):
    workspace.compile(exactOptionalPropertyTypes=False, noEmit=True)
    assert (workspace.folder / "built/globals/guards.js").is_file()


def test_schema_text_stays_text(workspace):
    script = 'console.log(JSON.stringify(await import("./built/hostile/index.js")))'
    assert workspace.evaluate(script) == {
        f"TEXT_{index}": [text, {text: 1, "__proto__": 2}]
        for index, text in enumerate(HOSTILE)
    }


def test_files_follow_the_schema_and_import_each_other(workspace):
    files = emit_typescript(workspace.contracts["folders"])
    assert 'import type { Tag } from "./v1/tag.js";' in files["top.ts"]
    assert 'import type { Top } from "../top.js";' in files["v1/tag.ts"]
    assert files["index.ts"].splitlines() == [
        'export * from "./top.js";',
        'export * from "./v1/tag.js";',
    ]


def test_notes_and_refinements_become_a_doc_comment(tmp_path):
    port = COUNT | {"description": "Where.", "minimum": 1, "deprecated": True}
    contract = load_contract(write_files(tmp_path, definitions(Port=port)))
    assert declaration_of(contract.definitions["Port"]).splitlines() == [
        "/**",
        " * Where.",
        " *",
        " * @integer",
        " * @minimum 1",
        " * @deprecated",
        " */",
        "export type Port = number;",
    ]


def test_the_output_does_not_depend_on_hash_order():
    script = (
        "import pathlib, sys;"
        "from wirepact.emit.typescript import emit_typescript;"
        "from wirepact.schema.load import load_contract;"
        "print(ascii(emit_typescript(load_contract(pathlib.Path(sys.argv[1])))))"
    )
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", script, ROOT / "schema/askg"],
            env=os.environ | {"PYTHONHASHSEED": seed},
        )
        for seed in "12"
    )
    assert first == second
