"""`generate` and `generate --check`, on the files of a small project."""

import json
import os
import subprocess
import sys

import pytest

from support import ROOT, write_files

CONFIG = '[python]\npackage = "pact"\n[contracts.shop]\nschema = "schema"\n'
ORDER = {
    "type": "object",
    "description": "One\ntwo",
    "properties": {"id": {"type": "string"}},
}


def snapshot(folder):
    return {
        p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()
    }


@pytest.fixture
def project(tmp_path, monkeypatch, wirepact):
    folder = tmp_path / "my project"
    files = {
        "schema/order.schema.json": ORDER,
        "schema/note.schema.json": {"type": "string"},
    }
    monkeypatch.chdir(write_files(folder, {"wirepact.toml": CONFIG, **files}))
    assert wirepact("generate").status == 0
    return folder


def check(wirepact):
    run = wirepact("generate", "--check", "--format", "json")
    assert run.status == bool(run.findings)
    return {(each["rule"], each["file"].rpartition("/")[2]) for each in run.findings}


def test_the_committed_bindings_are_fresh(wirepact):
    run = wirepact("generate", "--check", "--config", ROOT / "wirepact.toml")
    assert run.status == 0, run.out


def test_an_edited_file_is_shown_and_mended(project, wirepact):
    assert check(wirepact) == set()
    path = project / "generated/python/pact/shop/order.py"
    path.write_text("broken = 1\n")
    assert "-broken = 1" in wirepact("generate", "--check").out
    assert check(wirepact) == {("stale-file", "order.py")}
    wirepact("generate")
    assert check(wirepact) == set()


def test_a_schema_edit_is_seen_even_with_the_same_size_and_time(project, wirepact):
    path = project / "schema/note.schema.json"
    before = path.stat()
    path.write_text(path.read_text().replace("string", "number"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert {("stale-file", "note.py"), ("stale-file", "note.ts")} <= check(wirepact)


def test_an_edit_to_a_file_outside_the_folder_is_seen(project, wirepact):
    write_files(
        project, {"schema/note.schema.json": {"$ref": "../far.json"}, "far.json": {}}
    )
    wirepact("generate")
    write_files(project, {"far.json": {"type": "null"}})
    assert ("stale-file", "far.py") in check(wirepact)


def test_missing_and_left_over_files(project, wirepact):
    (project / "generated/typescript/shop/order.ts").unlink()
    (project / "schema/note.schema.json").unlink()
    assert {("missing-file", "order.ts"), ("left-over-file", "note.py")} <= check(
        wirepact
    )
    wirepact("generate")
    assert check(wirepact) == set()
    assert not list(project.rglob("note.*"))


def test_files_of_others_are_never_touched(project, wirepact):
    package = project / "generated/python/pact/shop"
    copy = (package / "order.py").read_text()
    write_files(package, {"mine.py": "mine", "copy.py": copy})
    assert wirepact("generate").status == 0
    assert check(wirepact) == {("left-over-file", "copy.py")}
    before = snapshot(project / "generated")
    write_files(project, {"schema/mine.schema.json": ORDER})
    run = wirepact("generate")
    assert run.status == 2 and "mine.py" in run.err
    assert snapshot(project / "generated") == before


def test_the_manifest_cannot_point_outside(project, wirepact):
    manifest = {"format": 1, "owners": {"wirepact.toml": ["../wirepact.toml"]}}
    write_files(project, {"generated/.wirepact-files.json": manifest})
    assert wirepact("generate").status == 2
    assert (project / "wirepact.toml").exists()


def test_a_failure_part_way_leaves_the_old_output_whole(project, wirepact, monkeypatch):
    before = snapshot(project / "generated")
    write_files(
        project, {"schema/note.schema.json": ORDER, "schema/new.schema.json": {}}
    )
    replace = os.replace

    def full_disk(old, new):
        if str(new).endswith("note.ts"):
            raise OSError(28, "No space left on device", str(new))
        replace(old, new)

    monkeypatch.setattr(os, "replace", full_disk)
    assert wirepact("generate").status == 2
    assert snapshot(project / "generated") == before


def test_files_as_windows_saves_them_change_nothing(project, wirepact):
    for path in [project / "wirepact.toml", *project.glob("schema/*")]:
        path.write_bytes(
            b"\xef\xbb\xbf\r\n" + path.read_bytes().replace(b"\n", b"\r\n")
        )
    for path in snapshot(project / "generated"):
        path = project / "generated" / path
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert check(wirepact) == set()


def test_runs_at_once_with_any_hash_seed_write_the_same_bytes(tmp_path):
    def start(seed, out):
        command = [
            "generate",
            ROOT / "schema/askg",
            "--out",
            tmp_path / out,
            "--package",
            "p",
        ]
        extra = {
            "PYTHONHASHSEED": seed,
            "WIREPACT_CACHE": str(tmp_path / f"cache-{out}"),
        }
        return subprocess.Popen(
            [sys.executable, "-m", "wirepact", *command], env=os.environ | extra
        )

    runs = [start("1", "a"), start("2", "a"), start("3", "b")]
    assert [each.wait() for each in runs] == [0, 0, 0]
    assert snapshot(tmp_path / "a") == snapshot(tmp_path / "b")
    assert json.loads((tmp_path / "a/.wirepact-files.json").read_text())["format"] == 1
