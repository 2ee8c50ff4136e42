"""What each construct means as JSON, judged by the values that it takes."""

import pytest

from support import ROOT, write_files
from wirepact import model as m
from wirepact.schema.judge import judge
from wirepact.shapes import walk
from wirepact.typescript.mirror import read_mirror

PRELUDE = """
import { z } from "zod";
interface User { id: string; age?: number; boss: User | null }
interface Page<T = string> { items: T[]; next?: Page<T> }
enum Colour { Red, Green = "green" }
const enum One { Only = 7 }
const SIZES = ["s", "m"] as const;
const CODES = { ok: 200, gone: 410 } as const;
declare const brand: unique symbol;
type Unwrap<T> = T extends (infer U)[] ? U : never;
type Deep<T> = T extends object ? { [K in keyof T]?: Deep<T[K]> } : T;
interface Merged { a: 1 }
interface Merged { b: 2 }
interface List extends Array<number | List> {}
class Dto { a = 1; b?: string; #c = 2; static d = 3; e() {} get f() { return 1 } }
const Item = z.object({ n: z.number(), tag: z.enum(["x", "y"]).optional(), d: z.string().default("") });
const Tree = z.object({ get kids() { return z.array(Tree) } });
type Count<N extends unknown[]> = N["length"] extends 12 ? null : { in: Count<[...N, 0]> };
"""
USER = {"id": "u", "boss": None}

# A type, values that it takes, and values that it refuses.
CASES = [
    ("readonly string[] | null", [["a"], None], [[None], "a"]),
    ("boolean | 0 | ''", [True, False, 0, ""], [1, "a"]),
    ("-1.5 | 1e3", [-1.5, 1000], [1.5]),
    ("'a' | (string & {})", ["a", "b"], [1]),
    ("unknown | null", [1, None], []),
    ("never", [], [None, {}]),
    ("object", [{"a": 1}], [1, None]),
    ("{}", [{}, {"a": 1}], [None, 1]),
    (
        "User",
        [USER, USER | {"boss": USER, "more": 1}],
        [{"id": "u"}, USER | {"age": None}],
    ),
    ("{ a: string | undefined }", [{}, {"a": ""}], [{"a": None}]),
    ("{ a?: never; b: undefined }", [{}], [{"a": 1}, {"b": None}]),
    ("{ a: unknown }", [{"a": None}], [{}]),
    ("(string | undefined)[]", [["a", None]], [[1]]),
    (
        "{ __proto__: 1; ___x: 2; 'a-b': 3; 4: 4 }",
        [{"__proto__": 1, "___x": 2, "a-b": 3, "4": 4}],
        [{}],
    ),
    ("Omit<User, 'boss'>", [{"id": "", "boss": 1}], [{}]),
    ("Required<Pick<User, 'age'>>", [{"age": 1}], [{}]),
    ("Deep<User>", [{}, {"boss": {"boss": {}}}], [{"boss": {"id": 1}}]),
    (
        "{ [K in keyof User as `get${Capitalize<K>}`]?: 1 }",
        [{"getId": 1}],
        [{"getId": 2}],
    ),
    (
        "Page",
        [{"items": ["a"], "next": {"items": []}}],
        [{"items": [], "next": {"items": [1]}}],
    ),
    ("Page<Page<1>>", [{"items": [{"items": [1]}]}], [{"items": [1]}]),
    ("Unwrap<User[]>", [USER], [[USER]]),
    ("Exclude<keyof User, 'id'>", ["age", "boss"], ["id"]),
    ("Count<[1, 1, 1, 1, 1, 1, 1, 1, 1, 1]>", [{"in": {"in": None}}], [{"in": None}]),
    ("Count<[]>", [], [None]),
    ("`v${number}.${string}`", ["v1.x", "v-2.5.\n"], ["vx.1", "v1", " v1."]),
    ("`${'a' | 'b'}-${1 | 2}`", ["a-1", "b-2"], ["a-3"]),
    ("`a${string}` & `${string}z`", ["abz"], ["ab", "bz"]),
    ("Colour", [0, "green"], [1, "Red"]),
    ("Colour.Green | One", ["green", 7], [0]),
    ("(typeof SIZES)[number]", ["s", "m"], ["l"]),
    ("typeof CODES", [{"ok": 200, "gone": 410}], [{"ok": 200, "gone": 0}]),
    ("[]", [[]], [[1]]),
    (
        "readonly [a: string, b?: number]",
        [["a"], ["a", 1]],
        [[], ["a", None], ["a", 1, 1]],
    ),
    ("[string, ...number[]]", [["a"], ["a", 1, 2]], [["a", "b"]]),
    ("[...string[], number]", [["a", 1]], [[], [None]]),
    ("List", [[1, [2, []]]], [["a"], {}]),
    ("Record<string, number>", [{}, {"a": 1}], [{"a": "1"}, []]),
    ("Record<string, never>", [{}], [{"a": 1}]),
    ("Record<'a' | 'b', 1>", [{"a": 1, "b": 1}], [{"a": 1}]),
    ("{ [key: number]: string }", [{"1": "a", "x": 1}], [{"1": 1}]),
    ("{ [key: `x-${string}`]: 1 }", [{"x-a": 1, "y": 2}], [{"x-a": 2}]),
    ("string & { readonly __brand: 'Id' }", ["a"], [{}]),
    ("number[] & { [brand]: true }", [[1]], [["a"]]),
    ("{ a: 1 } & { __brand: 'A' } & { [brand]: 1 }", [{"a": 1}], [{}]),
    ("{ a: 1 } & { __typename: 'A' }", [{"a": 1, "__typename": "A"}], [{"a": 1}]),
    (
        "({ k: 1 } | { k: 2 }) & { k: 2; b: 1 }",
        [{"k": 2, "b": 1}],
        [{"k": 1, "b": 1}, {"k": 2}],
    ),
    ("{ k: 1 } & { k: 2 }", [], [{"k": 1}, {}]),
    ("{ toJSON: 1; stack: 2 }", [{"toJSON": 1, "stack": 2}], [{}]),
    ("Merged", [{"a": 1, "b": 2}], [{"a": 1}, {"b": 2}]),
    ("Dto", [{"a": 1, "e": 1, "f": ""}], [{}, {"a": 1, "b": 1}]),
    (
        "z.infer<typeof Item>",
        [{"n": 1, "d": ""}],
        [{"n": 1}, {"n": 1, "d": "", "tag": "z"}],
    ),
    ("z.input<typeof Item>", [{"n": 1}], [{}]),
    ("z.infer<typeof Tree>", [{"kids": [{"kids": []}]}], [{"kids": [{}]}]),
]
UNSENDABLE = {
    "Date": "A Date is not JSON",
    "Map<string, 1>": "Map<string, 1> is not JSON",
    "ReadonlySet<1>": "ReadonlySet<1> is not JSON",
    "Uint8Array": "Uint8Array",
    "Promise<1>": "Promise<1> is not JSON",
    "RegExp": "RegExp is not JSON",
    "Error": "An Error is not JSON",
    "Date & { __brand: 1 }": "toJSON",
    "bigint | null": "bigint",
    "symbol": "symbol",
    "(() => void)[]": "function",
    "new () => User": "function",
    "Function": "function",
    "{ b: 1; method(): void }": "function",
    "1e999": "Infinity",
}


