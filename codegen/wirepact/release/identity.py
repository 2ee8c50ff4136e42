"""The names and the version that a release goes by."""

import re
from dataclasses import dataclass

from wirepact.config import Config

# The versions that mean the same, and sort the same, to pip and to npm.
_NUMBER = "(?:0|[1-9][0-9]*)"
VERSION = re.compile(
    rf"{_NUMBER}(?:\.{_NUMBER}){{2}}(?:-(?:alpha|beta|rc)\.{_NUMBER})?"
)
_DISTRIBUTION = re.compile(r"[A-Za-z0-9](?:[A-Za-z0-9._-]*[A-Za-z0-9])?")
_NPM_NAME = re.compile(r"(?:@[a-z0-9][a-z0-9._-]*/)?[a-z0-9][a-z0-9._-]*")


@dataclass(frozen=True)
class Identity:
    version: str
    summary: str  # One line.
    python_package: str
    distribution: str
    npm_package: str


def read_identity(config: Config) -> Identity:
    settings = config.settings
    distribution = settings.python.distribution or settings.python.package.replace(
        "_", "-"
    )
    npm_package = settings.npm.package or distribution.lower()
    if not VERSION.fullmatch(settings.version):
        raise config.error(
            f"{settings.version!r} is not a version that pip and npm read alike.",
            "Write one such as 1.4.0, or 1.4.0-rc.1 with alpha, beta or rc.",
            "version",
        )
    if not _DISTRIBUTION.fullmatch(distribution):
        raise config.error(
            f"{distribution!r} cannot name a Python distribution.",
            "Set `distribution` under [python] to letters and digits, joined by `-`.",
            "python",
            "distribution",
        )
    if not _NPM_NAME.fullmatch(npm_package):
        raise config.error(
            f"{npm_package!r} cannot name an npm package.",
            "Set `package` under [npm] to a lower-case `name` or `@scope/name`.",
            "npm",
            "package",
        )
    summary = " ".join(settings.description.split())
    return Identity(
        version=settings.version,
        summary=summary or f"Wire contracts: {', '.join(settings.contracts)}.",
        python_package=settings.python.package,
        distribution=distribution,
        npm_package=npm_package,
    )
