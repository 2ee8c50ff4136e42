"""Repositories as they are."""

import pytest

from support import write_files
from wirepact import model as m
from wirepact.errors import WirepactError
from wirepact.shapes import resolve
from wirepact.typescript.mirror import read_mirror

ENTRY = "app/src/index.ts"
USE = "import type { B } from 'lib'; export type A = B;"
LIB = "export type B = 'found';"


def options(**settings):
    return {"compilerOptions": settings}


LAYOUTS = {
    "paths through extends": {
        "base.json": options(paths={"lib": ["./shared/b.ts"]}),
        "app/tsconfig.json": '{ // A comment.\n "extends": "../base.json", }',
        "shared/b.ts": LIB,
    },
    "baseUrl and old options": {
        "app/tsconfig.json": options(
            baseUrl="src", moduleResolution="node", target="es5", out="x"
        ),
        "app/src/lib/index.ts": LIB,
    },
    "paths under baseUrl": {
        "tsconfig.json": options(baseUrl="shared", paths={"lib": ["b"]}),
        "shared/b.ts": LIB,
    },
    "a base that is not installed": {
        "tsconfig.json": {
            "extends": "@tsconfig/absent",
            **options(paths={"lib": ["./b.ts"]}),
        },
        "b.ts": LIB,
    },
    "a solution file": {
        "tsconfig.json": {"files": [], "references": [{"path": "./tsconfig.app.json"}]},
        "tsconfig.app.json": {"include": ["app"], **options(paths={"lib": ["./b.ts"]})},
        "b.ts": LIB,
    },
    "an installed package": {
        "app/tsconfig.json": options(module="nodenext"),
        "node_modules/lib/package.json": {"exports": {"node": {"types": "./b.d.ts"}}},
        "node_modules/lib/b.d.ts": LIB,
    },
    "a workspace that is not installed": {
        "package.json": {"workspaces": ["app", "packages/*"]},
        "packages/b/package.json": {"name": "lib", "types": "src/b.ts"},
        "packages/b/src/b.ts": LIB,
    },
    "a pnpm workspace": {
        "pnpm-workspace.yaml": "packages:\n  - app # Ours.\n\n  - 'packages/*'\nx:\n  - y",
        "packages/b/package.json": {"name": "lib", "exports": "./src/b.tsx"},
        "packages/b/src/b.tsx": f"{LIB}\nexport const view = <p />;",
    },
    "a reference that is not built": {
        "package.json": {"workspaces": {"packages": ["packages/*"]}},
        "app/tsconfig.json": {"references": [{"path": "../packages/b"}]},
        "packages/b/package.json": {"name": "lib", "types": "dist/b.d.ts"},
        "packages/b/tsconfig.json": options(
            composite=True, rootDir="src", outDir="dist"
        ),
        "packages/b/src/b.ts": LIB,
    },
    "an ambient module": {
        "tsconfig.json": {},
        "typings.d.ts": f"declare module 'lib' {{ {LIB} }}",
    },
    "a global of the project": {
        "tsconfig.json": options(paths={"lib": ["./b.ts"]}),
        "b.ts": "export type B = Global;",
        "globals.d.ts": "type Global = 'found';",
    },
    "a global of an installed package": {
        "tsconfig.json": options(paths={"lib": ["./b.ts"]}),
        "b.ts": "export type B = Global;",
        "node_modules/@types/some/index.d.ts": "type Global = 'found';",
    },
}


@pytest.mark.parametrize("files", LAYOUTS.values(), ids=LAYOUTS)
def test_an_import_resolves(read, tmp_path, files):
    found = read(USE, files, entry=ENTRY)
    assert resolve(found.definitions["A"].type).values == ("found",)
    written = {
        p.relative_to(tmp_path).as_posix() for p in tmp_path.rglob("*") if p.is_file()
    }
    assert written == {ENTRY, *files}


def test_a_reference_is_read_from_its_source_not_its_stale_build(tmp_path):
    stale = {"packages/b/dist/b.d.ts": "export type B = 'stale';", ENTRY: USE}
    write_files(tmp_path, LAYOUTS["a reference that is not built"] | stale)
    (tmp_path / "node_modules").mkdir()
    (tmp_path / "node_modules/lib").symlink_to(tmp_path / "packages/b")
    found = read_mirror([tmp_path / ENTRY])
    assert resolve(found.definitions["A"].type).values == ("found",)


def test_a_chosen_tsconfig_wins(read, tmp_path):
    files = {
        "tsconfig.json": {},
        "b.ts": LIB,
        "other.json": options(paths={"lib": ["./b.ts"]}),
    }
    assert read(USE, files, tsconfig=tmp_path / "other.json").definitions["A"]
    with pytest.raises(WirepactError, match="does not resolve"):
        read(USE)


def test_a_file_that_nothing_imports_may_add_to_an_interface(read):
    plugin = "export {}; declare module './index' { interface A { added: 1 } }"
    found = read(
        "export interface A { own: 1 }", {"tsconfig.json": {}, "plugin.ts": plugin}
    )
    assert [each.key for each in found.definitions["A"].type.fields] == ["own", "added"]


def test_the_browser_s_types(read):
    found = read("export interface A { url: URL; key: JsonWebKey }")
    url, key = found.definitions["A"].type.fields
    assert "URL is not JSON" in url.type.reason
    assert isinstance(key.type, m.Object)


def test_a_broken_tsconfig(read):
    with pytest.raises(WirepactError, match=r"tsconfig\.json:2: This tsconfig is not"):
        read("export type A = 1", {"tsconfig.json": '{\n"files": [] "include": []}'})


def test_a_missing_base_is_named_when_an_import_fails(read):
    with pytest.raises(WirepactError, match=r"incomplete: .*@tsconfig/absent"):
        read(USE, {"tsconfig.json": {"extends": "@tsconfig/absent"}})


def test_an_edit_to_an_imported_file_is_seen(read):
    for value in ("a", "b"):
        found = read("export * from './b'", {"b.ts": f"export type B = '{value}'"})
        assert found.definitions["B"].type.values == (value,)
