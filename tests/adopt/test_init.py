import json
import tomllib
from pathlib import Path

import pytest

from support import ROOT, write_files

SERVER = """
import type { Author } from "./people/index.js";
/** The most that fits. */
export const MAX_BYTES = 4 * 1024;
export const $odd = 1;
export type Id = string;
interface Base { /** When it was sent. */ at: number; type: string }
/** A note. */
export interface Note extends Base { type: "note"; id: Id; by: Author | null; tag?: string | null }
export interface Loose extends Base { at: any }
export namespace Old { export type Mode =
  | "a"
  | "\\ud800" }
export type integer = number;
export type Tree<T = Id> = { leaf: T; kids: Tree<T>[] };
export interface Stamped { when: Date }
export type Log = Stamped[];
export function serve(): void {}
"""
FILES = {
    "my server/wire.ts": SERVER,
    "my server/people/index.ts": "export interface Author { name: string }",
}
FROM_SERVER = ("--from-typescript", "my server/wire.ts")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def assert_it_works(wirepact):
    generated = wirepact("generate")
    assert generated.status == 0, generated.err
    drift = wirepact("drift", "--format", "json")
    assert (drift.status, drift.findings) == (0, [])


def test_the_example_works_until_its_mirror_changes(wirepact):
    assert wirepact("init", "chat").status == 0
    assert_it_works(wirepact)
    mirror = Path("mirrors/chat.ts")
    mirror.write_text(mirror.read_text().replace("text:", "text?:"))
    assert wirepact("drift").status == 1


def test_a_spelled_out_copy_of_an_export_refers_to_it(wirepact, tmp_path):
    box, size = "{ x: number; y: number; z: number }", "{ n: number }"
    source = f"""
        export type Box = {box}; export type Size = {size};
        export interface Scene {{ boxes: {box}[]; count: {size} }}"""
    write_files(tmp_path, {"a.ts": source})
    assert wirepact("init", "a", "--from-typescript", "a.ts").status == 0
    types = json.loads(Path("schema/a/a.schema.json").read_text())["$defs"]
    fields = types["Scene"]["properties"]
    assert fields["boxes"]["items"] == {"$ref": "#/$defs/Box"}
    assert fields["count"] == types["Size"]
    assert_it_works(wirepact)


def test_a_schema_from_typescript(wirepact, tmp_path):
    write_files(tmp_path, FILES)
    run = wirepact("init", "my-api", *FROM_SERVER)
    types = json.loads(Path("schema/my-api/my-api.schema.json").read_text())["$defs"]
    assert types["MAX_BYTES"] == {
        "description": "The most that fits.",
        "const": 4096,
        "x-export": {"const": "MAX_BYTES"},
    }
    assert types["Note"] == {
        "description": "A note.",
        "allOf": [{"$ref": "#/$defs/Base"}],
        "type": "object",
        "properties": {
            "type": {"const": "note"},
            "id": {"$ref": "#/$defs/Id"},
            "by": {
                "anyOf": [
                    {"$ref": "people.schema.json#/$defs/Author"},
                    {"type": "null"},
                ]
            },
            "tag": {"type": ["string", "null"]},
        },
        "required": ["type", "id", "by"],
    }
    assert types["Base"]["properties"]["at"]["description"] == "When it was sent."
    assert "allOf" not in types["Loose"]
    assert types["Old_Mode"] == {"enum": ["a", "\ud800"]}
    settings = tomllib.loads(Path("wirepact.toml").read_text())
    [mirror] = settings["contracts"]["my-api"]["mirrors"]
    assert mirror == {"files": [FROM_SERVER[1]], "exclude": ["Stamped", "Log", "$odd"]}
    assert "Excluded Log: A Date is not JSON" in run.out
    assert "(my server/wire.ts:16)" in run.out
    assert_it_works(wirepact)


def test_exports_can_be_chosen(wirepact, tmp_path):
    write_files(tmp_path, {"a.ts": "export type A = 1; export { B } from 'gone';"})
    command = ("init", "a", "--from-typescript", "a.ts")
    assert "does not resolve" in wirepact(*command).err
    assert (
        "'C' matches no export" in wirepact(*command, "--exclude=B", "--exclude=C").err
    )
    assert wirepact(*command, "--exclude=B").status == 0
    assert wirepact("drift").status == 0


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_second_contract_loses_no_byte_of_the_configuration(
    wirepact, tmp_path, monkeypatch, end
):
    wirepact("init", "first")
    config = tmp_path / "wirepact.toml"
    before = f"\ufeff{config.read_text()}# Mine.".replace("\n", end).encode()
    config.write_bytes(before)
    monkeypatch.chdir(write_files(tmp_path / "below", {"a.ts": "export type A = 1"}))
    assert wirepact("init", "second", "--from-typescript", "a.ts").status == 0
    after = config.read_bytes()
    assert after.startswith(before) and after.count(b"\n") == after.count(end.encode())
    run = wirepact("drift")
    assert run.status == 0 and "first:" in run.out and "second:" in run.out


@pytest.mark.parametrize(
    "files, words, message",
    [
        ({"schema/a/mine.json": "{}"}, ["a"], "overwrites nothing"),
        ({"mirrors/a.ts": "// Mine."}, ["a"], "overwrites nothing"),
        ({"mirrors": "A file."}, ["a"], "mirrors"),
        ({"wirepact.toml": "[contracts.a_b]\nschema = 's'"}, ["A-b"], "already a"),
        ({"wirepact.toml": "contracts = {b = {schema = 's'}}"}, ["a"], "inline table"),
        ({"wirepact.toml": "\nnot toml"}, ["a"], "wirepact.toml:2"),
        ({}, ["../a"], "cannot name a contract"),
        ({}, ["class"], "cannot name a contract"),
        ({}, ["a", "--exclude=B"], "--from-typescript"),
        ({}, ["a", "--from-typescript", "a.ts"], "cannot be read"),
        (
            {"a.ts": "export type A = Date"},
            ["a", "--from-typescript", "a.ts"],
            "A Date",
        ),
    ],
)
def test_a_refusal_changes_nothing(wirepact, tmp_path, files, words, message):
    before = contents(write_files(tmp_path, files))
    run = wirepact("init", *words)
    assert run.status == 2 and message in run.err
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    "entry, known",
    [
        ("vscode-languageserver-types/lib/esm/main.d.ts", "CompletionItem"),
        ("@vscode/debugprotocol/lib/debugProtocol.d.ts", "DebugProtocol_StackFrame"),
        ("@agentclientprotocol/sdk/dist/v1/schema/types.gen.d.ts", "PromptRequest"),
    ],
)
def test_a_published_protocol(wirepact, entry, known):
    run = wirepact("init", "real", "--from-typescript", ROOT / "node_modules" / entry)
    assert run.status == 0, run.err
    types = json.loads(Path("schema/real/real.schema.json").read_bytes())["$defs"]
    assert known in types and len(types) > 100
    assert_it_works(wirepact)
