"""Report the types that only one side has."""

from collections.abc import Iterator
from pathlib import Path

from wirepact import model as m
from wirepact.drift.selection import Matching, spellings
from wirepact.findings import Finding
from wirepact.shapes import reached

# Its types exist for `operations.json` to name, so no mirror need export them.
_OPERATION_TYPES = "operations.schema.json"


def one_sided_types(
    schema: m.Contract, types: Matching[m.Definition], entry: Path
) -> Iterator[Finding]:
    """`entry` is the mirror's file to point at for a type that it lacks."""
    for each in _outermost(schema, types.schema_only):
        yield Finding(
            rule="type-only-in-schema",
            message="The mirror does not export this type, which the schema defines.",
            type=each.name,
            file=str(entry),
            line=1,
            schema_file=each.at.file,
            schema_line=each.at.line,
        )
    for each in types.mirror_only:
        yield Finding(
            rule="type-only-in-mirror",
            message="The mirror exports this type, but the schema does not define it.",
            type=spellings(each)[0],
            file=each.at.file,
            line=each.at.line,
        )


def _outermost(schema: m.Contract, missing: list[m.Definition]) -> list[m.Definition]:
    """Those that are no inner part of another type, be it compared, excluded or missing."""
    suspects = {
        each: None
        for each in missing
        if not each.inline and Path(each.at.file).name != _OPERATION_TYPES
    }
    others = [
        each
        for each in schema.definitions.values()
        if each not in suspects and not each.inline
    ]
    inner = reached(others)
    # A later find replaces those that it contains, and one member stands for a cycle.
    roots: list[m.Definition] = []
    for each in suspects:
        if each not in inner:
            parts = reached([each])
            roots = [root for root in roots if root not in parts] + [each]
            inner |= parts
    return roots
