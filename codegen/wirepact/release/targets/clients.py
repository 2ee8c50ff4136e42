"""Run twine or npm, without letting their output reach the terminal."""

import os
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from wirepact.errors import WirepactError

_SECONDS = 600


def run_client(
    command: Sequence[str], folder: Path, variables: Mapping[str, str]
) -> subprocess.CompletedProcess[str]:
    """Credentials go in `variables`: any user of the machine can read a command."""
    try:
        return subprocess.run(
            command,
            cwd=folder,
            env={**os.environ, "NO_COLOR": "1", **variables},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise WirepactError(
            f"The registry did not answer within {_SECONDS} seconds.",
            remedy="Run `wirepact publish` again: it skips what has arrived.",
        ) from None
