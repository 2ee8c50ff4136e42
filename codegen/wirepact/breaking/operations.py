"""Find the changes in a contract's methods and routes."""

from collections.abc import Collection
from typing import TypeAlias, TypeVar

from wirepact import model as m
from wirepact.breaking.changes import SOURCE, Breaks, Change, Effect, Role
from wirepact.breaking.rollout import other, role_of
from wirepact.compare import Pair
from wirepact.schema.operations import PATH_PARAMETER

Operation: TypeAlias = m.Method | m.Route
_Same = TypeVar("_Same", m.Method, m.Route)

_FORMS = {"either": {"request", "notification"}}
_EVERYONE = (Effect("new-reader"), Effect("old-reader"))


class OperationChanges:
    """Where an operation carries another type than it did, `pairs` has the two."""

    def __init__(
        self, old: m.Operations, new: m.Operations, compared: Collection[Pair]
    ) -> None:
        self.changes: list[Change] = []
        self.pairs: list[Pair] = []
        self.writers: dict[m.Definition, set[Role]] = {}
        self._old, self._new, self._compared = old, new, set(compared)
        for before, after in self._matched(old.methods, new.methods, "method"):
            self._method(before, after)
        for route_before, route_after in self._matched(old.routes, new.routes, "route"):
            self._route(route_before, route_after)

    def _matched(
        self, old: tuple[_Same, ...], new: tuple[_Same, ...], noun: str
    ) -> list[tuple[_Same, _Same]]:
        before, after = ({each.name: each for each in side} for side in (old, new))
        self.changes += [
            Change(
                rule="operation-removed",
                subject=name,
                message=f"This {noun} was removed.",
                # Whatever the rollout, its entry has left the generated tables.
                effects=(Effect("new-reader"),),
                was_at=each.at,
            )
            for name, each in before.items()
            if name not in after
        ]
        self.changes += [
            Change(
                rule="operation-added",
                subject=name,
                message=f"This {noun} was added.",
                effects=_by(_caller(each, self._new), "old-reader"),
                at=each.at,
            )
            for name, each in after.items()
            if name not in before
        ]
        return [(each, after[name]) for name, each in before.items() if name in after]

    def _changed(
        self, operation: Operation, path: str, message: str, effects: tuple[Effect, ...]
    ) -> None:
        self.changes.append(
            Change(
                rule="operation-changed",
                subject=operation.name,
                path=path,
                message=message,
                effects=effects,
                at=operation.at,
            )
        )

    def _method(self, old: m.Method, new: m.Method) -> None:
        caller = _caller(new, self._new)
        if caller != _caller(old, self._old):
            message = f"The {caller} now calls it, and the {other(caller)} did."
            self._changed(new, "caller", message, _EVERYONE)
            return
        if old.kind != new.kind:
            was, now = (_FORMS.get(each.kind, {each.kind}) for each in (old, new))
            effects = _by(caller, "new-reader") if was - now else ()
            effects += _by(caller, "old-reader") if now - was else ()
            message = f'Its kind is now "{new.kind}", and was "{old.kind}".'
            self._changed(new, "kind", message, effects)
        self._payload(new, "params", old.params, new.params, caller)
        if "notification" not in (old.kind, new.kind):
            self._payload(new, "result", old.result, new.result, other(caller))

    def _route(self, old: m.Route, new: m.Route) -> None:
        was, now = (f"{each.method} {each.path}" for each in (old, new))
        if was != now:
            is_moved = PATH_PARAMETER.sub("{}", was) != PATH_PARAMETER.sub("{}", now)
            message = f"It is now {now}, and was {was}."
            self._changed(new, "path", message, _EVERYONE if is_moved else SOURCE)
        self._payload(new, "body", old.body, new.body, "client")
        before, after = ({a.status: a for a in each.answers} for each in (old, new))
        for status in sorted(before.keys() | after.keys()):
            path = f"answers.{status}"
            if status not in after:
                effects = _by("server", "new-reader")
                self._changed(new, path, "This answer was removed.", effects)
            elif status not in before:
                effects = _by("server", "old-reader")
                self._changed(new, path, "This answer was added.", effects)
            else:
                self._answer(new, path, before[status], after[status])

    def _answer(self, route: m.Route, path: str, old: m.Answer, new: m.Answer) -> None:
        if (old.body and new.events) or (old.events and new.body):
            message = f"It is now {'a stream' if new.events else 'one JSON body'}."
            self._changed(route, path, message, _EVERYONE)
        else:
            before, after = (each.body or each.events for each in (old, new))
            self._payload(route, path, before, after, "server")

    def _payload(
        self,
        operation: Operation,
        path: str,
        old: m.Definition | None,
        new: m.Definition | None,
        writer: Role,
    ) -> None:
        if old and new:
            if (old, new) not in self._compared:
                name = f"{operation.name}.{path}"
                before, after = (
                    m.Definition(name, m.Ref(each, at=operation.at), operation.at)
                    for each in (old, new)
                )
                self.pairs.append((before, after))
                self.writers[after] = {writer}
        elif new:
            message = f"It now carries {new.name}."
            self._changed(operation, path, message, _by(writer, "new-reader"))
        elif old:
            message = f"It no longer carries {old.name}."
            self._changed(operation, path, message, _by(writer, "old-reader"))


def _caller(operation: Operation, operations: m.Operations) -> Role:
    if isinstance(operation, m.Route):
        return "client"
    return role_of(operations, operation.caller)


def _by(writer: Role, breaks: Breaks) -> tuple[Effect, ...]:
    return (Effect(breaks, frozenset({writer})),)
