"""`wirepact publish`."""

import argparse
import sys
from pathlib import Path

from wirepact.commands.build import add_release_arguments
from wirepact.config import PublishSettings, find_config
from wirepact.report import Report, printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--dry-run", action="store_true", help="make every check, and upload nothing"
    )
    add_release_arguments(parser)
    parser.add_argument(
        "--npm-tag",
        metavar="TAG",
        help="npm's dist-tag (default: latest, or next for a pre-release)",
    )
    targets = parser.add_argument_group(
        "targets", "Naming any here sets aside all that wirepact.toml names."
    )
    targets.add_argument(
        "--python-upload-url", metavar="URL", help="where twine uploads"
    )
    targets.add_argument(
        "--python-index-url",
        metavar="URL",
        help="that index's simple API (default: simple/ under the upload URL)",
    )
    targets.add_argument("--npm-registry", metavar="URL", help="where npm publishes")
    targets.add_argument(
        "--folder",
        type=Path,
        metavar="DIR",
        help="copy the whole build to DIR/VERSION/",
    )


def run(arguments: argparse.Namespace) -> int:
    from wirepact.release import publish
    from wirepact.release.build import build

    config = find_config(arguments.config)
    named = PublishSettings(
        python_upload_url=arguments.python_upload_url,
        python_index_url=arguments.python_index_url,
        npm_registry=arguments.npm_registry,
        folder=arguments.folder and str(arguments.folder.absolute()),
    )
    settings = config.settings.publish if named == PublishSettings() else named
    targets = publish.choose_targets(settings, config.root, arguments.npm_tag)
    built = build(config, arguments.against, if_shallow="error")
    # Standard output holds only the report where that is JSON.
    progress = sys.stderr if arguments.format == "json" else sys.stdout
    if built.compared:
        print(printable(built.compared), file=progress)
    findings, summary = built.findings, "Nothing was uploaded."
    if release := built.release:
        surveys = publish.survey_all(release, targets)
        conflicts = publish.conflicts(release, surveys)
        findings += conflicts
        if not conflicts:
            for line in publish.upload_missing(release, surveys, arguments.dry_run):
                print(printable(line), file=progress, flush=True)
            if not arguments.dry_run:
                summary = f"Version {release.identity.version} is published."
    report = Report(arguments.format)
    report.extend(findings)
    return report.finish(summary)
