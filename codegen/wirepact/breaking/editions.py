"""Load the two sides of a comparison: from paths, a configuration or a git ref."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from packaging.version import Version

from wirepact import model as m
from wirepact.breaking.checkout import Checkout, repository_of, tree_of
from wirepact.breaking.versions import parse_version
from wirepact.config import FILE_NAME, Config, read_config
from wirepact.errors import WirepactError
from wirepact.jsonfiles import json_files, read_json
from wirepact.project import load_contracts
from wirepact.report import short_path
from wirepact.schema.load import load_contract
from wirepact.schema.sources import bundle_header


@dataclass(frozen=True)
class Edition:
    """The contracts as they stood at one time."""

    label: str
    contracts: Mapping[str, m.Contract]
    version: Version | None = None
    version_at: m.Location = m.NOWHERE
    config: Config | None = None
    is_partial: bool = False  # It says nothing of the contracts that it lacks.
    # For a git ref: the folder that stood in for the repository.
    checkout: Path | None = None

    def shown(self, file: str) -> str:
        if self.checkout and Path(file).is_relative_to(self.checkout):
            return f"{self.label}:{Path(file).relative_to(self.checkout).as_posix()}"
        return short_path(file)


def configured_edition(
    config: Config, loaded: Mapping[str, m.Contract] | None = None
) -> Edition:
    at = m.Location(str(config.path), config.line_of("version"))
    version = parse_version(config.settings.version, at.file, at.line)
    return Edition(
        short_path(config.root), loaded or load_contracts(config), version, at, config
    )


def schema_edition(path: Path, references: Mapping[str, Path]) -> Edition:
    """One schema file, folder or bundle."""
    contract = load_contract(path, references=references)
    edition = Edition(short_path(path), {contract.name: contract}, is_partial=True)
    if path.is_file() and (header := bundle_header(file := read_json(path))):
        at = file.at(("x-bundle", "version"))
        version = parse_version(str(header.get("version")), at.file, at.line)
        return replace(edition, version=version, version_at=at)
    return edition


def earlier_edition(config: Config, against: str) -> Edition:
    """A git ref, or else a folder or a bundle. No ref starts with `./`."""
    repository = repository_of(config.root)
    if repository and (tree := tree_of(repository, against)):
        with TemporaryDirectory(prefix="wirepact-") as scratch:
            checkout = Checkout(repository, tree, Path(scratch).resolve())
            empty = Edition(against, {}, checkout=checkout.folder)
            try:
                found = _from_git(config, repository, checkout)
            except WirepactError as error:
                error.file = empty.shown(error.file)
                raise
            return replace(found or empty, label=against, checkout=checkout.folder)
    if against and Path(against).exists():
        return _from_path(config, Path(against).absolute())
    raise WirepactError(
        f"{against!r} is neither a git ref here, nor a folder or a bundle.",
        remedy="Check the name. A shallow clone may need `git fetch --unshallow --tags`.",
    )


def _from_git(config: Config, repository: Path, checkout: Checkout) -> Edition | None:
    checkout.copy(lambda path: path.suffix == ".json" or path.name == config.path.name)
    here = checkout.folder / config.root.resolve().relative_to(repository)
    moved = [
        checkout.folder / each
        for each in checkout.paths
        if each.name == config.path.name and not (repository / each).exists()
    ]
    found = next(filter(Path.is_file, [here / config.path.name, *moved]), None)
    # Before there was a configuration, the schemas may have stood where they do now.
    then = read_config(found) if found else replace(config, path=here / FILE_NAME)
    named = [then.root / each.schema for each in then.settings.contracts.values()]
    places = [each.resolve() for each in (*named, *then.references.values())]
    if outside := [e for e in named if not e.resolve().is_relative_to(checkout.folder)]:
        raise WirepactError(
            f"The schema {outside[0].name} is outside the repository, so git lacks it.",
            remedy="Compare with an earlier folder or bundle instead.",
            file=then.path,
        )

    def is_named(path: PurePosixPath) -> bool:
        return any((checkout.folder / path).is_relative_to(each) for each in places)

    checkout.copy(is_named)
    if found:
        return configured_edition(then)
    contracts = {
        name: load_contract(path, name, then.references)
        for name, path in zip(then.settings.contracts, named, strict=True)
        if path.exists()
    }
    return Edition("", contracts) if contracts else None


def _from_path(config: Config, path: Path) -> Edition:
    if (path / FILE_NAME).is_file():
        return configured_edition(read_config(path / FILE_NAME))
    folder = path / "bundles" if (path / "bundles").is_dir() else path
    files = json_files(folder) if folder.is_dir() else []
    if bundles := [each for each in files if bundle_header(read_json(each))]:
        return _from_bundles(bundles, short_path(path))
    edition = schema_edition(path, config.references)
    ((name, contract),) = edition.contracts.items()
    known = list(config.settings.contracts)
    if name not in known and len(known) > 1:
        raise WirepactError(
            f"It is not clear which of {', '.join(known)} this is an edition of.",
            remedy="Give the two schemas instead: `wirepact breaking OLD NEW`.",
            file=path,
        )
    return replace(edition, contracts={name if name in known else known[0]: contract})


def _from_bundles(paths: list[Path], label: str) -> Edition:
    """The highest version, where the folder holds several releases."""
    editions = [schema_edition(each, {}) for each in paths]
    latest = max(editions, key=lambda each: each.version or Version("0"))
    contracts = {
        name: contract
        for each in editions
        if each.version == latest.version
        for name, contract in each.contracts.items()
    }
    return Edition(label, contracts, latest.version, latest.version_at)
