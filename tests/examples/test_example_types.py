import subprocess
import sys

from support import ROOT


def test_the_python_examples_pass_strict_mypy():
    scripts = sorted((ROOT / "examples").glob("*/*.py"))
    command = [sys.executable, "-m", "mypy", "--strict", *scripts]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout
