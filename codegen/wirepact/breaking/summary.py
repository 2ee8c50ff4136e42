"""Sum up an assessment, for people and for scripts."""

from collections import Counter, defaultdict

from wirepact import model as m
from wirepact.breaking.editions import Edition
from wirepact.breaking.gate import Assessment
from wirepact.breaking.verdicts import Verdict
from wirepact.breaking.versions import Bump
from wirepact.findings import place_of
from wirepact.report import counted


def summary_text(assessment: Assessment, old: Edition, new: Edition) -> str:
    lines = [
        f"{name}: {_tally(verdicts)} since {old.label}."
        for name, verdicts in assessment.verdicts.items()
    ]
    if assessment.needed == Bump.NONE:
        return "\n".join([*lines, "No version bump is needed."])
    line = f"This needs a {assessment.needed} version bump"
    if assessment.least_version:
        line += f": from {old.version} to {assessment.least_version} or later"
    if new.version:
        line += f". The version is {new.version}"
    return "\n".join([*lines, f"{line}."])


def _tally(verdicts: list[Verdict]) -> str:
    if not verdicts:
        return "no change"
    breaking = [each for each in verdicts if each.bump == Bump.MAJOR]
    counts = Counter(
        finding.breaks
        for each in breaking
        for finding in each.findings
        if finding.severity == "error"
    )
    who = ", ".join(f"{count:,} {breaks}" for breaks, count in counts.most_common())
    first = f"{counted(len(breaking), 'breaking change')} (findings: {who})"
    others = counted(len(verdicts) - len(breaking), "other change")
    return f"{first if breaking else 'no breaking change'} and {others}"


def summary_json(assessment: Assessment) -> dict[str, m.Json]:
    return {
        "bump": str(assessment.needed),
        "least_version": assessment.least_version or None,
        "contracts": {
            name: {
                "broken": _broken(verdicts),
                "changes": [
                    {
                        "at": place_of(each.change.subject, each.change.path),
                        "message": each.change.message,
                        "bump": str(each.bump),
                    }
                    for each in verdicts
                ],
            }
            for name, verdicts in assessment.verdicts.items()
        },
    }


def _broken(verdicts: list[Verdict]) -> dict[str, list[str]]:
    """Who breaks for each name, be the cause its own or that of a part."""
    broken: dict[str, set[str]] = defaultdict(set)
    for change in (each.change for each in verdicts):
        for effect in change.effects:
            for name in (change.subject, *effect.reaches):
                broken[name].add(effect.breaks)
    return {name: sorted(who) for name, who in sorted(broken.items())}
