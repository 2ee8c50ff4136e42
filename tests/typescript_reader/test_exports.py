"""Which exports are read, under which names, and with which lines and notes."""

from pathlib import Path

import pytest

from support import write_files
from wirepact import model as m
from wirepact.errors import WirepactError
from wirepact.typescript.mirror import read_mirror


def fields(definition):
    return {each.key: each for each in definition.type.fields}


def test_code_and_open_generics_are_not_wire_types(read):
    found = read("""
        import { Missing } from "not-installed";
        export function f(a: Missing) {}
        export class C { a?: Missing }
        export type Handler = (a: Missing) => void;
        export interface Service { run(a: Missing): void; stop?: () => void }
        export interface Open<T> { a: T; b: Missing }
        export const made = f(1);
        export let changing = 1;
        export interface Data { a: 1 }
    """)
    assert (list(found.definitions), found.constants) == (["Data"], {})


@pytest.mark.parametrize("entry", ["index.ts", "a b/index.d.ts", "index.d.mts"])
def test_a_generic_with_defaults_is_read_at_them(read, entry):
    found = read(
        """
        export namespace N {
          /** Wraps. */
          export interface Box<T = number> { a: T extends number ? "n" : "o"; b?: Box<T> }
        }
        export type Maybe<T = string> = T | null;
    """,
        entry=entry,
    ).definitions
    assert fields(found["N_Box"])["a"].type.values == ("n",)
    assert (found["N_Box"].at.line, found["N_Box"].notes.description) == (4, "Wraps.")
    assert [type(each) for each in found["Maybe"].type.arms] == [m.String, m.Null]
    assert found["Maybe"].type.at.file.endswith(entry)


def test_re_exports_and_namespaces(read):
    found = read(
        """
        export * from "./a.js";
        export { B as Renamed, B } from "./b.ts";
        export * as ns from "./b";
        export * as self from "./index";
        export namespace Outer.Inner { export type Deep = 1; type Hidden = 2 }
        export default interface Main { a: 1 }
        """,
        {"a.ts": "export type A = 1;", "b.ts": "export interface B { b: 1 }"},
    ).definitions
    spellings = {name: each.declared_name for name, each in found.items()}
    assert spellings == {
        "A": "",
        "B": "",
        "Renamed": "",
        "Main": "",
        "NsB": "ns.B",
        "Outer_Inner_Deep": "Outer.Inner.Deep",
    }
    assert found["Renamed"].type.definition is found["B"]


def test_a_namespace_that_is_the_whole_module(read):
    text = "declare class C {} declare namespace C { type A = 1 } export = C;"
    assert list(read(text, entry="index.d.ts").definitions) == ["A"]


def test_names_survive_where_the_checker_drops_them(read):
    found = read("""
        export type Id = string;
        export type Kind = "b" | "a";
        type Hidden = number;
        export interface Leaf { a: 1 }
        type Box<T> = { in: T | null };
        export interface A {
          id?: Id; ids: readonly Id[]; map: Readonly<Record<string, Id>>; pair: [Id, ...Hidden[]];
          kind: Kind | null; boxedKind: Box<Kind>; boxedLeaf: Box<Leaf>; plain: string;
        }
    """).definitions
    a = {key: each.type for key, each in fields(found["A"]).items()}
    ids = [a["id"], a["ids"].items, a["map"].extras[0].type, a["pair"].prefix[0]]
    assert [each.definition for each in ids] == [found["Id"]] * 4
    assert a["pair"].items.definition.inline and "Hidden" not in found
    assert a["kind"].arms[0].definition is found["Kind"]
    assert a["boxedKind"].fields[0].type.arms[0].definition is found["Kind"]
    assert a["boxedLeaf"].fields[0].type.arms[0].definition is found["Leaf"]
    assert isinstance(a["plain"], m.String)
    assert found["Kind"].type.values == ("b", "a")


