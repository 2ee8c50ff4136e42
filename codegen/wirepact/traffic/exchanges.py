"""Check a capture of HTTP exchanges against the contract's routes."""

import re
from urllib.parse import unquote

import msgspec

from wirepact import model as m
from wirepact.schema.operations import PATH_PARAMETER
from wirepact.traffic.log import quoted
from wirepact.traffic.payloads import Check, Payloads
from wirepact.traffic.rules import Exchange
from wirepact.traffic.sse import EventStream


class _Record(msgspec.Struct):
    """One line of the capture. Other keys, such as a time, are the recorder's own."""

    method: str
    path: str
    status: int
    headers: dict[str, str] = {}
    body: m.Json = msgspec.UNSET
    answer: m.Json = msgspec.UNSET
    stream: str | None = None


class _Route:
    """A route of the contract, with all that its exchanges need looked up once."""

    def __init__(self, route: m.Route, payloads: Payloads) -> None:
        roles = payloads.operations
        pieces = PATH_PARAMETER.split(route.path)
        self.declared = route
        self.fixed_length = sum(map(len, pieces[::2]))
        self.pattern = re.compile("([^/]+)".join(map(re.escape, pieces[::2])))
        self.parameters = pieces[1::2]
        self.hooks = payloads.watch.hooks("exchange", route.name)
        self.check_body = payloads.check_for(
            route.body, f"In the {roles.client}'s request to {route.name}"
        )
        self.answers = {each.status: each for each in route.answers}
        self.check_answer = {
            each.status: payloads.check_for(
                each.body, f"In the {roles.server}'s answer to {route.name}"
            )
            for each in route.answers
        }
        self.streams = {
            each.status: EventStream(payloads, each.events)
            for each in route.answers
            if each.events
        }


class Exchanges:
    def __init__(self, payloads: Payloads) -> None:
        self._log = payloads.log
        self._watch = payloads.watch
        routes = [_Route(each, payloads) for each in payloads.operations.routes]
        # `/users/me` must win over `/users/{id}`.
        self._routes = sorted(routes, key=lambda each: -each.fixed_length)
        self._exercised = payloads.coverage.routes
        for route in routes:
            self._exercised.setdefault(route.declared.name, False)

    def take(self, value: m.Json, size: int) -> None:
        try:
            record = msgspec.convert(value, _Record)
        except (msgspec.ValidationError, UnicodeError) as error:
            return self._log.add("bad-exchange", f"This is no HTTP exchange: {error}.")
        method, path = record.method.upper(), record.path.partition("?")[0]
        for route in self._routes:
            found = route.pattern.fullmatch(path)
            if found and route.declared.method == method:
                values = map(unquote, found.groups())
                parameters = dict(zip(route.parameters, values, strict=True))
                return self._check(route, record, parameters)
        message = f"The contract has no route {quoted(f'{method} {path}')}."
        self._log.add("unknown-route", message)

    def _check(
        self, route: _Route, record: _Record, parameters: dict[str, str]
    ) -> None:
        declared, status = route.declared, record.status
        self._exercised[declared.name] = True
        refused_at = self._check_part(route.check_body, declared.body, record, "body")
        valid = refused_at is None
        if answer := route.answers.get(status):
            check = route.check_answer[status]
            valid &= self._check_part(check, answer.body, record, "answer") is None
        else:
            self._log.add(
                "unknown-status",
                f"{declared.name} answers {', '.join(map(str, route.answers))}, "
                f"but not {status}.",
                # Any route may fail in ways that a contract does not list.
                severity="warning" if status >= 400 else "error",
            )
        exchange = Exchange(
            line=self._log.line,
            parameters=parameters,
            headers={name.lower(): text for name, text in record.headers.items()},
            body=None if record.body is msgspec.UNSET else record.body,
            body_refused_at=refused_at,
            status=status,
            answer=None if record.answer is msgspec.UNSET else record.answer,
            valid=valid,
        )
        self._watch.run(route.hooks, exchange, declared.body, valid)
        if stream := route.streams.get(status):
            if record.stream is None:
                message = f"The exchange lacks the `stream` of {declared.name}."
                return self._log.add("bad-exchange", message)
            text = record.stream.removeprefix("\ufeff").encode(errors="surrogatepass")
            lines = re.sub(rb"\r\n?", b"\n", text).splitlines(keepends=True)
            stream.check(enumerate(lines, 1), exchange)
        elif record.stream and status in route.answers:
            self._unchecked("stream")

    def _unchecked(self, key: str) -> None:
        message = f"The contract gives no type for this `{key}`, so it was not checked."
        self._log.add("undeclared-payload", message, severity="warning")

    def _check_part(
        self, check: Check, definition: m.Definition | None, record: _Record, key: str
    ) -> tuple[str | int, ...] | None:
        value = getattr(record, key)
        # A failure often explains itself in a body that the contract leaves open.
        if value and not definition and (key == "body" or record.status < 400):
            self._unchecked(key)
        if value is not msgspec.UNSET or not definition:
            return check(value)
        message = f"In the exchange, expected a `{key}`, found nothing."
        self._log.add("invalid-message", message, type=definition)
        return ()
