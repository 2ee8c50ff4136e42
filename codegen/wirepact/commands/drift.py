"""`wirepact drift`: compare the schemas with a server's own TypeScript."""

import argparse
from pathlib import Path

from wirepact.config import find_config
from wirepact.drift.run import Target, check_targets
from wirepact.drift.targets import Overrides, configured_targets, given_target
from wirepact.errors import WirepactError
from wirepact.report import Report, add_format_argument


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "schema",
        nargs="?",
        type=Path,
        metavar="SCHEMA",
        help="a schema file or folder (default: each contract in wirepact.toml)",
    )
    parser.add_argument(
        "files", nargs="*", type=Path, metavar="MIRROR.ts", help="its TypeScript"
    )
    for flag, metavar, kind, text in (
        ("--contract", "NAME", str, "check only this configured contract"),
        ("--mirror", "CONTRACT=FILE", _pair, "check a contract against this file"),
        ("--include", "GLOB", str, "compare only the names that match"),
        ("--exclude", "GLOB", str, "leave out the names that match"),
        ("--name", "SCHEMA_NAME=MIRROR_NAME", _pair, "pair two different names"),
    ):
        parser.add_argument(
            flag,
            action="append",
            default=[],
            type=kind,
            metavar=metavar,
            help=f"{text} (repeatable)",
        )
    parser.add_argument(
        "--tsconfig",
        type=Path,
        metavar="FILE",
        help="the mirror's settings (default: the nearest tsconfig.json)",
    )
    parser.add_argument(
        "--uncovered",
        action="store_true",
        help="also list the refinements that TypeScript cannot state",
    )
    add_format_argument(parser)


def run(arguments: argparse.Namespace) -> int:
    outcomes = check_targets(_targets(arguments), arguments.uncovered)
    report = Report(arguments.format)
    for outcome in outcomes:
        report.extend(outcome.findings)
    return report.finish("\n".join(each.summary for each in outcomes))


def _targets(arguments: argparse.Namespace) -> list[Target]:
    overrides = Overrides(
        arguments.include, arguments.exclude, dict(arguments.name), arguments.tsconfig
    )
    if not arguments.schema:
        checkouts: dict[str, list[Path]] = {}
        for contract, file in arguments.mirror:
            checkouts.setdefault(contract, []).append(Path(file).expanduser())
        config = find_config(arguments.config)
        return configured_targets(config, arguments.contract, checkouts, overrides)
    if arguments.contract or arguments.mirror:
        raise WirepactError(
            "--contract and --mirror choose among the contracts in wirepact.toml.",
            remedy="Leave out either them or the schema.",
        )
    return [
        given_target(arguments.schema, arguments.files, overrides, arguments.config)
    ]


def _pair(text: str) -> tuple[str, str]:
    left, _, right = text.partition("=")
    if not (left and right):
        raise argparse.ArgumentTypeError(f"{text!r} needs two parts joined by =")
    return left, right
