"""Make the wheel and the sdist, with flit's build backend."""

import contextlib
import json
import os
from collections.abc import Collection, Iterator, Mapping
from importlib.metadata import requires

from flit_core import buildapi  # type: ignore[import-untyped]
from flit_core.config import ConfigError  # type: ignore[import-untyped]
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from wirepact.config import Config
from wirepact.release.identity import Identity
from wirepact.release.staging import staged

# The earliest time that a zip file holds in every time zone: 2 January 1980.
_FIXED_TIME = "315619200"


def python_archives(
    config: Config,
    identity: Identity,
    files: Mapping[str, bytes],
    imports: Collection[str],
) -> dict[str, bytes]:
    """`files` are the project's, with the package under `src/`."""
    project = {**files, "pyproject.toml": _pyproject(config, identity, imports)}
    with staged(project) as folder, contextlib.chdir(folder), _fixed_time():
        (out := folder / "dist").mkdir()
        try:
            names = [buildapi.build_wheel(str(out)), buildapi.build_sdist(str(out))]
        except ConfigError as error:
            raise config.error(
                f"The Python package cannot be built: {error}.",
                "`license` takes an SPDX expression, such as MIT or LicenseRef-Acme.",
                "license",
            ) from None
        return {name: (out / name).read_bytes() for name in names}


def _pyproject(config: Config, identity: Identity, imports: Collection[str]) -> bytes:
    project = {
        "name": identity.distribution,
        "version": str(Version(identity.version)),
        "description": identity.summary,
        "readme": "README.md",
        "license": config.settings.license,
        "requires-python": ">=3.11",
        "dependencies": _requirements(imports),
        "classifiers": ["Typing :: Typed"],
    }
    lines = [
        "[build-system]",
        'requires = ["flit_core>=3.11,<5"]',
        'build-backend = "flit_core.buildapi"',
        "\n[project]",
        # JSON's strings and arrays are also TOML's.
        *(
            f"{key} = {json.dumps(value, ensure_ascii=False)}"
            for key, value in project.items()
            if value
        ),
        "\n[tool.flit.module]",
        f'name = "{identity.python_package}"\n',
    ]
    return "\n".join(lines).encode()


def _requirements(imports: Collection[str]) -> list[str]:
    """Each library at the versions that wirepact itself runs the codecs with."""
    ours = map(Requirement, requires("wirepact") or ())
    by_name = {canonicalize_name(each.name): each for each in ours if not each.marker}
    return sorted(str(by_name[canonicalize_name(name)]) for name in imports)


@contextlib.contextmanager
def _fixed_time() -> Iterator[None]:
    """Flit takes the time of every archive member from the environment."""
    before = os.environ.get("SOURCE_DATE_EPOCH")
    os.environ["SOURCE_DATE_EPOCH"] = _FIXED_TIME
    try:
        yield
    finally:
        del os.environ["SOURCE_DATE_EPOCH"]
        if before is not None:
            os.environ["SOURCE_DATE_EPOCH"] = before
