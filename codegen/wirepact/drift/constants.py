"""Compare the constants of a schema and its mirror."""

import json
from collections.abc import Iterator
from pathlib import Path

from wirepact import model as m
from wirepact.drift.selection import Matching
from wirepact.findings import Finding
from wirepact.shapes import json_key


def changed(constants: Matching[m.Constant]) -> list[tuple[m.Constant, m.Constant]]:
    return [
        (ours, theirs)
        for ours, theirs in constants.pairs
        if json_key(_in_javascript(ours.value))
        != json_key(_in_javascript(theirs.value))
    ]


def _in_javascript(value: m.Json) -> m.Json:
    """JavaScript rounds a large integer, however its source spells it."""
    return json.loads(json.dumps(value), parse_int=float)


def shown(constant: m.Constant) -> str:
    return json.dumps(constant.value, ensure_ascii=False)


def constant_findings(
    constants: Matching[m.Constant], entry: Path
) -> Iterator[Finding]:
    """`entry` is the mirror's file to point at for a constant that it lacks."""
    for ours, theirs in changed(constants):
        yield Finding(
            rule="constant-mismatch",
            message=f"The mirror has {shown(theirs)} where the schema has {shown(ours)}.",
            type=ours.name,
            file=theirs.at.file,
            line=theirs.at.line,
            schema_file=ours.at.file,
            schema_line=ours.at.line,
        )
    for ours in constants.schema_only:
        yield Finding(
            rule="constant-only-in-schema",
            message="The mirror exports no literal value for this constant,"
            f" which the schema sets to {shown(ours)}.",
            type=ours.name,
            file=str(entry),
            line=1,
            schema_file=ours.at.file,
            schema_line=ours.at.line,
        )
    for theirs in constants.mirror_only:
        # A list or a table mostly serves to derive a type, which is compared itself.
        if not isinstance(theirs.value, list | dict):
            yield Finding(
                rule="constant-only-in-mirror",
                severity="warning",
                message="The mirror exports this constant, but the schema does not.",
                type=theirs.name,
                file=theirs.at.file,
                line=theirs.at.line,
            )
