"""Compare one schema with one mirror, both already read."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from wirepact import model as m
from wirepact.compare import Difference, compare
from wirepact.drift.constants import changed, constant_findings, shown
from wirepact.drift.one_sided import one_sided_types
from wirepact.drift.repeats import by_declaration
from wirepact.drift.selection import Matching, Selection
from wirepact.drift.wording import finding_for
from wirepact.emit.typescript.stating import stated
from wirepact.findings import Finding


@dataclass(frozen=True)
class Comparison:
    findings: list[Finding]
    types: list[m.Definition]  # The schema's side of each pair that was compared.
    constants: list[m.Constant]


def check_mirror(
    schema: m.Contract, parts: Sequence[m.Contract], selection: Selection, entry: Path
) -> Comparison:
    """`parts` make up the mirror, and may each export their own type of one name."""
    of_parts = [selection.match(schema.definitions, each.definitions) for each in parts]
    types = Matching.joined(of_parts)
    constants = Matching.joined(
        [selection.match(schema.constants, each.constants) for each in parts]
    )
    new_values = {(shown(ours), shown(theirs)) for ours, theirs in changed(constants)}
    differences = [
        each
        for part in of_parts
        for each in compare(part.pairs, "mirror", loosen=stated)
        if not _follows_from(new_values, each)
    ]
    findings = [
        *constant_findings(constants, entry),
        *one_sided_types(schema, types, entry),
        *(finding_for(*each) for each in by_declaration(differences)),
    ]
    return Comparison(
        sorted(findings, key=lambda each: (each.file, each.line)),
        [ours for ours, _ in types.pairs],
        [ours for ours, _ in constants.pairs],
    )


def _follows_from(new_values: set[tuple[str, str]], difference: Difference) -> bool:
    """A field of type `typeof VERSION` changes with the constant, which is reported."""
    texts = (difference.left.text, difference.right.text)
    return difference.cause == "literal" and texts in new_values
