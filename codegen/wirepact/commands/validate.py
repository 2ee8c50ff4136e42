"""`wirepact validate`: check captured traffic against a contract."""

import argparse
import sys
from collections.abc import Sized
from pathlib import Path
from typing import TYPE_CHECKING

from wirepact.errors import WirepactError
from wirepact.report import Report, add_format_argument, counted

if TYPE_CHECKING:
    from wirepact.traffic.captures import Captures

_STANDARD_INPUT = "-"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "schema", type=Path, metavar="SCHEMA", help="a schema file or a folder of them"
    )
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help="a capture, or - for standard input"
    )
    parser.add_argument(
        "--type", metavar="NAME", help="the type of each value, or of each event"
    )
    parser.add_argument(
        "--input",
        choices=("json", "lines", "jsonrpc", "sse", "http"),
        help="what the files hold (default: told from their content)",
    )
    parser.add_argument(
        "--no-rules", action="store_true", help="do not run the contract's rules.py"
    )
    add_format_argument(parser)


def run(arguments: argparse.Namespace) -> int:
    from wirepact.traffic.captures import Captures, named_type
    from wirepact.traffic.payloads import load_codecs
    from wirepact.traffic.rulebook import Rulebook, load_rulebook

    for name in arguments.files:
        if name != _STANDARD_INPUT and Path(name).is_dir():
            raise WirepactError(
                "This is a folder.", remedy="Name its files.", file=name
            )
        if name != _STANDARD_INPUT and not Path(name).exists():
            raise WirepactError(
                "There is no such file.", remedy="Check the path.", file=name
            )
    codecs = load_codecs(arguments.schema, arguments.config)
    contract = codecs.contract
    chosen = None if arguments.type is None else named_type(contract, arguments.type)
    if arguments.input in ("jsonrpc", "http") and chosen:
        raise WirepactError(
            f"With --input {arguments.input}, operations.json gives the types.",
            remedy="Leave out --type.",
        )
    rulebook = Rulebook() if arguments.no_rules else load_rulebook(arguments.schema)
    report = Report(arguments.format, excerpts=False)
    captures = Captures(codecs, rulebook, report.add, arguments.input, chosen)
    try:
        for name in arguments.files:
            if name == _STANDARD_INPUT:
                captures.check(sys.stdin.buffer, "<stdin>")
            else:
                with open(name, "rb") as stream:
                    captures.check(stream, name)
    except (WirepactError, OSError):
        if report.count:
            report.finish("")  # What was written must still be whole JSON.
        raise
    return _finish(report, captures, arguments.files, list(rulebook.explanations))


def _finish(
    report: Report, captures: "Captures", files: Sized, rules: list[str]
) -> int:
    coverage = captures.coverage
    methods, routes = coverage.unexercised_methods(), coverage.unexercised_routes()
    arms = coverage.unexercised_arms()
    warnings = report.count - report.errors
    lines = [
        f"Checked {counted(captures.messages, 'message')} in "
        f"{counted(len(files), 'file')}, with {counted(len(rules), 'contract rule')}: "
        f"{counted(report.errors, 'error')}, {counted(warnings, 'warning')}."
    ]
    unexercised = {"methods": methods, "routes": routes}
    unexercised |= {f"arms of {place}": names for place, names in arms.items()}
    if any(unexercised.values()):
        lines.append("Never exercised:")
        lines += [
            f"  {k}: {', '.join(names)}" for k, names in unexercised.items() if names
        ]
    summary = {
        "messages": captures.messages,
        "errors": report.errors,
        "warnings": warnings,
        "rules": rules,
        "unexercised": {"methods": methods, "routes": routes, "arms": arms},
    }
    return report.finish("\n".join(lines), {"summary": summary})
