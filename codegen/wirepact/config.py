"""Read and check `wirepact.toml`."""

import difflib
import keyword
import re
import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from wirepact.errors import WirepactError
from wirepact.textfiles import read_text

FILE_NAME = "wirepact.toml"

Text = Annotated[str, msgspec.Meta(pattern=r"\S")]
Rollout = Literal["server-first", "clients-first", "any-order"]


class Table(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A table of the file. A key that it does not know is an error."""


class Waiver(Table, frozen=True):
    rule: Text
    at: Text  # A finding's place: `Type` or `Type.path`.
    reason: Text


class Mirror(Table, frozen=True):
    """One party's declarations. The patterns are globs over type names."""

    files: Annotated[list[Text], msgspec.Meta(min_length=1)]
    tsconfig: Text | None = None
    include: list[Text] = []
    exclude: list[Text] = []
    names: dict[str, Text] = {}  # The schema's name to the mirror's.


class ContractSettings(Table, frozen=True):
    schema: Text
    mirrors: list[Mirror] = []
    rollout: Rollout = "server-first"
    waivers: list[Waiver] = []


class PythonSettings(Table, frozen=True):
    package: Text = "contracts"
    distribution: Text | None = None


class NpmSettings(Table, frozen=True):
    package: Text | None = None


class PublishSettings(Table, frozen=True):
    python_upload_url: Text | None = None
    python_index_url: Text | None = None
    npm_registry: Text | None = None
    folder: Text | None = None


class Settings(Table, frozen=True):
    contracts: Annotated[dict[str, ContractSettings], msgspec.Meta(min_length=1)]
    format: Literal[1] = 1
    version: Text = "0.1.0"
    description: str = ""
    license: Text | None = None
    out: Text = "generated"
    python: PythonSettings = PythonSettings()
    npm: NpmSettings = NpmSettings()
    publish: PublishSettings = PublishSettings()
    references: dict[str, Text] = {}  # A URI, or a prefix that ends in `/`, to a path.


@dataclass(frozen=True)
class Config:
    """The settings, whose paths are all relative to `root`."""

    path: Path
    text: str
    settings: Settings

    @property
    def root(self) -> Path:
        return self.path.parent

    @property
    def references(self) -> dict[str, Path]:
        return {uri: self.root / to for uri, to in self.settings.references.items()}

    def line_of(self, *words: str) -> int:
        """The line of the last word, each sought from the one before it."""
        return _line_of(self.text, words)

    def error(self, cause: str, remedy: str, *words: str) -> WirepactError:
        line = self.line_of(*words)
        return WirepactError(cause, remedy=remedy, file=self.path, line=line)


def find_config(chosen: Path | None = None) -> Config:
    """The chosen file, or else the nearest one at or above the working folder."""
    if path := chosen or nearest_config_path():
        return read_config(path.absolute())
    raise WirepactError(
        f"There is no {FILE_NAME} in this folder or above it.",
        remedy="Name a schema on the command line, or run `wirepact init NAME`.",
    )


def nearest_config_path() -> Path | None:
    here = Path.cwd()
    paths = (folder / FILE_NAME for folder in (here, *here.parents))
    return next(filter(Path.is_file, paths), None)


def is_package_name(name: str) -> bool:
    return name.isascii() and name.isidentifier() and not keyword.iskeyword(name)


def hides_a_module(package: str) -> bool:
    """Whether a top-level package would clash with a module that Python already has."""
    return package in sys.stdlib_module_names or package == "msgspec"


def package_name(contract: str) -> str:
    """The Python package of a contract."""
    return contract.replace("-", "_")


def read_config(path: Path) -> Config:
    text = read_text(path)
    try:
        table = tomllib.loads(text)
        config = Config(path, text, msgspec.convert(table, Settings))
    except tomllib.TOMLDecodeError as error:
        found = re.search(r"line (\d+)", str(error))
        raise WirepactError(
            f"This is not TOML: {error}.",
            remedy="Correct the line. Text needs quotes, and paths forward slashes.",
            file=path,
            line=int(found[1]) if found else text.count("\n") + 1,
        ) from None
    except msgspec.ValidationError as error:
        raise _explain(str(error), path, text) from None
    names = {name: package_name(name) for name in config.settings.contracts}
    for name, package in [*names.items(), (config.settings.python.package,) * 2]:
        if not is_package_name(package):
            raise config.error(
                f"{name!r} cannot name a Python package.",
                "Use ASCII letters, digits and underscores, and no keyword.",
                name,
            )
    if hides_a_module(package := config.settings.python.package):
        raise config.error(
            f"A package named {package} would hide Python's own.",
            "Rename it.",
            "python",
            "package",
        )
    if len({package.lower() for package in names.values()}) < len(names):
        raise config.error(
            "Two contracts would get one Python package.", "Rename one.", "contracts"
        )
    return config


def _explain(message: str, path: Path, text: str) -> WirepactError:
    cause, _, place = message.partition(" - at ")
    words = re.findall(r"\.(\w+)", place)
    remedy = "See docs/configuration.md for each key and its type."
    if unknown := re.search(r"unknown field `(.*)`", cause):
        words.append(unknown[1])
        cause = f"There is no setting `{unknown[1]}` here"
        known = {
            key for each in Table.__subclasses__() for key in each.__struct_fields__
        }
        for close in difflib.get_close_matches(unknown[1], known - {unknown[1]}, 1):
            remedy = f"Did you mean `{close}`?"
    elif missing := re.search(r"missing required field `(.*)`", cause):
        cause, remedy = f"The setting `{missing[1]}` is missing", "Add it."
    elif words:
        cause = f"`{words[-1]}` has a wrong value: {cause}"
    line = _line_of(text, tuple(words))
    return WirepactError(f"{cause}.", remedy=remedy, file=path, line=line)


def _line_of(text: str, words: tuple[str, ...]) -> int:
    # tomllib keeps no positions, so search the text, with its comments blanked.
    code = re.sub(r"(?m)^\s*?#.*", lambda found: "\n" * found[0].count("\n"), text)
    position = 0
    for word in words:
        pattern = re.compile(rf"(?<![\w/-]){re.escape(word)}(?![\w/-])")
        if found := pattern.search(code, position):
            position = found.start()
    return code.count("\n", 0, position) + 1
