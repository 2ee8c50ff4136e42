"""`wirepact build`: what it makes, and what it refuses."""

import email
import hashlib
import json
import os
import shutil
import subprocess
import sys
import tarfile
import zipfile

import pytest
from packaging.requirements import Requirement

from wirepact.errors import WirepactError

SCHEMA = "schema/chat.schema.json"
WHEEL = "dist/python/team_contracts-1.0.0-py3-none-any.whl"


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def metadata_of(wheel):
    text = zipfile.ZipFile(wheel).read("team_contracts-1.0.0.dist-info/METADATA")
    return email.message_from_bytes(text)


def needs(wheel):
    return [
        Requirement(each).name for each in metadata_of(wheel).get_all("Requires-Dist")
    ]


def break_the_contract(team, version):
    team.edit(SCHEMA, '"calm",', "")
    team.edit("wirepact.toml", "1.0.0", version)
    team.generate()


def test_a_build_holds_the_packages_the_bundle_the_site_and_checksums(team, wirepact):
    run = wirepact("build")
    assert run.status == 0, run.err
    assert "no earlier release" in run.out
    files = contents(team.root / "dist")
    bundle = files["bundles/team-chat-1.0.0.schema.json"]

    wheel = zipfile.ZipFile(WHEEL)
    assert wheel.read("team_contracts/team_chat/schema.json") == bundle
    for path, content in contents(team.root / "generated/python").items():
        if path.endswith((".py", "py.typed")):
            assert wheel.read(path) == content
    assert "team_contracts/py.typed" in wheel.namelist()
    assert needs(WHEEL) == ["msgspec"]
    assert metadata_of(WHEEL)["Summary"] == 'The "chat" contract.'
    assert metadata_of(WHEEL)["License-Expression"] == "MIT"
    with tarfile.open("dist/python/team_contracts-1.0.0.tar.gz") as sdist:
        inside = "team_contracts-1.0.0/src/team_contracts/team_chat/schema.json"
        assert sdist.extractfile(inside).read() == bundle

    with tarfile.open("dist/npm/team-contracts-1.0.0.tgz") as package:
        manifest = json.load(package.extractfile("package/package.json"))
        names = package.getnames()
    assert "dependencies" not in manifest
    for suffix in ("", "/guards", "/operations"):
        for path in manifest["exports"][f"./team-chat{suffix}"].values():
            assert f"package/{path[2:]}" in names

    page = files["site/reference/team-chat.html"].decode()
    assert "reply_to" in page
    assert "Literal" in page
    assert "site/contracts/chat.schema.json" in files

    listed = dict(
        line.split("  ")[::-1] for line in files["SHA256SUMS"].decode().splitlines()
    )
    assert listed == {
        path: hashlib.sha256(content).hexdigest()
        for path, content in files.items()
        if "/" in path
    }


def test_the_wheel_needs_only_what_its_code_imports(team, wirepact):
    team.edit(SCHEMA, '"maxLength": 9', '"pattern": "^\\\\p{L}", "maxLength": 9')
    team.generate()
    assert wirepact("build").status == 0
    assert needs(WHEEL) == ["msgspec", "regress"]


def test_two_builds_of_one_commit_match(team, wirepact, tmp_path):
    assert wirepact("build").status == 0
    other = tmp_path / "deeper" / "other"
    team.git("clone", ".", str(other))
    # A tag on the commit itself must not change the build either.
    team.git("-C", str(other), "tag", "v1.0.0")
    unlike = {
        "TZ": "Pacific/Auckland",
        "SOURCE_DATE_EPOCH": "1e9",
        "PYTHONHASHSEED": "7",
    }
    command = [sys.executable, "-m", "wirepact", "build", "--out", "../out"]
    subprocess.run(command, cwd=other, env=os.environ | unlike, umask=0o077, check=True)
    assert contents(tmp_path / "deeper" / "out") == contents(team.root / "dist")


def test_stale_bindings_are_refused(team, wirepact):
    team.edit(SCHEMA, "One line", "A line")
    run = wirepact("build", "--format", "json")
    assert run.status == 1
    assert all(each["file"].startswith("generated/") for each in run.findings)
    assert not (team.root / "dist").exists()


