"""Stand in for the links that installing a workspace would make."""

import glob
import re
from collections.abc import Iterator
from pathlib import Path

import msgspec

from wirepact.jsonfiles import read_json
from wirepact.textfiles import read_text

# The lines under the top-level key `packages`, and each pattern in its list.
_PNPM_PACKAGES = re.compile(r"^packages:(.*(?:\n(?:[ \t#-].*)?)*)", re.MULTILINE)
_PNPM_PATTERN = re.compile(r"""#.*|(?:- |[\[,])\s*["']?([^\s"',#\]]+)""")


class _Packages(msgspec.Struct):
    packages: list[str] = []


class _Manifest(msgspec.Struct):
    name: str = ""
    workspaces: list[str] | _Packages = []


def missing_links(entry: Path) -> dict[str, str]:
    """From `node_modules/NAME` to the workspace's package, where there is no such link."""
    for root in entry.parents:
        if members := list(_members(root)):
            links = {
                root / "node_modules" / name: folder
                for folder in members
                if (name := _manifest(folder).name)
            }
            return {
                link.as_posix(): folder.as_posix()
                for link, folder in links.items()
                if not link.exists()
            }
    return {}


def _members(root: Path) -> Iterator[Path]:
    listed = _manifest(root).workspaces
    patterns = listed.packages if isinstance(listed, _Packages) else listed
    for pattern in [*patterns, *_pnpm_patterns(root / "pnpm-workspace.yaml")]:
        for name in sorted(glob.glob(pattern, root_dir=root, recursive=True)):
            if "node_modules" not in Path(name).parts:
                yield root / name


def _pnpm_patterns(path: Path) -> list[str]:
    found = _PNPM_PACKAGES.search(read_text(path)) if path.is_file() else None
    return list(filter(None, _PNPM_PATTERN.findall(found[1]))) if found else []


def _manifest(folder: Path) -> _Manifest:
    path = folder / "package.json"
    try:
        return msgspec.convert(
            read_json(path).contents if path.is_file() else {}, _Manifest
        )
    except msgspec.ValidationError:
        return _Manifest()  # npm would not link it either.
