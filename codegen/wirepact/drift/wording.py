"""Turn a difference between a schema and its mirror into a finding."""

from wirepact import model as m
from wirepact.compare import Difference
from wirepact.compare.texts import listed
from wirepact.drift.selection import spellings
from wirepact.findings import Finding, place_of

_SILENT = "no type for other keys"


def finding_for(difference: Difference, *repeats: Difference) -> Finding:
    """`repeats` are the same cause, seen from other places in the schema."""
    schema, mirror = difference.left, difference.right
    rule, message = _rule_and_message(difference)
    details = []
    if difference.arm:
        details.append(f"In the arm with {difference.arm}.")
    if mirror.definition.name != schema.definition.name:
        details.append(f"The mirror calls the type {spellings(mirror.definition)[0]}.")
    if others := [e for e in map(_place, repeats) if e != _place(difference)]:
        details.append(f"Also at {listed(others)}.")
    gaps = [
        (label, gap)
        for label, gap in (
            ("The mirror allows", mirror.gap),
            ("The schema allows", schema.gap),
        )
        if gap
    ]
    if difference.unproven:
        rule = "drift-unproven"
        details.append(f"Unproven either way: {gaps[0][1].unproven}.")
    label, witness = next(((s, g.witness) for s, g in gaps if g.witness), ("", ()))
    return Finding(
        rule=rule,
        message=message,
        type=schema.definition.name,
        path=difference.path,
        file=_known(mirror.at, mirror.definition).file,
        line=_known(mirror.at, mirror.definition).line,
        schema_file=_known(schema.at, schema.definition).file,
        schema_line=_known(schema.at, schema.definition).line,
        witness=witness,
        witness_label=label,
        detail="\n".join(details),
    )


def _place(difference: Difference) -> str:
    return place_of(difference.left.definition.name, difference.path)


def _known(at: m.Location, holder: m.Definition) -> m.Location:
    return at if at.line else holder.at


def _rule_and_message(difference: Difference) -> tuple[str, str]:
    """The schema comes last in each sentence, since the report adds its place there."""
    ours, theirs = difference.left.text, difference.right.text
    match difference.cause:
        case "field":
            return _one_sided("field", "this field", in_mirror=bool(theirs))
        case "union-arm":
            return _one_sided("arm", f"the arm {theirs or ours}", bool(theirs))
        case "optionality" if theirs == "optional":
            message = "The mirror may omit this field, but the schema requires it."
            return "field-optionality", message
        case "optionality":
            message = "The mirror requires this field, but the schema may omit it."
            return "field-optionality", message
        case "nullability":
            return "nullability-mismatch", _only("allows", "null", bool(theirs))
        case "literal" if not (ours and theirs):
            return "literal-mismatch", _only("allows", theirs or ours, bool(theirs))
        case "literal":
            return "literal-mismatch", _contrast(theirs, ours)
        case "constraint":
            message = _contrast(theirs or "no such rule", ours or "none")
            return "constraint-mismatch", message
        case "extra-keys":
            message = _contrast(theirs or _SILENT, ours or _SILENT)
            return "index-signature-mismatch", message
        case "unchecked":
            return "unchecked-any", _contrast("`any`", ours or "a precise type")
        case "unsendable":
            return "not-json", f"{theirs} Give it the type that the schema states."
    return "type-mismatch", _contrast(theirs, ours)


def _one_sided(noun: str, what: str, in_mirror: bool) -> tuple[str, str]:
    side = "mirror" if in_mirror else "schema"
    return f"{noun}-only-in-{side}", _only("has", what, in_mirror)


def _only(verb: str, what: str, in_mirror: bool) -> str:
    if in_mirror:
        return f"The mirror {verb} {what}, but the schema does not."
    lacks = "lacks" if verb == "has" else "refuses"
    return f"The mirror {lacks} {what}, which the schema {verb}."


def _contrast(theirs: str, ours: str) -> str:
    return f"The mirror has {theirs} where the schema has {ours}."