@pytest.fixture(scope="module")
def definitions(tmp_path_factory):
    written = [case[0] for case in CASES] + [f"{{ a: {e}; z: 1 }}" for e in UNSENDABLE]
    exports = [f"export type T{i} = {each};" for i, each in enumerate(written)]
    paths = {"zod": [(ROOT / "node_modules/zod/index.d.ts").as_posix()]}
    folder = write_files(
        tmp_path_factory.mktemp("meaning"),
        {
            "index.ts": PRELUDE + "\n".join(exports),
            "tsconfig.json": {"compilerOptions": {"paths": paths, "strict": False}},
        },
    )
    found = read_mirror([folder / "index.ts"]).definitions
    return {each: found[f"T{i}"] for i, each in enumerate(written)}


@pytest.mark.parametrize("written, taken, refused", CASES, ids=[c[0] for c in CASES])
def test_values(definitions, written, taken, refused):
    accepts = judge(definitions[written].type)
    assert [value for value in taken if not accepts(value)] == []
    assert [value for value in refused if accepts(value)] == []


@pytest.mark.parametrize("written, reason", UNSENDABLE.items())
def test_what_json_cannot_carry_says_why(definitions, written, reason):
    nodes = walk([definitions[f"{{ a: {written}; z: 1 }}"].type])
    [found] = [each for each in nodes if isinstance(each, m.Unsendable)]
    assert reason in found.reason


def test_any_is_told_from_unknown(read):
    found = read("export type A = any; export type U = unknown;").definitions
    assert (found["A"].type.unchecked, found["U"].type.unchecked) == (True, False)


def test_a_lone_surrogate_survives(read):
    found = read(r'export type A = { "\udc00": "\ud800" | "\ud83d\ude00" };')
    [field] = found.definitions["A"].type.fields
    assert (field.key, field.type.values) == ("\udc00", ("\ud800", "\U0001f600"))
