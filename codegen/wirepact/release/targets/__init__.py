"""The places that a release is published to."""

from pathlib import Path
from typing import Literal, Protocol, TypeAlias

from wirepact.release.artifacts import Release

State: TypeAlias = Literal["missing", "same", "different"]


class Target(Protocol):
    @property
    def label(self) -> str:
        """Where it is, with no credential."""

    def survey(self, release: Release) -> dict[str, State]:
        """What the target holds under this version, by each file's path in a release.

        It changes nothing, and raises where it cannot see.
        """

    def upload(self, release: Release, paths: list[str], folder: Path) -> None:
        """Send these files of the release, which are in `folder`."""
