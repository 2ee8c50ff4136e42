import subprocess

import pytest

from support import ROOT


@pytest.mark.parametrize("name", ["acp", "askg", "presentation"])
def test_mirror_is_strict_typescript(name):
    command = [ROOT / "node_modules/.bin/tsc", "-p", ROOT / "tests/mirrors" / name]
    run = subprocess.run(command, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout
