"""What the contract reaches must be sound. Nothing else has to be."""

import pytest

from wirepact.errors import WirepactError
from wirepact.typescript.mirror import read_mirror

IMPORTS = """import { Missing, VALUE } from "gone"; import * as all from "gone";
declare function make<T>(shape: T): T;
"""


@pytest.mark.parametrize(
    "text",
    [
        "export interface A { a: Missing }",
        "export interface A extends Missing { a: 1 }",
        "interface B extends Missing {} export type A = Partial<B>",
        "class B extends Missing {} export type A = { b: B }",
        "export type A = string | Missing",
        "export type A = unknown | Missing",
        "export type A = Omit<Missing, 'a'>",
        "export type A = keyof Missing",
        "export type A = { a: all.Missing[] }",
        "export type A = 1 extends Missing ? 1 : 2",
        "type G<T = Missing> = keyof T; export type A = G",
        "export interface A { [VALUE]: 1 }",
        "export interface A { [key: Missing]: 1 }",
        "export interface A { [key: string]: keyof Missing }",
        "export type A = import('gone').Missing",
        "const b = make({ ...VALUE, a: 1 }); export type A = keyof typeof b",
        "const b = { VALUE }; export type A = keyof typeof b",
        "export enum A { B = VALUE }",
        "export const A = VALUE * 2",
        "export { Missing }",
        "export * from 'gone'",
    ],
)
def test_an_unresolved_import_that_is_reached(read, text):
    with pytest.raises(
        WirepactError, match=r"module .gone. does not resolve"
    ) as caught:
        read(IMPORTS + text)
    assert caught.value.line == (3 if "gone" in text else 1)


@pytest.mark.parametrize(
    "other, message",
    [
        ("\nexport * from './gone'", r"other\.ts:2: The module './gone' does not"),
        ("\nexport { B } from './gone'", r"other\.ts:2: The module './gone' does not"),
        ("export {}", r"index\.ts:1: The module './other' does not declare `B`"),
        ("\nexport type B = { a: Typo }", r"other\.ts:2: .* cannot resolve `Typo`"),
        ("interface C { c: Typo }\nexport type B = keyof C['c']", r"other\.ts:2: "),
        ("\nexport type B = C; type C = B", r"other\.ts:2: .* cannot resolve"),
        ("export interface B {\n a: 1 b: 2 }", r"other\.ts:2: .* not valid TypeScript"),
        ("export interface B { a: 1;\n ) b: 2 }", r"other\.ts:2: .* not valid"),
        ("export type B = 1;\nexport type B = 2", r"other\.ts:1: .* Duplicate"),
    ],
)
def test_a_fault_in_another_file(read, other, message):
    entry = "import { B } from './other'; export type A = B[]; export * from './other'"
    with pytest.raises(WirepactError, match=message):
        read(entry, {"other.ts": other})


@pytest.mark.parametrize(
    "files",
    [
        {"tsconfig.json": {}, "shims.d.ts": "declare module 'untyped';"},
        {"node_modules/untyped/index.js": "exports.B = 1"},
    ],
)
@pytest.mark.parametrize(
    "use",
    [
        "import { B } from 'untyped'; export interface A extends B { a: 1 }",
        "import { B } from 'untyped'; export type A = { b: B }",
        "export { B } from 'untyped'",
        "export * from 'untyped'",
    ],
)
def test_a_module_without_types_is_no_silent_any(read, files, use):
    with pytest.raises(WirepactError, match=r"index\.ts:1: "):
        read(use, files)


def test_faults_that_the_contract_does_not_reach(read):
    text = """
        interface Wide { a: 1; b: Missing }
        export type A = Pick<Wide, "a">;
        export interface Unwanted { a: Missing }
        export { Missing };
        const wrong: number = "text";
        function broken() { let 1 = ; }
    """
    found = read(IMPORTS + text, wanted=lambda name: name == "A")
    assert [each.key for each in found.definitions["A"].type.fields] == ["a"]


@pytest.mark.parametrize(
    "generic",
    [
        "interface N<T> { value: T; next: N<T[]> }",
        "interface N<T> { a: N<[T]>; b: N<[T, T]>; c: N<T[]>; d: N<{ t: T }> }",
        "type N<T> = T | N<[T]>[]",
        "type N<T> = { [key: string]: N<T[]> }",
        "type N<T> = { [K in 'a' | 'b']: N<[T, K]> }",
        "type N<T> = T extends never ? 1 : N<[T]>",
    ],
)
def test_an_endless_type(read, generic):
    with pytest.raises(WirepactError, match="expands without end") as caught:
        read(f"{generic}\nexport type A = N<string>")
    assert caught.value.line


def test_a_long_chain_is_not_endless(read):
    links = [f"interface T{i} {{ next: T{i + 1}[] }}" for i in range(120)]
    deep = "type Deep<T> = { [K in keyof T]?: Deep<T[K]> };"
    last = "type T120 = 1; export type A = Deep<T0>; export type B = 1" + "[]" * 120
    assert list(read("\n".join([*links, deep, last])).definitions) == ["A", "B"]


@pytest.mark.parametrize(
    "name, content, message",
    [
        ("a.ts", None, "cannot be read"),
        ("a.ts", b"", "exports nothing"),
        ("a.ts", b"export type A = '\xe9'", "not UTF-8"),
        ("a.json", b"{}", "must be TypeScript"),
    ],
)
def test_a_bad_entry_file(tmp_path, name, content, message):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(WirepactError, match=message):
        read_mirror([tmp_path / name])
