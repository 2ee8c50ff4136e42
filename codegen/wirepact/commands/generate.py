"""`wirepact generate`."""

import argparse
from pathlib import Path

from wirepact.bindings.layout import Bindings, project_bindings, schema_bindings
from wirepact.config import find_config, hides_a_module, is_package_name
from wirepact.errors import WirepactError
from wirepact.project import references_for
from wirepact.report import Report, add_format_argument, counted, short_path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "schema",
        nargs="?",
        type=Path,
        metavar="SCHEMA",
        help="a schema file or folder (default: every contract in wirepact.toml)",
    )
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="where SCHEMA's bindings go"
    )
    parser.add_argument("--package", metavar="NAME", help="SCHEMA's Python package")
    parser.add_argument(
        "--check",
        action="store_true",
        help="write nothing, and fail if anything would change",
    )
    add_format_argument(parser)


def run(arguments: argparse.Namespace) -> int:
    bindings = _bindings(arguments)
    where = short_path(bindings.output.folder)
    report = Report(arguments.format, excerpts=False)
    if arguments.check:
        report.extend(bindings.warnings + bindings.stale_findings())
        verdict = (
            f"{counted(report.errors, 'file')} out of date"
            if report.errors
            else "up to date"
        )
        return report.finish(f"{where}: {verdict}.")
    changes = bindings.output.write(bindings.files)
    report.extend(bindings.warnings)
    verdict = f"{counted(len(changes), 'file')} updated" if changes else "up to date"
    return report.finish(f"{where}: {verdict}.")


def _bindings(arguments: argparse.Namespace) -> Bindings:
    given = [arguments.schema, arguments.out, arguments.package]
    if given == [None] * 3:
        return project_bindings(find_config(arguments.config))
    if None in given:
        raise WirepactError(
            "SCHEMA, --out and --package go together.",
            remedy="Give all three, or none to use wirepact.toml.",
        )
    if not is_package_name(arguments.package):
        raise WirepactError(
            f"{arguments.package!r} cannot name a Python package.",
            remedy="Use ASCII letters, digits and underscores, and no keyword.",
        )
    if hides_a_module(arguments.package):
        raise WirepactError(
            f"A package named {arguments.package} would hide Python's own.",
            remedy="Choose another name.",
        )
    references = references_for(arguments.config)
    return schema_bindings(
        arguments.schema, arguments.out, arguments.package, references
    )
