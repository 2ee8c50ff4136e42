"""Name and describe a difference between an old type and a new one."""

from wirepact.compare import Difference


def rule_and_message(difference: Difference) -> tuple[str, str]:
    """The message is a sentence without its full stop."""
    old, new = difference.left.text, difference.right.text
    match difference.cause:
        case "field" if new:
            return "field-added", f"This field was added, of type {new}"
        case "field":
            return "field-removed", "This field was removed"
        case "optionality":
            return f"field-now-{new}", f"This field is now {new}"
        case "nullability":
            return "nullability-changed", _allowed(old, new)
        case "literal":
            return "values-changed", _allowed(old, new)
        case "union-arm" if new:
            return "arm-added", f"The arm {new} was added"
        case "union-arm":
            return "arm-removed", f"The arm {old} was removed"
        case "constraint" if old == new:
            return "constraint-changed", f"What {new} demands has changed"
        case "constraint" if old and new:
            return "constraint-changed", f"The rule is now {new}, and was {old}"
        case "constraint":
            verb = "added" if new else "removed"
            return "constraint-changed", f"A rule was {verb}: {old or new}"
        case "extra-keys":
            was, now = (each or "any other keys" for each in (old, new))
            return "other-keys-changed", f"It now takes {now}, and took {was}"
    return "type-changed", f"It is now {new}, and was {old}"


def _allowed(old: str, new: str) -> str:
    if old and new:
        return f"It allows {new} in place of {old}"
    return f"It now allows {new}" if new else f"It no longer allows {old}"
