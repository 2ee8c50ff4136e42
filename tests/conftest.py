import json
import os
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from wirepact.cli import main

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of outside test sets."""
    if not os.environ.get("WIREPACT_CORPUS"):
        pytest.skip("WIREPACT_CORPUS does not name the folder of outside test sets")
    return Path(os.environ["WIREPACT_CORPUS"]).absolute()


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def findings(self):
        return json.loads(self.out)["findings"]


@pytest.fixture
def wirepact(capsys):
    """Run the command line in this process."""

    def run(*arguments):
        capsys.readouterr()
        status = main([str(each) for each in arguments])
        return Run(status, *capsys.readouterr())

    return run
