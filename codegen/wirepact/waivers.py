"""Accept the findings that the configuration waives."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from wirepact.config import Config
from wirepact.findings import Finding


def apply_waivers(
    findings: Iterable[Finding], config: Config, contract: str, rules: Collection[str]
) -> list[Finding]:
    """Turn each waived finding into a note, and report each waiver that matched none.

    `rules` are those of the check that ran: the others' waivers are not its to judge.
    """
    from wirepact.explanations import explanations

    waivers = config.settings.contracts[contract].waivers
    unused = {(each.rule, each.at): each for each in waivers}
    reasons = {key: each.reason for key, each in unused.items()}
    result = []
    for finding in findings:
        if reason := reasons.get(key := (finding.rule, finding.place)):
            unused.pop(key, None)
            finding = replace(finding, severity="info", detail=f"Waived: {reason}")
        result.append(finding)
    return result + [
        Finding(
            rule="unused-waiver",
            message=f"The waiver of {rule} at {at} matches no finding; remove it.",
            file=str(config.path),
            line=config.line_of(contract, "waivers", at),
        )
        for rule, at in unused
        if rule in rules or rule not in explanations()
    ]