@pytest.mark.parametrize("start, end", [("", "\n"), ("\ufeff", "\r\n")])
def test_lines_and_notes(read, start, end):
    lines = [
        "// " + "\U0001f600" * 40,
        "import type { Base } from './with space/base';",
        "/**",
        " * First {@link Base}.",
        " *",
        " *     indented",
        " * @deprecated Use B.",
        " */",
        "export interface A extends Omit<Base, 'gone'> {",
        "  // Not a doc comment.",
        "  kind:",
        "    | 'x'",
        "    | { y: 1 };",
        "}",
        "/** The limit. */",
        "export const LIMIT = 1;",
    ]
    base = "export interface Base {\n  gone: 1;\n  /** Kept. */\n  kept: 1;\n}"
    found = read(start + end.join(lines), {"with space/base.ts": base})
    a = found.definitions["A"]
    kind, kept = fields(a)["kind"], fields(a)["kept"]
    assert (a.at.line, kind.at.line) == (9, 11)
    assert [arm.at.line for arm in kind.type.arms] == [12, 13]
    assert (Path(kept.at.file).name, kept.at.line) == ("base.ts", 4)
    assert a.notes.description == "First `Base`.\n\n    indented\nDeprecated: Use B."
    assert a.notes.deprecated
    assert (kind.notes.description, kept.notes.description) == ("", "Kept.")
    limit = found.constants["LIMIT"]
    assert (limit.at.line, limit.description) == (16, "The limit.")


def test_an_inferred_arm_has_the_line_of_its_tag(read):
    found = read("""declare function either<T extends object[]>(...arms: T): T[number];
        const event = either({ kind: "a" as const },
                             { kind: "b" as const });
        export type Event = typeof event;
    """)
    assert [arm.at.line for arm in found.definitions["Event"].type.arms] == [2, 3]


def test_an_inherited_field_is_its_base_s_own(read):
    found = read("""
        export interface Base { a: 1 }
        export interface Extended extends Base { b: 1 }
        export type Joined = Base & { c: 1 };
    """).definitions
    for name in ("Extended", "Joined"):
        assert fields(found[name])["a"] is fields(found["Base"])["a"]
        assert [each.definition for each in found[name].type.bases] == [found["Base"]]


CONSTANTS = {
    "= 262_144": 262144,
    ": number = 0x10": 16,
    "= 256 * KIB": 262144,
    "= (1 << 20) - 2 ** 3 / 16": 1048575.5,
    "= -KIB": -1024,
    "= `v${KIB}` + '.' + 1": "v1024.1",
    r"= /^a\/\\/u": r"^a/\\",
    "= /a/i": "/a/i",
    "= new RegExp('^a$').source": "^a$",
    "= new RegExp('^a$')": "^a$",
    "= [true, null, ...LIST] as const": [True, None, "a"],
    "= Object.freeze({ KIB, 'b': LIST, [LIST[0]]: E.A })": {
        "KIB": 1024,
        "b": ["a"],
        "a": 3,
    },
    "= LIMITS.size satisfies number": 2048,
    "= IMPORTED": 6,
    "= Number.MAX_SAFE_INTEGER": 2**53 - 1,
    "= 1 / 0": None,
    "= +'3'": None,
    "= Date.now()": None,
    "= process.env.HOME": None,
    "= { run() {} }": None,
}


def test_constants(read):
    prelude = """
        import { IMPORTED } from "./other";
        const KIB = 1024, LIST = ["a"] as const, LIMITS = { size: 2 * KIB };
        enum E { A = 3 }
    """
    exports = [f"export const C{i} {each};" for i, each in enumerate(CONSTANTS)]
    other = {"other.ts": "export const IMPORTED = 2 * 3;"}
    found = read(prelude + "\n".join(exports), other).constants
    values = {
        each: found[f"C{i}"].value if f"C{i}" in found else None
        for i, each in enumerate(CONSTANTS)
    }
    assert values == CONSTANTS


def test_constants_of_a_declaration_file(read):
    text = """
        export declare const A = "a", B: readonly [1, -2], C: { readonly c: true }, D: number;
        export declare namespace Level { const High: 2 }
        export type Level = 2;
        export declare const Mode: { readonly On: "on" };
        export type Mode = (typeof Mode)[keyof typeof Mode];
    """
    found = read(text, entry="index.d.ts").constants
    values = {name: each.value for name, each in found.items()}
    assert values == {"A": "a", "B": [1, -2], "C": {"c": True}, "Level_High": 2}


def test_two_entry_files_cannot_disagree_on_a_name(tmp_path):
    files = {
        "a.ts": "export type A = 1",
        "b.ts": "export * from './a'; export type B = 1",
    }
    write_files(tmp_path, files | {"c.ts": "export type A = 2"})
    a, b, c = (tmp_path / f"{each}.ts" for each in "abc")
    assert list(read_mirror([a, b]).definitions) == ["A", "B"]
    with pytest.raises(WirepactError, match=r"c\.ts:1: A is also exported"):
        read_mirror([a, c])
