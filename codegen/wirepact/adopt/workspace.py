"""Add a contract to a folder, and lose nothing that is there."""

import glob
import json
import os
import tomllib
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path

from wirepact.config import Mirror, is_package_name, package_name, read_config
from wirepact.errors import WirepactError
from wirepact.report import printable
from wirepact.textfiles import read_text

_NEW_CONFIG = """\
format = 1
version = "0.1.0"
out = "generated"

[python]
package = "contracts"
"""


class Workspace:
    """The place of a new contract. Making one checks that the place is free."""

    def __init__(self, config_path: Path, name: str) -> None:
        self.config_path = config_path
        self.root = config_path.parent
        self.name = name
        self.schema_folder = self.root / "schema" / name
        if not is_package_name(package_name(name)) or name.startswith(("-", "_")):
            raise WirepactError(
                f"{name!r} cannot name a contract, whose name is also a Python package's.",
                remedy="Start with an ASCII letter, go on with letters, digits, `-` or `_`, and avoid keywords.",
            )
        self._text = read_text(config_path) if config_path.exists() else ""
        self._require_a_new_name()
        _require_absent(self.schema_folder)

    def relative(self, path: Path) -> str:
        return Path(os.path.relpath(path, self.root)).as_posix()

    def add(
        self, files: Mapping[Path, str], mirror: Mirror, reasons: Mapping[str, str]
    ) -> None:
        """Write the files and the contract's table. `reasons` explains further exclusions."""
        addition = self._table(mirror, reasons)
        if not self.config_path.exists():
            addition = _NEW_CONFIG + addition
        elif self._text and not self._text.endswith("\n"):
            addition = "\n" + addition
        try:
            tomllib.loads(self._text + addition)
        except tomllib.TOMLDecodeError:
            raise WirepactError(
                "A contract cannot be appended, since `contracts` is written as one inline table.",
                remedy="Write each contract as a `[contracts.NAME]` table.",
                file=self.config_path,
            ) from None
        if self._text and b"\r\n" in self.config_path.read_bytes():
            addition = addition.replace("\n", "\r\n")
        for path in files:
            _require_absent(path)
        with ExitStack() as undo:
            for path, text in files.items():
                for folder in reversed(path.parents):
                    if not folder.is_dir():
                        folder.mkdir()
                        undo.callback(folder.rmdir)
                with path.open("xb") as file:
                    undo.callback(path.unlink)
                    # A lone surrogate can stand only in a JSON string, as this escape.
                    file.write(text.encode("utf-8", "backslashreplace"))
            with self.config_path.open("ab") as file:
                file.write(addition.encode())
            undo.pop_all()

    def _require_a_new_name(self) -> None:
        try:
            has_contracts = "contracts" in tomllib.loads(self._text)
        except tomllib.TOMLDecodeError:
            has_contracts = True  # Reading it gives the error with its line.
        if has_contracts:
            config = read_config(self.config_path)
            for other in config.settings.contracts:
                if package_name(other).lower() == package_name(self.name).lower():
                    cause = f"There is already a contract named {other}."
                    raise config.error(
                        cause, "Choose another name.", "contracts", other
                    )

    def _table(self, mirror: Mirror, reasons: Mapping[str, str]) -> str:
        lines = [
            f"\n[contracts.{self.name}]",
            f"schema = {_toml(self.relative(self.schema_folder))}",
            f"\n[[contracts.{self.name}.mirrors]]",
        ]
        settings = {
            "files": mirror.files,
            "tsconfig": mirror.tsconfig,
            "include": mirror.include,
        }
        lines += [f"{key} = {_toml(value)}" for key, value in settings.items() if value]
        excluded = [f"    {_toml(each)}," for each in mirror.exclude] + [
            f"    {_toml(glob.escape(name))},  # {printable(reason)}"
            for name, reason in reasons.items()
        ]
        if excluded:
            lines += ["exclude = [", *excluded, "]"]
        return "\n".join(lines) + "\n"


def _toml(value: object) -> str:
    """TOML reads a JSON string, or a list of them, as JSON does."""
    return json.dumps(value, ensure_ascii=False)


def _require_absent(path: Path) -> None:
    is_empty_folder = path.is_dir() and not any(path.iterdir())
    if os.path.lexists(path) and not is_empty_folder:
        raise WirepactError(
            "This is already there, and init overwrites nothing.",
            remedy="Choose another name for the contract, or move this away.",
            file=path,
        )
