"""Find a project's earlier releases among its git tags."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from packaging.version import Version

from wirepact.breaking.checkout import git, repository_of
from wirepact.breaking.editions import Edition, earlier_edition
from wirepact.breaking.gate import Assessment, Policy, assess
from wirepact.config import Config
from wirepact.errors import WirepactError
from wirepact.findings import Finding

_TAG = re.compile(r"v?\d+\.\d+\.\d+(?:-(?:alpha|beta|rc)\.\d+)?", re.ASCII)
_MOST_RECHECKED = 5


def own_release(config: Config) -> Edition | None:
    """What the tag of the configured version holds."""
    tag = _tags(config).get(Version(config.settings.version))
    return earlier_edition(config, tag) if tag else None


def last_release(config: Config, before: Version | None = None) -> Edition | None:
    """The latest final release, leaving out the tag of the version `before`.

    A tag whose own bump was too small is passed over: its build was refused, and to
    start from it would let its break through.
    """
    recent = list(islice(_tagged_editions(config, before), _MOST_RECHECKED))[::-1]
    last = None
    for each in sorted(recent, key=lambda each: each.version or Version("0")):
        policy = Policy(config=each.config or config)
        if not last or not release_errors(assess(last, each, policy), waivers=False):
            last = each
    return last


def release_errors(assessment: Assessment, waivers: bool) -> list[Finding]:
    """`waivers`: whether one that matches nothing counts."""
    return [
        each
        for each in assessment.findings
        if each.severity == "error" and (waivers or each.rule != "unused-waiver")
    ]


def sparing_pending_waivers(
    assessment: Assessment, new: Edition, policy: Policy
) -> Assessment:
    """A waiver whose break is merged, but not yet released, is still of use."""
    idle = [each for each in assessment.findings if each.rule == "unused-waiver"]
    if not (idle and policy.config and (last := last_release(policy.config))):
        return assessment
    still_idle = assess(last, new, policy).findings
    kept = [e for e in assessment.findings if e not in idle or e in still_idle]
    return replace(assessment, findings=kept)


def is_shallow(config: Config) -> bool:
    return _ask_git(config, "rev-parse", "--is-shallow-repository") == ["true"]


def _tagged_editions(config: Config, skipped: Version | None) -> Iterator[Edition]:
    """From the highest tag down. Some may be those of an application beside it."""
    has_one = False
    for version, tag in sorted(_tags(config).items(), reverse=True):
        if version != skipped and not version.is_prerelease:
            try:
                edition = earlier_edition(config, tag)
            except WirepactError:
                if has_one:
                    return  # An older one only serves to recheck the later ones.
                raise
            if edition.contracts:
                has_one = True
                yield edition


def _tags(config: Config) -> dict[Version, str]:
    has_commits = _ask_git(config, "rev-list", "--max-count=1", "--all")
    tags = _ask_git(config, "tag", "--merged", "HEAD") if has_commits else ()
    return {Version(tag): tag for tag in tags if _TAG.fullmatch(tag)}


def _ask_git(config: Config, *words: str) -> list[str]:
    """Git's answer, or nothing outside a repository."""
    repository = repository_of(config.root)
    return os.fsdecode(git(repository, *words)).split() if repository else []
