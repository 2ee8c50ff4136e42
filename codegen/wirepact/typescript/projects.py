"""Find a mirror's tsconfig, and decide what the compiler loads."""

import dataclasses
import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from wirepact.errors import WirepactError
from wirepact.textfiles import read_text
from wirepact.typescript.connection import Connection
from wirepact.typescript.protocol import ConfigText, ParsedConfig

_NODE10, _BUNDLER, _PRESERVE, _ESNEXT = 2, 100, 200, 99
_KEEP_JSX = 1
_UNREADABLE_FILE_CODES = (5083, 6053)
_AUGMENTATION = re.compile(rb"""declare\s+(?:global\b|module\s+["'])""")

_FORCED_OPTIONS = {
    # Without these, null and undefined vanish from every type.
    "strict": True,
    "strictNullChecks": True,
    # A bundler's resolution finds all that the other kinds find.
    "module": _PRESERVE,
    "moduleResolution": _BUNDLER,
    "resolveJsonModule": True,
    "jsx": _KEEP_JSX,  # With none, an import of a .tsx file does not resolve.
    "target": _ESNEXT,
    "noLib": False,
    "noResolve": False,
    "libReplacement": False,
}


@dataclass(frozen=True)
class Setup:
    roots: Sequence[str]
    options: Mapping[str, Any]
    references: Sequence[Any]
    links: Mapping[str, str] = field(
        default_factory=dict
    )  # Only the compiler sees them.


class Project:
    def __init__(
        self, connection: Connection, entries: Sequence[Path], tsconfig: Path | None
    ) -> None:
        self._connection = connection
        self._entries = entries
        self._seen: set[Path] = set()
        self._config = ParsedConfig()
        if path := tsconfig or _nearest_tsconfig(entries[0]):
            nearest = self._parse(path)
            self._config = next(self._owners(nearest), nearest)

    @property
    def missing_base(self) -> str:
        """Says so where the tsconfig extends a file that is not there."""
        for error in self._config.errors:
            if error.code in _UNREADABLE_FILE_CODES:
                return f"The tsconfig is incomplete: {error.text}"
        return ""

    def lean_setup(self) -> Setup:
        """The entry files, and the project's files that may add to their interfaces."""
        entries = [each.as_posix() for each in self._entries]
        augmenting = [
            name
            for name in self._config.file_names
            if Path(name).is_file() and _AUGMENTATION.search(Path(name).read_bytes())
        ]
        options = _options(self._config.options)
        options |= {"lib": ["lib.esnext.d.ts"], "types": []}
        roots = list(dict.fromkeys([*entries, *augmenting]))
        return Setup(roots, options, self._config.project_references)

    def full_setup(self) -> Setup:
        """All that may declare a global or hold a package, which is slow to load."""
        from wirepact.typescript.workspaces import missing_links

        lean = self.lean_setup()
        own = self._config.options
        libraries = [*lean.options["lib"], *own.get("lib", ()), "lib.dom.d.ts"]
        return dataclasses.replace(
            lean,
            roots=list(dict.fromkeys([*lean.roots, *self._config.file_names])),
            options={
                **lean.options,
                "lib": libraries,
                "types": own.get("types", ["*"]),
            },
            links=missing_links(self._entries[0]),
        )

    def _parse(self, path: Path) -> ParsedConfig:
        self._seen.add(path)
        named = {"fileName": path.as_posix(), "jsonText": read_text(path)}
        call = self._connection.call
        if error := call("parseConfigFileTextToJson", named, ConfigText).error:
            raise WirepactError(
                f"This tsconfig is not JSON: {error.text}",
                remedy="Look for a missing or extra comma, quote or bracket.",
                file=path,
                line=error.start_position.line + 1,
            )
        # Other errors, such as an option of another version, leave the paths intact.
        return call("parseConfigFile", {"file": path.as_posix()}, ParsedConfig)

    def _owners(self, config: ParsedConfig) -> Iterator[ParsedConfig]:
        """The projects that hold the first entry, among this one and its references."""
        if self._entries[0].as_posix() in config.file_names:
            yield config
        for reference in config.project_references:
            path = Path(reference.path)
            path = path / "tsconfig.json" if path.is_dir() else path
            if path.is_file() and path not in self._seen:
                yield from self._owners(self._parse(path))


def _nearest_tsconfig(entry: Path) -> Path | None:
    # An installed package is not built with the settings of the project around it.
    if "node_modules" in entry.parts:
        return None
    paths = (folder / "tsconfig.json" for folder in entry.parents)
    return next(filter(Path.is_file, paths), None)


def _options(own: Mapping[str, Any]) -> dict[str, Any]:
    options = {**own, **_FORCED_OPTIONS}
    resolution = own.get("moduleResolution")
    if resolution == _NODE10:
        options["resolvePackageJsonExports"] = False
    if resolution != _BUNDLER:
        options["customConditions"] = [*own.get("customConditions", ()), "node"]
    # TypeScript 7 has dropped `baseUrl`, which older projects still rely on.
    if base := options.pop("baseUrl", None):
        paths = {"*": ["*"], **own.get("paths", {})}
        options["pathsBasePath"] = base
        options["paths"] = {
            pattern: [posixpath.join(base, each) for each in targets]
            for pattern, targets in paths.items()
        }
    return options
