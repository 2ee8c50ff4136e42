"""Write release notes in Markdown. They hold no path or date, so a build repeats."""

import re
from collections import defaultdict

from wirepact.breaking.gate import Assessment
from wirepact.breaking.verdicts import Verdict
from wirepact.findings import place_of
from wirepact.report import printable

_BREAKING, _WAIVED = "Breaking", "Waived"
_ORDERED, _COMPATIBLE, _DOCUMENTATION = (
    "Safe under the stated assumptions",
    "Compatible",
    "Documentation",
)
_SECTIONS = (_BREAKING, _WAIVED, _ORDERED, _COMPATIBLE, _DOCUMENTATION)
_WHO = {
    "new-reader": "new readers of old data",
    "old-reader": "old readers of new data",
    "source": "code that uses it",
}


def release_notes(assessment: Assessment) -> str:
    blocks = []
    for contract, verdicts in assessment.verdicts.items():
        sections: dict[str, list[str]] = defaultdict(list)
        for verdict in verdicts:
            sections[_section(verdict)].append(_entry(verdict))
        blocks.append(f"## {_text(contract)}")
        for title in filter(sections.__contains__, _SECTIONS):
            blocks += [f"### {title}", "\n".join(sections[title])]
        blocks += [] if sections else ["No change."]
    return "\n\n".join(blocks) + "\n"


def _section(verdict: Verdict) -> str:
    severities = {each.severity for each in verdict.findings}
    for severity, title in (
        ("error", _BREAKING),
        ("info", _WAIVED),
        ("warning", _ORDERED),
    ):
        if severity in severities:
            return title
    return _DOCUMENTATION if verdict.change.is_documentation else _COMPATIBLE


def _entry(verdict: Verdict) -> str:
    change = verdict.change
    parts = [
        f"- {_code(place_of(change.subject, change.path))}:",
        _text(change.message),
    ]
    for each in verdict.findings:
        verb = "May break" if each.rule == "unproven" else "Breaks"
        if each.severity != "warning":
            parts.append(f"{verb} {_WHO[each.breaks or 'source']}.")
    reasons = {each.detail for each in verdict.findings if each.severity == "info"}
    return " ".join([*parts, *map(_text, sorted(reasons))])


def _text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>&|~#$@]", r"\\\g<0>", printable(text))


def _code(text: str) -> str:
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " if "`" in text else ""
    return f"{fence}{padding}{printable(text)}{padding}{fence}"
