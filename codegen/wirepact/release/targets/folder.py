"""A folder, such as the root of a static host, with one folder for each version."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from wirepact.release.artifacts import CHECKSUMS, Release
from wirepact.release.targets import State
from wirepact.report import short_path


@dataclass(frozen=True)
class Folder:
    root: Path

    @property
    def label(self) -> str:
        return short_path(self.root)

    def survey(self, release: Release) -> dict[str, State]:
        place = self.root / release.identity.version
        return {
            path: _state(place / path, content)
            for path, content in release.files.items()
        }

    def upload(self, release: Release, paths: list[str], folder: Path) -> None:
        place = self.root / release.identity.version
        place.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".wirepact-", dir=self.root) as scratch:
            # The checksums go last, so that their presence marks a whole release.
            for path in sorted(paths, key=CHECKSUMS.__eq__):
                (place / path).parent.mkdir(parents=True, exist_ok=True)
                # A file cut short would block every later run as different content.
                whole = shutil.copyfile(folder / path, Path(scratch, "file"))
                whole.rename(place / path)


def _state(file: Path, content: bytes) -> State:
    try:
        return "same" if file.read_bytes() == content else "different"
    except FileNotFoundError:
        return "different" if file.is_symlink() else "missing"