@pytest.mark.parametrize(
    ("version", "tag"), [("1.0.0", None), ("1.0.1", None), ("1.0.1", "v1.0.1")]
)
def test_too_small_a_bump_is_refused(team, wirepact, version, tag):
    team.commit("v1.0.0")
    break_the_contract(team, version)
    team.commit(tag)
    run = wirepact("build")
    assert run.status == 1
    assert "v1.0.0" in run.out
    assert not (team.root / "dist").exists()


def test_a_sufficient_bump_passes_and_the_site_shows_the_change(team, wirepact):
    for tag in ("v0.9.0", "v1.0.0", "v1.0.0-rc.1", "nightly-7"):
        team.commit(tag)
    team.git("switch", "-c", "elsewhere")
    team.commit("v1.5.0")
    team.git("switch", "-")
    break_the_contract(team, "2.0.0")
    assert wirepact("build").status == 0
    changes = (team.root / "dist/site/changes.html").read_text()
    assert "Changes since v1.0.0<" in changes
    assert "Mood" in changes


def test_against_names_the_last_release(team, wirepact):
    break_the_contract(team, "1.0.1")
    assert wirepact("build", "--against", "HEAD").status == 1
    assert wirepact("build", "--against", "no-such-ref").status == 2


def test_a_shallow_clone_builds_with_a_warning_and_does_not_publish(
    team, wirepact, tmp_path
):
    team.commit("v0.9.0")
    team.commit()
    team.git("clone", "--depth=1", team.root.as_uri(), str(tmp_path / "shallow"))
    options = ("--config", tmp_path / "shallow/wirepact.toml", "--format", "json")
    built = wirepact("build", *options)
    published = wirepact("publish", "--folder", "host", *options)
    assert (built.status, published.status) == (0, 1)
    assert [each["rule"] for each in built.findings + published.findings] == [
        "shallow-history"
    ] * 2
    assert not (team.root / "host").exists()


def test_a_folder_that_is_no_repository_builds(team, wirepact):
    shutil.rmtree(team.root / ".git")
    run = wirepact("build")
    assert run.status == 0
    assert "no earlier release" in run.out


def test_a_rebuild_removes_only_its_own_files(team, wirepact):
    assert wirepact("build").status == 0
    (team.root / "dist/python/mine.whl").write_text("mine")
    team.edit("wirepact.toml", "1.0.0", "1.1.0-rc.1")
    assert wirepact("build").status == 0
    assert sorted(os.listdir("dist/python")) == [
        "mine.whl",
        "team_contracts-1.1.0rc1-py3-none-any.whl",
        "team_contracts-1.1.0rc1.tar.gz",
    ]


def test_someone_elses_file_is_not_overwritten(team, wirepact):
    (team.root / "dist").mkdir()
    (team.root / "dist/SHA256SUMS").write_text("mine")
    assert wirepact("build").status == 2
    assert contents(team.root / "dist") == {"SHA256SUMS": b"mine"}


def test_a_failed_build_leaves_the_old_one_whole(team, wirepact, monkeypatch):
    def fail():
        raise WirepactError("There is no compiler.")

    assert wirepact("build").status == 0
    before = contents(team.root / "dist")
    team.edit("wirepact.toml", "1.0.0", "1.1.0")
    monkeypatch.setattr("wirepact.release.npm_package.compiler_path", fail)
    assert wirepact("build").status == 2
    assert contents(team.root / "dist") == before


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("1.0.0", "1.0", 1),
        ("1.0.0", "../1.0.0", 1),
        ("MIT", "ours alone", 3),
        ('"team_contracts"', '"team_contracts"\ndistribution = "a/b"', 7),
        ("@team/contracts", "../Team", 9),
    ],
)
def test_a_bad_setting_is_an_error_at_its_line(team, wirepact, old, new, line):
    team.edit("wirepact.toml", old, new)
    run = wirepact("build")
    assert run.status == 2
    assert run.err.startswith(f"wirepact.toml:{line}: ")
