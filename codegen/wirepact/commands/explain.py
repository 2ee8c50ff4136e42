"""`wirepact explain`."""

import argparse
import difflib

from wirepact.config import find_config, nearest_config_path
from wirepact.errors import WirepactError
from wirepact.explanations import explanations
from wirepact.project import schema_path
from wirepact.report import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "rule",
        nargs="?",
        metavar="RULE",
        help="a finding's rule (default: list them all)",
    )


def run(arguments: argparse.Namespace) -> int:
    known = dict(explanations())
    if arguments.rule not in known and (
        path := arguments.config or nearest_config_path()
    ):
        from wirepact.traffic.rules import contract_explanations

        config = find_config(path)
        for name in config.settings.contracts:
            known |= contract_explanations(schema_path(config, name))
    if arguments.rule is None:
        lines = sorted(known)
    elif arguments.rule in known:
        lines = [arguments.rule, "", *known[arguments.rule].strip().split("\n")]
    else:
        close = difflib.get_close_matches(arguments.rule, known, 1)
        raise WirepactError(
            f"There is no rule {arguments.rule}.",
            remedy=(
                f"Did you mean {close[0]}?"
                if close
                else "`wirepact explain` lists them."
            ),
        )
    print(*map(printable, lines), sep="\n")
    return 0
