"""What a codec's error says that it expected."""

import json
from collections.abc import Iterable, Sequence

from wirepact import model as m
from wirepact import shapes

_KINDS = {
    "object": "an object",
    "array": "an array",
    "string": "a string",
    "number": "a number",
    "boolean": "a boolean",
    "null": "null",
}
_MOST_LISTED = 12


def either(options: Iterable[str]) -> str:
    *others, last = list(dict.fromkeys(options)) or ["nothing"]
    if len(others) >= _MOST_LISTED:
        return f"{', '.join(others[:_MOST_LISTED])} or one of {len(others) + 1 - _MOST_LISTED} more"
    return f"{', '.join(others)} or {last}" if others else last


def values(listed: Sequence[m.Json]) -> str:
    return either(json.dumps(each, ensure_ascii=False)[:80] for each in listed)


def expected(node: m.Type) -> str:
    """The type in a few words."""
    if (listed := shapes.literals(node)) and shapes.kinds(node) != {"boolean"}:
        return values(listed)
    kinds = shapes.kinds(node)
    numbers = [
        each for each in shapes.alternatives(node) if "number" in shapes.kinds(each)
    ]
    whole = all(isinstance(each, m.Number) and each.integer for each in numbers)
    words = _KINDS | ({"number": "an integer"} if whole else {})
    return either(words[kind] for kind in shapes.KINDS if kind in kinds)


def forbidden(node: m.Type) -> str:
    """What a `not` asks for."""
    objects = [each for each in shapes.alternatives(node) if isinstance(each, m.Object)]
    if len(objects) == 1 and (fields := objects[0].fields):
        if all(f.required and isinstance(f.type, m.Anything) for f in fields):
            keys = " and ".join(json.dumps(each.key) for each in fields)
            return f"no key {keys}" if len(fields) == 1 else f"not {keys} together"
    if isinstance(inner := shapes.resolve(node), m.Enum):
        return f"anything but {values(inner.values)}"
    return "a value that the schema under `not` refuses"
