"""Check a release's version against the last release."""

from collections.abc import Mapping
from dataclasses import dataclass

from wirepact.breaking.editions import configured_edition, earlier_edition
from wirepact.breaking.gate import Policy, assess
from wirepact.breaking.notes import release_notes
from wirepact.breaking.releases import (
    is_shallow,
    last_release,
    own_release,
    release_errors,
)
from wirepact.config import Config
from wirepact.findings import Finding, Severity
from wirepact.model import Contract


@dataclass(frozen=True)
class History:
    findings: list[Finding]
    summary: str  # What the version was checked against, as a sentence.
    last_release: str | None = None
    notes: str = ""  # The changes since `last_release`, as Markdown.


def check_history(
    config: Config,
    contracts: Mapping[str, Contract],
    against: str | None,
    if_shallow: Severity,
) -> History:
    new = configured_edition(config, contracts)
    policy = Policy(config=config, is_release=True)
    # This version's own tag is kept apart, so that tagging a commit changes neither
    # its build nor the verdict. Waivers speak of the release before it.
    if not against and (own := own_release(config)):
        if errors := release_errors(assess(own, new, policy), waivers=False):
            return History(errors, f"Checked against {own.label}.")
    last = (
        earlier_edition(config, against)
        if against
        else last_release(config, new.version)
    )
    if last:
        assessment = assess(last, new, policy)
        found = release_errors(assessment, waivers=True)
        found += [each for each in assessment.findings if each.rule == "no-baseline"]
        summary = f"Checked against {last.label}."
        return History(found, summary, last.label, release_notes(assessment))
    shallow = Finding(
        rule="shallow-history",
        severity=if_shallow,
        message="This clone is shallow, so an earlier release may be out of sight.",
        detail="Run `git fetch --unshallow --tags`, or give --against.",
    )
    return History(
        [shallow] if is_shallow(config) else [],
        "There is no earlier release tag (such as v1.0.0), so no version bump was checked.",
    )
