"""Run a nox session, setting up what it needs: `python3 run.py [-s SESSION]`."""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
PYTHON = ROOT / ".venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = ROOT / ".venv" / "wirepact-installed"

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit("wirepact needs Python 3.11 or later.")
wanted = hashlib.sha256(
    bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()
).hexdigest()
if not (PYTHON.exists() and STAMP.exists() and STAMP.read_text() == wanted):
    print("Installing the toolchain into .venv ...", file=sys.stderr)
    venv.create(ROOT / ".venv", with_pip=True, symlinks=os.name != "nt")
    if subprocess.call(
        [PYTHON, "-m", "pip", "install", "-q", "-e", ".[dev]"], cwd=ROOT
    ):
        sys.exit(2)
    STAMP.write_text(wanted)
sys.exit(subprocess.call([PYTHON, "-m", "nox", *sys.argv[1:]], cwd=ROOT))
