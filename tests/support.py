"""Helpers that tests of every area share."""

import json
from pathlib import Path

ROOT = Path(__file__).parent.parent


def write_files(folder, files):
    """Write text as it is, and anything else as indented JSON."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str) else json.dumps(content, indent=2)
        path.write_bytes(text.encode())
    return folder
