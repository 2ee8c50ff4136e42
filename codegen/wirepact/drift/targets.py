"""Work out what to check, from the configuration and the command line."""

import difflib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from wirepact import model as m
from wirepact.config import Config, Mirror
from wirepact.drift.run import Target
from wirepact.errors import WirepactError
from wirepact.project import load_schema, schema_path


@dataclass(frozen=True)
class Overrides:
    """What the command line changes in every mirror's settings."""

    include: list[str] = field(default_factory=list)
    exclude: list[str] = field(default_factory=list)
    names: dict[str, str] = field(default_factory=dict)
    tsconfig: Path | None = None

    def applied_to(self, mirror: Mirror) -> Mirror:
        return replace(
            mirror,
            include=self.include or mirror.include,
            exclude=mirror.exclude + self.exclude,
            names=mirror.names | self.names,
            tsconfig=(
                str(self.tsconfig.absolute()) if self.tsconfig else mirror.tsconfig
            ),
        )


def given_target(
    schema: Path, files: Sequence[Path], overrides: Overrides, config: Path | None
) -> Target:
    """A schema and a mirror that the caller names, with no settings or waivers."""
    if not files:
        raise WirepactError(
            "A schema needs a mirror to be compared with.",
            remedy="Name one or more TypeScript files after it.",
        )
    mirror = overrides.applied_to(Mirror(files=list(map(str, files))))
    name = schema.resolve().name.partition(".")[0]
    return Target(name, partial(load_schema, schema, config), [mirror], Path.cwd())


def configured_targets(
    config: Config,
    chosen: Sequence[str],
    checkouts: Mapping[str, Sequence[Path]],
    overrides: Overrides,
) -> list[Target]:
    """The chosen contracts, or else each that has a mirror.

    `checkouts` gives files that stand in for a contract's mirrors, and chooses it too.
    """
    contracts = config.settings.contracts
    names = list(dict.fromkeys([*chosen, *checkouts]))
    for name in names:
        if name not in contracts:
            close = difflib.get_close_matches(name, contracts, 1) or contracts
            raise WirepactError(
                f"There is no contract named {name!r}.",
                remedy=f"Did you mean {' or '.join(close)}?",
                file=config.path,
            )
    targets = []
    for name in names or [n for n in contracts if contracts[n].mirrors] or contracts:
        mirrors = contracts[name].mirrors
        if name in checkouts:
            files = [str(each.absolute()) for each in checkouts[name]]
            # With several mirrors, there is no telling whose settings the files share.
            like = mirrors[0] if len(mirrors) == 1 else Mirror(files=files)
            mirrors = [replace(like, files=files, tsconfig=None)]
        if not mirrors:
            raise config.error(
                f"The contract {name} has no mirror, so nothing was compared.",
                'Add `mirrors = [{ files = ["path/to/types.ts"] }]` to it.',
                "contracts",
                name,
            )
        targets.append(
            Target(
                name,
                partial(_load_configured, config, name),
                [overrides.applied_to(each) for each in mirrors],
                config.root,
                config,
                is_narrowed=bool(overrides.include or overrides.exclude),
            )
        )
    return targets


def _load_configured(config: Config, name: str) -> m.Contract:
    from wirepact.schema.load import load_contract

    return load_contract(schema_path(config, name), name, config.references)
