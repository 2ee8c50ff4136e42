import importlib
import os
import subprocess
import sys

import pytest

from support import ROOT

EXAMPLES = ROOT / "examples"


@pytest.fixture(scope="session")
def node_command(tmp_path_factory):
    """Compile the examples under `strict`, and give the command that runs one."""
    out = tmp_path_factory.mktemp("examples")
    (out / "package.json").write_text('{"type": "module"}')
    (out / "node_modules").symlink_to(ROOT / "node_modules")
    tsc = [ROOT / "node_modules/.bin/tsc", "-p", EXAMPLES, "--outDir", out]
    run = subprocess.run(tsc, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout
    return lambda script: ["node", str(out / "examples" / script)]


@pytest.fixture(scope="session")
def run_script():
    """Run a Python example as a user would, and give the lines that it prints."""

    def run(script, *arguments, given=""):
        done = subprocess.run(
            [sys.executable, EXAMPLES / script, *arguments],
            env=os.environ | {"PYTHONPATH": str(ROOT / "generated/python")},
            input=given,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.splitlines()

    return run


@pytest.fixture
def import_example(monkeypatch):
    def load(folder, module):
        monkeypatch.syspath_prepend(EXAMPLES / folder)
        return importlib.import_module(module)

    return load


@pytest.fixture
def assert_clean(wirepact):
    """Recorded traffic gives `validate` no error and no warning."""

    def check(contract, *arguments):
        schema = ROOT / "schema" / contract
        run = wirepact("validate", schema, *arguments, "--format", "json")
        assert run.status == 0, run.out + run.err
        assert [each for each in run.findings if each["severity"] != "info"] == []

    return check
