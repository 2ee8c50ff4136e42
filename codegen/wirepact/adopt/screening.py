"""Find the exports of a mirror that no schema can state."""

from collections import defaultdict

from wirepact import model as m
from wirepact.names import is_portable
from wirepact.report import short_path
from wirepact.shapes import children, walk


def spelling(definition: m.Definition) -> str:
    return definition.declared_name or definition.name


def unfit_exports(mirror: m.Contract) -> dict[str, str]:
    """Each one's name, with the reason."""
    holders: dict[m.Type, list[m.Type]] = defaultdict(list)
    causes: dict[m.Type, m.Unsendable] = {}
    for node in walk(each.type for each in mirror.definitions.values()):
        if isinstance(node, m.Unsendable):
            causes[node] = node
        for child in children(node):
            holders[child].append(node)
    spoilt = list(causes)
    for node in spoilt:
        for holder in holders[node]:
            if holder not in causes:
                causes[holder] = causes[node]
                spoilt.append(holder)
    types = {
        spelling(
            each
        ): f"{cause.reason[:-1]} ({short_path(cause.at.file)}:{cause.at.line})."
        for each in mirror.definitions.values()
        if (cause := causes.get(each.type))
    }
    reason = "A constant needs a name that both Python and TypeScript can use."
    return types | {name: reason for name in mirror.constants if not is_portable(name)}
