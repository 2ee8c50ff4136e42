"""Compare two editions, and decide whether the newer may be released."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from wirepact import model as m
from wirepact.breaking.changes import SOURCE, Change
from wirepact.breaking.constants import constant_changes
from wirepact.breaking.documentation import documentation_changes
from wirepact.breaking.editions import Edition
from wirepact.breaking.meaning import meaning_changes
from wirepact.breaking.naming import pair_types
from wirepact.breaking.operations import OperationChanges
from wirepact.breaking.rollout import writers_by_type
from wirepact.breaking.verdicts import Verdict, judge_change
from wirepact.breaking.versions import Bump, bump_between, least_version
from wirepact.compare import Mode
from wirepact.config import Config, Rollout
from wirepact.explanations import explanations
from wirepact.findings import Finding
from wirepact.recursion import deep_recursion
from wirepact.waivers import apply_waivers


@dataclass(frozen=True)
class Policy:
    mode: Mode = "declared"
    rollout: Rollout | None = None  # None: each contract's own.
    config: Config | None = None  # With one, both editions are of its project.
    is_release: bool = False  # Between releases, the version may wait for its bump.


@dataclass(frozen=True)
class Assessment:
    verdicts: dict[str, list[Verdict]]  # By contract.
    findings: list[Finding]
    needed: Bump
    least_version: str  # Empty where the old edition has no version.


def assess(old: Edition, new: Edition, policy: Policy) -> Assessment:
    verdicts: dict[str, list[Verdict]] = {}
    others = []
    for name in dict.fromkeys([*new.contracts, *old.contracts]):
        if name in old.contracts or not old.is_partial:
            verdicts[name], unused = _judge_contract(name, old, new, policy)
            others += unused
    every = [each for listed in verdicts.values() for each in listed]
    needed = max((each.bump for each in every), default=Bump.NONE)
    findings = [finding for each in every for finding in each.findings]
    least = least_version(old.version, needed) if old.version else ""
    if old.version and new.version:
        taken = bump_between(old.version, new.version)
        if taken == Bump.MAJOR:
            note = f"Accepted: {new.version} is a major step from {old.version}."
            findings = [_accepted(each, note) for each in findings]
        is_due = policy.is_release or new.version != old.version
        if new.version < old.version or (is_due and taken < needed > Bump.PATCH):
            others.append(_too_small(old, new, needed, least))
    if not old.contracts:
        message = (
            f"{old.label} holds none of the contracts, so all of them count as new."
        )
        others.append(Finding(rule="no-baseline", severity="warning", message=message))
    return Assessment(verdicts, findings + others, needed, least)


def _judge_contract(
    name: str, old: Edition, new: Edition, policy: Policy
) -> tuple[list[Verdict], list[Finding]]:
    """The verdict on each change, and a finding for each waiver that is of no use."""
    config = policy.config
    settings = config.settings.contracts.get(name) if config else None
    rollout = policy.rollout or (settings.rollout if settings else "server-first")
    before, after = old.contracts.get(name), new.contracts.get(name)
    if before and after:
        with deep_recursion():
            changes = list(_changes(before, after, policy))
    elif after:
        changes = [Change(subject=name, message="This contract was added.")]
    else:
        message = "This contract was removed."
        changes = [
            Change(
                rule="contract-removed", subject=name, message=message, effects=SOURCE
            )
        ]
    home = m.Location(str(after.documents[0].path), 1) if after else new.version_at
    verdicts = [judge_change(each, rollout, old, after, home) for each in changes]
    if not (config and settings and settings.waivers):
        return verdicts, []
    found = (finding for each in verdicts for finding in each.findings)
    waived = iter(apply_waivers(found, config, name, explanations("breaking")))
    verdicts = [
        replace(each, findings=[next(waived) for _ in each.findings])
        for each in verdicts
    ]
    return verdicts, list(waived)


def _changes(old: m.Contract, new: m.Contract, policy: Policy) -> Iterator[Change]:
    pairing = pair_types(old, new, are_copies=policy.config is None)
    operations = OperationChanges(old.operations, new.operations, pairing.pairs)
    writers = writers_by_type(old) | writers_by_type(new) | operations.writers
    yield from operations.changes
    yield from constant_changes(old, new)
    yield from meaning_changes(pairing.pairs + operations.pairs, policy.mode, writers)
    yield from pairing.changes
    yield from documentation_changes(pairing.pairs)


def _accepted(finding: Finding, note: str) -> Finding:
    if finding.severity != "error":
        return finding
    return replace(finding, severity="info", detail=f"{finding.detail}\n{note}".strip())


def _too_small(old: Edition, new: Edition, needed: Bump, least: str) -> Finding:
    assert old.version and new.version
    cause = (
        f"The version {new.version} is below {old.version}, that of {old.label}"
        if new.version < old.version
        else f"The changes since {old.version} need a {needed} bump, which {new.version} is not"
    )
    return Finding(
        rule="bump-too-small",
        message=f"{cause}.",
        file=new.version_at.file,
        line=new.version_at.line,
        detail=f"Set the version to {least} or later.",
    )
