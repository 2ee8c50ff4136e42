"""Who writes each type, and which breaks the order of deployment exposes."""

from collections import defaultdict
from collections.abc import Iterator

from wirepact import model as m
from wirepact.breaking.changes import Effect, Role
from wirepact.config import Rollout
from wirepact.shapes import reached

# A reader meets new data only from the role that is upgraded first, and old data only
# from the one that is upgraded last.
_EXPOSED: dict[Rollout, dict[str, Role]] = {
    "server-first": {"old-reader": "server", "new-reader": "client"},
    "clients-first": {"old-reader": "client", "new-reader": "server"},
}


def is_exposed(effect: Effect, rollout: Rollout) -> bool:
    if effect.needs_undeclared_keys:
        return False
    role = _EXPOSED.get(rollout, {}).get(effect.breaks)
    return role is None or not effect.writers or role in effect.writers


def why_not_exposed(effect: Effect, rollout: Rollout) -> str:
    if effect.needs_undeclared_keys:
        return (
            "Safe only if no writer sends undeclared keys; --exact makes it an error."
        )
    writer = "the server writes" if "server" in effect.writers else "clients write"
    return f"Safe in a {rollout} rollout, since only {writer} it."


def role_of(operations: m.Operations, name: str) -> Role:
    return "server" if name == operations.server else "client"


def other(role: Role) -> Role:
    return "client" if role == "server" else "server"


def writers_by_type(contract: m.Contract) -> dict[m.Definition, set[Role]]:
    """Whoever writes a message writes each of its parts."""
    messages: dict[Role, list[m.Definition]] = defaultdict(list)
    for role, message in _messages(contract.operations):
        if message:
            messages[role].append(message)
    writers: dict[m.Definition, set[Role]] = defaultdict(set)
    for role, roots in messages.items():
        for each in reached(roots):
            writers[each].add(role)
    return writers


def _messages(operations: m.Operations) -> Iterator[tuple[Role, m.Definition | None]]:
    for method in operations.methods:
        caller = role_of(operations, method.caller)
        yield caller, method.params
        yield other(caller), method.result
    for route in operations.routes:
        yield "client", route.body
        for answer in route.answers:
            yield "server", answer.body or answer.events
    for message, names in operations.writers.items():
        yield from ((role_of(operations, each), message) for each in names)
