"""Turn a change into findings, by the rollout order."""

from dataclasses import dataclass
from pathlib import Path

from wirepact import model as m
from wirepact.breaking.changes import Change, Effect
from wirepact.breaking.editions import Edition
from wirepact.breaking.rollout import is_exposed, why_not_exposed
from wirepact.breaking.versions import Bump
from wirepact.compare.texts import listed
from wirepact.config import Rollout
from wirepact.findings import Finding

_WITNESS_LABELS = {"new-reader": "Now refused", "old-reader": "Was refused"}


@dataclass(frozen=True)
class Verdict:
    change: Change
    findings: list[Finding]  # Before the version accepts any of them.

    @property
    def bump(self) -> Bump:
        if any(each.severity == "error" for each in self.findings):
            return Bump.MAJOR
        return Bump.PATCH if self.change.is_documentation else Bump.MINOR


def judge_change(
    change: Change,
    rollout: Rollout,
    old: Edition,
    new: m.Contract | None,
    home: m.Location,
) -> Verdict:
    """`home` is where to point at what is gone, if its file has gone too."""
    at, details = change.at, []
    if change.was_at.line and not old.checkout:
        at = change.was_at
    elif change.was_at.line:
        details.append(
            f"It stood at {old.shown(change.was_at.file)}:{change.was_at.line}."
        )
        at = _namesake_file(change.was_at, new)
    findings = [
        _finding(change, each, rollout, at if at.line else home, details)
        for each in change.effects
        # Nobody needs telling that an operation cannot be called before it exists.
        if is_exposed(each, rollout) or change.rule != "operation-added"
    ]
    return Verdict(change, findings)


def _namesake_file(gone: m.Location, new: m.Contract | None) -> m.Location:
    paths = [each.path for each in new.documents] if new else []
    paths += [each.with_name("operations.json") for each in paths[:1]]
    near = (
        each for each in paths if each.name == Path(gone.file).name and each.exists()
    )
    return next((m.Location(str(each), 1) for each in near), m.NOWHERE)


def _finding(
    change: Change, effect: Effect, rollout: Rollout, at: m.Location, more: list[str]
) -> Finding:
    details = [*more]
    if effect.reaches:
        details.append(f"It reaches {listed(effect.reaches)}.")
    if not (exposed := is_exposed(effect, rollout)):
        details.append(why_not_exposed(effect, rollout))
    message = change.message
    if effect.unproven:
        message = (
            f"{message[:-1]}; that this is safe is unproven, as {effect.unproven}."
        )
    return Finding(
        rule="unproven" if effect.unproven else change.rule,
        severity="error" if exposed else "warning",
        message=message,
        type=change.subject,
        path=change.path,
        file=at.file,
        line=at.line,
        witness=effect.witness,
        witness_label=_WITNESS_LABELS.get(effect.breaks, ""),
        breaks=effect.breaks,
        detail="\n".join(details),
    )
