"""List what a schema demands and TypeScript cannot state."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterator

from wirepact import model as m
from wirepact.emit.typescript.stating import Refinement, unstated
from wirepact.findings import Finding

_PROSE = {
    "additionalProperties": "the rule for undeclared keys",
    "condition": "a condition on the whole value",
    "oneOf": "fitting no more than one arm",
}


def uncovered_findings(compared: Collection[m.Definition]) -> Iterator[Finding]:
    """One note for each place with such a refinement, in these types or their parts."""
    pending = list(compared)
    seen = set(pending)
    for definition in pending:
        dropped: dict[str, list[tuple[m.Location, Refinement]]] = defaultdict(list)
        for path, node in _places(definition.type, ""):
            if isinstance(node, m.Ref) and node.definition not in seen:
                seen.add(node.definition)
                pending.append(node.definition)
            for each in unstated(node):
                dropped[path].append((node.at, each))
        for path, found in dropped.items():
            listed = ", ".join(dict.fromkeys(_shown(each) for _, each in found))
            yield Finding(
                rule="uncovered-refinement",
                severity="info",
                message=f"The mirror is not held to {listed}.",
                type=definition.name,
                path=path,
                file=found[0][0].file,
                line=found[0][0].line,
            )


def _shown(refinement: Refinement) -> str:
    keyword, value = refinement
    if isinstance(value, bool):
        return _PROSE.get(keyword, keyword)
    return f"{keyword} {json.dumps(value, ensure_ascii=False)}"


def _places(node: m.Type, path: str) -> Iterator[tuple[str, m.Type]]:
    yield path, node
    dot = "." if path else ""
    below: list[tuple[m.Type, str]] = []
    match node:
        case m.Array():
            below = [(each, f"[{index}]") for index, each in enumerate(node.prefix)]
            below.append((node.items, "[]"))
        case m.Object():
            below = [(each.type, dot + each.key) for each in node.fields]
            below += [(each.type, f"{dot}*") for each in node.extras]
        case m.Union():
            below = [(each, "") for each in node.arms]
        case m.Refined():
            below = [(node.base, "")]
    for each, step in below:
        yield from _places(each, path + step)
