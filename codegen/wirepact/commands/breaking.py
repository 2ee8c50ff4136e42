"""`wirepact breaking`: say whom a change to the schemas breaks."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import get_args

from wirepact.config import Rollout, find_config
from wirepact.errors import WirepactError
from wirepact.report import Report, add_format_argument

_NOTES_MARK = b"<!-- Written by `wirepact breaking`. -->"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    for name in ("old", "new"):
        parser.add_argument(
            name,
            nargs="?",
            type=Path,
            metavar=f"{name.upper()}_SCHEMA",
            help=f"the {name} schema file, folder or bundle",
        )
    parser.add_argument(
        "--against",
        metavar="REF",
        help="compare the configured contracts with a git ref, a folder or a bundle",
    )
    parser.add_argument(
        "--exact",
        action="store_true",
        help="do not assume that a writer sends only the properties that it declares",
    )
    parser.add_argument(
        "--rollout",
        choices=get_args(Rollout),
        help="who is upgraded first (default: each contract's setting, or server-first)",
    )
    parser.add_argument(
        "--notes", type=Path, metavar="FILE", help="write release notes in Markdown"
    )
    add_format_argument(parser)


def run(arguments: argparse.Namespace) -> int:
    from wirepact.breaking import editions
    from wirepact.breaking.gate import Policy, assess
    from wirepact.breaking.notes import release_notes
    from wirepact.breaking.releases import sparing_pending_waivers
    from wirepact.breaking.summary import summary_json, summary_text
    from wirepact.project import references_for

    policy = Policy("exact" if arguments.exact else "declared", arguments.rollout)
    if arguments.against is not None and not arguments.old:
        config = find_config(arguments.config)
        policy = replace(policy, config=config)
        new = editions.configured_edition(config)
        old = editions.earlier_edition(config, arguments.against)
    elif arguments.against is None and arguments.new:
        references = references_for(arguments.config)
        old = editions.schema_edition(arguments.old, references)
        new = editions.schema_edition(arguments.new, references)
        contracts = zip(new.contracts, old.contracts.values(), strict=True)
        old = replace(old, contracts=dict(contracts))
    else:
        raise WirepactError(
            "It is not clear what to compare.",
            remedy="Give either `--against REF`, or OLD_SCHEMA and NEW_SCHEMA.",
        )
    assessment = sparing_pending_waivers(assess(old, new, policy), new, policy)
    if arguments.notes:
        _write_notes(arguments.notes, release_notes(assessment))
    report = Report(arguments.format)
    report.extend(assessment.findings)
    return report.finish(summary_text(assessment, old, new), summary_json(assessment))


def _write_notes(path: Path, notes: str) -> None:
    present = path.read_bytes() if path.is_file() else b""
    if present and not present.startswith(_NOTES_MARK):
        raise WirepactError(
            "wirepact did not write this file, and will not replace it.",
            remedy="Give --notes another name.",
            file=path,
        )
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(_NOTES_MARK + b"\n\n" + notes.encode())
