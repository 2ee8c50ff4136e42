"""`wirepact init`: start a contract, from an example or from TypeScript."""

import argparse
from importlib.resources import files
from pathlib import Path

from wirepact.adopt.workspace import Workspace
from wirepact.config import FILE_NAME, Mirror, nearest_config_path
from wirepact.errors import WirepactError
from wirepact.report import printable, short_path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="the new contract's name")
    parser.add_argument(
        "--from-typescript",
        nargs="+",
        action="extend",
        type=Path,
        metavar="FILE.ts",
        help="write the schema from what these files export",
    )
    parser.add_argument(
        "--tsconfig", type=Path, metavar="FILE", help="default: the nearest one"
    )
    for flag, meaning in (("--include", "take only"), ("--exclude", "leave out")):
        parser.add_argument(
            flag,
            action="append",
            default=[],
            metavar="GLOB",
            help=f"{meaning} the exports whose names match (repeatable)",
        )


def run(arguments: argparse.Namespace) -> int:
    config_path = arguments.config or nearest_config_path() or Path(FILE_NAME)
    workspace = Workspace(config_path.absolute(), arguments.name)
    if arguments.from_typescript:
        written, mirror, left_out = _from_typescript(workspace, arguments)
    elif arguments.tsconfig or arguments.include or arguments.exclude:
        raise WirepactError(
            "--tsconfig, --include and --exclude apply only to TypeScript.",
            remedy="Add --from-typescript FILE.ts.",
        )
    else:
        written, mirror, left_out = _from_example(workspace)
    workspace.add(written, mirror, left_out)
    lines = [f"Wrote {short_path(path)}" for path in written]
    lines.append(f"Added the contract {workspace.name} to {short_path(config_path)}")
    lines += [f"Excluded {name}: {reason}" for name, reason in left_out.items()]
    lines.append("Next: wirepact generate && wirepact drift")
    print(*map(printable, lines), sep="\n")
    return 0


_Start = tuple[dict[Path, str], Mirror, dict[str, str]]


def _from_example(workspace: Workspace) -> _Start:
    example = files("wirepact.adopt") / "example"
    mirror = workspace.root / "mirrors" / f"{workspace.name}.ts"
    schema = workspace.schema_folder / "events.schema.json"
    sources = {schema: example / "schema.json", mirror: example / "mirror.ts"}
    written = {path: source.read_text("utf-8") for path, source in sources.items()}
    return written, Mirror(files=[workspace.relative(mirror)]), {}


def _from_typescript(workspace: Workspace, arguments: argparse.Namespace) -> _Start:
    from wirepact.adopt.schemas import schema_files
    from wirepact.adopt.screening import spelling, unfit_exports
    from wirepact.drift.selection import Selection
    from wirepact.typescript.mirror import read_mirror

    entries, tsconfig = arguments.from_typescript, arguments.tsconfig
    mirror = Mirror(
        files=[workspace.relative(each) for each in entries],
        tsconfig=tsconfig and workspace.relative(tsconfig),
        include=arguments.include,
        exclude=arguments.exclude,
    )
    selection = Selection(mirror)
    contract = read_mirror(entries, tsconfig=tsconfig, wanted=selection.wants)
    for setting, pattern in selection.unused():
        raise WirepactError(
            f"--{setting} {pattern!r} matches no export.",
            remedy="Correct or remove it.",
        )
    left_out = unfit_exports(contract)
    if all(spelling(each) in left_out for each in contract.definitions.values()):
        reasons = [f"{name}: {reason}" for name, reason in left_out.items()]
        raise WirepactError(
            " ".join(["No export is a type that JSON can carry.", *reasons[:3]]),
            remedy="Name the file that exports the wire types.",
            file=entries[0],
        )
    schemas = schema_files(contract, workspace.name, left_out)
    written = {workspace.schema_folder / name: text for name, text in schemas.items()}
    return written, mirror, left_out
