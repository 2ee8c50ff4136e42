"""Read schemas and their mirrors, and check each pair."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from wirepact import model as m
from wirepact.config import Config, Mirror
from wirepact.drift.selection import Selection
from wirepact.errors import WirepactError
from wirepact.findings import Finding
from wirepact.recursion import deep_recursion
from wirepact.report import counted, short_path
from wirepact.typescript.exports import NameClashError
from wirepact.typescript.mirror import read_mirror

# Each mirror has a compiler process of its own.
_MOST_COMPILERS = 4


@dataclass(frozen=True)
class Target:
    """A schema and the mirrors to hold to it, whose paths start from `root`."""

    name: str
    load: Callable[[], m.Contract]
    mirrors: Sequence[Mirror]
    root: Path
    config: Config | None = None  # Where the settings and the waivers stand.
    is_narrowed: bool = False  # Flags left types out, so a waiver may rightly be idle.


@dataclass(frozen=True)
class Outcome:
    findings: list[Finding]
    summary: str


def check_targets(targets: Sequence[Target], uncovered: bool = False) -> list[Outcome]:
    """One outcome for each target. `uncovered` adds a note for each refinement."""
    # The limit is the whole process's, so it is raised once, around every thread.
    with deep_recursion(), ThreadPoolExecutor(_MOST_COMPILERS) as pool:
        started = [
            [
                (pool.submit(_read, target, mirror, selection), selection)
                for mirror in target.mirrors
                for selection in [Selection(mirror)]
            ]
            for target in targets
        ]
        # The compilers work meanwhile, so the slow imports belong after their start.
        schemas = [target.load() for target in targets]
        return [
            _check(target, schema, [(job.result(), s) for job, s in jobs], uncovered)
            for target, schema, jobs in zip(targets, schemas, started, strict=True)
        ]


def _read(target: Target, mirror: Mirror, selection: Selection) -> list[m.Contract]:
    """The mirror as one part, or as one for each file if their exports clash."""
    files = [target.root / each for each in mirror.files]
    tsconfig = target.root / mirror.tsconfig if mirror.tsconfig else None
    read = partial(read_mirror, tsconfig=tsconfig, wanted=selection.wants)
    try:
        return [read(files)]
    except NameClashError:
        return [read([each]) for each in files]


def _check(
    target: Target,
    schema: m.Contract,
    mirrors: list[tuple[list[m.Contract], Selection]],
    uncovered: bool,
) -> Outcome:
    from wirepact.drift.check import check_mirror
    from wirepact.drift.uncovered import uncovered_findings

    findings: list[Finding] = []
    types: dict[m.Definition, None] = {}
    constants: set[m.Constant] = set()
    for settings, (parts, selection) in zip(target.mirrors, mirrors, strict=True):
        entry = target.root / settings.files[0]
        comparison = check_mirror(schema, parts, selection, entry)
        found = [*comparison.findings, *_unused(target, settings, selection)]
        if not (comparison.types or comparison.constants):
            _require_an_error(found, entry)
        findings += found
        types |= dict.fromkeys(comparison.types)
        constants.update(comparison.constants)
    if target.config and target.config.settings.contracts[target.name].waivers:
        findings = _waived(findings, target, target.config)
    if uncovered:
        findings += uncovered_findings(types)
    errors = sum(each.severity == "error" for each in findings)
    files = ", ".join(short_path(target.root / e.files[0]) for e in target.mirrors)
    return Outcome(
        findings,
        f"{target.name}: {counted(errors, 'error') if errors else 'no drift'}"
        f" in {counted(len(types), 'type')} and {counted(len(constants), 'constant')}"
        f" compared with {files}.",
    )


def _require_an_error(findings: list[Finding], entry: Path) -> None:
    if not any(each.severity == "error" for each in findings):
        raise WirepactError(
            "Nothing was compared: no selected type is in both the schema and the mirror.",
            remedy="Check the two paths, and `include` and `exclude`.",
            file=entry,
        )


def _unused(target: Target, mirror: Mirror, selection: Selection) -> Iterator[Finding]:
    config = target.config
    for setting, text in selection.unused():
        message = f"The `{setting}` pattern {text!r} matches no type or constant."
        if setting == "names":
            message = (
                f"`names` maps {text} to {mirror.names[text]},"
                " but the schema lacks the first or the mirror the second."
            )
        is_written = config and text in config.text
        yield Finding(
            rule="unused-selector",
            message=message,
            file=str(config.path) if config and is_written else "",
            line=(
                config.line_of(target.name, setting, text)
                if config and is_written
                else 0
            ),
        )


def _waived(findings: list[Finding], target: Target, config: Config) -> list[Finding]:
    from wirepact.explanations import explanations
    from wirepact.waivers import apply_waivers

    rules = () if target.is_narrowed else explanations("drift")
    return apply_waivers(findings, config, target.name, rules)
