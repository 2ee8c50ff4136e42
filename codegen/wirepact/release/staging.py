"""A scratch folder, for the tools that work on files and not on bytes."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


@contextmanager
def staged(files: Mapping[str, bytes]) -> Iterator[Path]:
    with TemporaryDirectory(prefix="wirepact-") as name:
        for path, content in files.items():
            file = Path(name, path)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content)
        yield Path(name)
