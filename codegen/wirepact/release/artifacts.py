"""A finished release, held in memory."""

from collections.abc import Mapping
from dataclasses import dataclass

from wirepact.release.identity import Identity

CHECKSUMS = "SHA256SUMS"


@dataclass(frozen=True)
class Release:
    identity: Identity
    files: Mapping[str, bytes]

    def under(self, folder: str) -> list[str]:
        return [path for path in self.files if path.startswith(f"{folder}/")]
