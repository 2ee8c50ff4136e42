"""Find the last release, and check this one's version against it."""

import os
from collections.abc import Mapping
from dataclasses import dataclass

from packaging.version import Version

from wirepact.breaking.checkout import git, repository_of
from wirepact.breaking.editions import configured_edition, earlier_edition
from wirepact.breaking.gate import Policy, assess
from wirepact.breaking.notes import release_notes
from wirepact.config import Config
from wirepact.findings import Finding, Severity
from wirepact.model import Contract
from wirepact.release.identity import VERSION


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
    own, last = (None, against) if against else _release_tags(config)
    findings: list[Finding] = []
    notes = ""
    for ref in filter(None, (own, last)):
        assessment = assess(
            earlier_edition(config, ref),
            configured_edition(config, contracts),
            Policy(config=config, is_release=True),
        )
        findings += [
            each
            for each in assessment.findings
            # A waiver speaks of the release before, not of this version's own tag.
            if each.severity == "error" and (ref, each.rule) != (own, "unused-waiver")
        ]
        if findings:
            return History(findings, f"Checked against {ref}.")
        notes = release_notes(assessment)
    if last:
        return History([], f"Checked against {last}.", last, notes)
    if _git(config, "rev-parse", "--is-shallow-repository") == ["true"]:
        findings.append(
            Finding(
                rule="shallow-history",
                severity=if_shallow,
                message="This clone is shallow, so an earlier release may be out of sight.",
                detail="Run `git fetch --unshallow --tags`, or give --against.",
            )
        )
    return History(
        findings,
        "There is no earlier release tag (such as v1.0.0), so no version bump was checked.",
    )


def _release_tags(config: Config) -> tuple[str | None, str | None]:
    """The tag of this very version, and the highest tag of any other.

    They are kept apart so that tagging a commit changes neither its build nor the
    verdict on its version.
    """
    has_commits = _git(config, "rev-list", "--max-count=1", "--all")
    tags = {
        Version(tag): tag
        for tag in (_git(config, "tag", "--merged", "HEAD") if has_commits else ())
        if VERSION.fullmatch(tag.removeprefix("v"))
    }
    own = tags.pop(Version(config.settings.version), None)
    return own, tags[max(tags)] if tags else None


def _git(config: Config, *words: str) -> list[str]:
    """Git's answer, or nothing outside a repository."""
    repository = repository_of(config.root)
    return os.fsdecode(git(repository, *words)).split() if repository else []
