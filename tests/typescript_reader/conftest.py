import pytest

from support import write_files
from wirepact.typescript.mirror import read_mirror


@pytest.fixture
def read(tmp_path):
    """Read `index.ts`, given as text, with any other files beside it."""

    def run(text, others=(), entry="index.ts", **settings):
        write_files(tmp_path, {entry: text, **dict(others)})
        return read_mirror([tmp_path / entry], **settings)

    return run
