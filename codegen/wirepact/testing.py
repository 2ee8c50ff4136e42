"""The drift check as one line of a team's own test suite."""

from os import PathLike
from pathlib import Path

from wirepact.config import find_config
from wirepact.drift.run import check_targets
from wirepact.drift.targets import Overrides, configured_targets, given_target
from wirepact.report import as_text


def assert_no_drift(
    schema: str | PathLike[str] | None = None,
    *mirror: str | PathLike[str],
    config: str | PathLike[str] | None = None,
) -> None:
    """Fail as `wirepact drift [SCHEMA MIRROR.ts...]` would, with its findings.

    Raises AssertionError for drift, and WirepactError where the check cannot run.
    """
    __tracebackhide__ = True  # pytest then shows the findings and not this function.
    path = None if config is None else Path(config)
    if schema is None:
        targets = configured_targets(find_config(path), [], {}, Overrides())
    else:
        files = list(map(Path, mirror))
        targets = [given_target(Path(schema), files, Overrides(), path)]
    errors = [
        as_text(finding)
        for outcome in check_targets(targets)
        for finding in outcome.findings
        if finding.severity == "error"
    ]
    if errors:
        raise AssertionError("\n\n".join(["The mirror has drifted.", *errors]))
