"""Find the last release, and check this one's version against it."""

import subprocess
from dataclasses import dataclass

from packaging.version import Version

from wirepact.config import Config
from wirepact.errors import WirepactError
from wirepact.findings import Finding, Severity
from wirepact.release.identity import VERSION


@dataclass(frozen=True)
class History:
    findings: list[Finding]
    summary: str  # What the version was checked against, as a sentence.
    last_release: str | None = None
    notes: str = ""  # The changes since `last_release`, as Markdown.


def check_history(config: Config, against: str | None, if_shallow: Severity) -> History:
    own, last = (None, against) if against else _release_tags(config)
    findings: list[Finding] = []
    notes = ""
    for ref in filter(None, (own, last)):
        from wirepact.breaking.gate import assess

        assessment = assess(config, ref)
        findings += [each for each in assessment.findings if each.severity == "error"]
        if findings:
            return History(findings, f"Checked against {ref}.")
        notes = assessment.notes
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
    root = config.root.resolve()
    if not any((folder / ".git").exists() for folder in (root, *root.parents)):
        return []
    result = subprocess.run(
        ["git", *words],
        cwd=root,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if result.returncode:
        raise WirepactError(
            f"git cannot look for the last release: {result.stderr.strip()}",
            remedy="Mend that, or name the release with --against.",
        )
    return result.stdout.split()
