"""`wirepact build`."""

import argparse
from pathlib import Path

from wirepact.config import find_config
from wirepact.report import Report, add_format_argument, short_path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out",
        type=Path,
        metavar="DIR",
        help="where to write (default: dist, beside wirepact.toml)",
    )
    add_release_arguments(parser)


def add_release_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--against",
        metavar="GIT_REF",
        help="the last release (default: the highest reachable tag, such as v1.4.0)",
    )
    add_format_argument(parser)


def run(arguments: argparse.Namespace) -> int:
    from wirepact.output import Output
    from wirepact.release.artifacts import CHECKSUMS
    from wirepact.release.build import build

    config = find_config(arguments.config)
    out = (arguments.out or config.root / "dist").absolute()
    built = build(config, arguments.against, if_shallow="warning")
    lines = [built.compared] if built.compared else []
    if release := built.release:
        Output(out, "build").write(release.files)
        shown = [*release.under("python"), *release.under("npm")]
        shown += [*release.under("bundles"), "site/index.html", CHECKSUMS]
        lines.append(f"Built version {release.identity.version}:")
        lines += [f"  {short_path(out / path)}" for path in shown]
    else:
        lines.append("Nothing was built.")
    report = Report(arguments.format)
    report.extend(built.findings)
    return report.finish("\n".join(lines))
