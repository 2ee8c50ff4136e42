import os
import shlex
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from wirepact.errors import WirepactError
from wirepact.typescript.install import compiler_path

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-in npm is a script")

INSTALLS = """
lib = pathlib.Path("node_modules/@typescript/typescript-any/lib")
lib.mkdir(parents=True)
(lib / "tsc").touch()
"""


@pytest.fixture
def bare(tmp_path, monkeypatch):
    """A machine with an empty cache, and only this folder on its PATH."""
    monkeypatch.delenv("WIREPACT_TSC", raising=False)
    monkeypatch.setenv("WIREPACT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", str(tmp_path))
    return tmp_path


def give_npm(folder, body):
    log = f"print(*sys.argv[1:], file=open({str(folder / 'log')!r}, 'a'))"
    # Through sh, since a `#!` line cannot name a path with a space in it.
    command = shlex.join([sys.executable, "-c", f"import pathlib, sys\n{log}\n{body}"])
    for name in ("node", "npm"):
        (folder / name).write_text(f'#!/bin/sh\nexec {command} "$@"\n')
        (folder / name).chmod(0o755)


def test_runs_at_once_install_once_with_scripts_off(bare):
    give_npm(bare, INSTALLS)
    with ThreadPoolExecutor() as pool:
        [path] = set(pool.map(lambda _: compiler_path(), range(4)))
    [call] = (bare / "log").read_text().splitlines()
    assert path.is_relative_to(bare / "cache") and path.is_file()
    assert "--ignore-scripts" in call and call.endswith("typescript@7.1.2")


def test_a_failed_install_is_tried_again(bare):
    give_npm(bare, f"{INSTALLS}\nsys.exit('npm error no network')")
    with pytest.raises(WirepactError, match=r"no network.*WIREPACT_TSC"):
        compiler_path()
    give_npm(bare, INSTALLS)
    assert compiler_path().is_file()


def test_without_node(bare):
    with pytest.raises(WirepactError, match=r"Install Node\.js"):
        compiler_path()


def test_the_offline_setting_needs_no_node(request, monkeypatch, read):
    installed = compiler_path()
    request.getfixturevalue("bare")
    monkeypatch.setenv("WIREPACT_TSC", str(installed))
    assert list(read("export type A = 1").definitions) == ["A"]


def test_the_offline_setting_refuses_another_version(bare, monkeypatch):
    give_npm(bare, "print('Version 7.0.0')")
    (bare / "lib.es5.d.ts").touch()
    monkeypatch.setenv("WIREPACT_TSC", str(bare / "npm"))
    with pytest.raises(WirepactError, match=r"native compiler of TypeScript 7\.1\.2"):
        compiler_path()
