"""Write a contract's methods and routes as typed tables, in both languages.

Neither table has a type of the contract in its own scope: Python infers each type
from its codec, and TypeScript reaches them through `types.`. So no name can collide.
"""

from collections import Counter
from collections.abc import Sequence
from typing import TypeAlias

from wirepact import model as m
from wirepact import names
from wirepact.emit.python import source
from wirepact.emit.typescript import syntax

Entry: TypeAlias = m.Method | m.Route

_METHOD_CLASSES = '''\
@dataclass(frozen=True, kw_only=True)
class Method(Generic[_Params]):
    """A JSON-RPC method, and the role that calls it."""

    name: str
    caller: str
    params: Codec[_Params]


@dataclass(frozen=True, kw_only=True)
class Notification(Method[_Params]):
    """It is sent with no id, and gets no response."""


@dataclass(frozen=True, kw_only=True)
class Request(Method[_Params], Generic[_Params, _Result]):
    """It is sent with an id, and the other role responds."""

    result: Codec[_Result]


@dataclass(frozen=True, kw_only=True)
class RequestOrNotification(Request[_Params, _Result], Notification[_Params]):
    """It may be sent either way."""'''

_ROUTE_CLASSES = '''\
@dataclass(frozen=True, kw_only=True)
class Answer:
    """One status of a route, with a JSON body, a stream of events, or neither."""

    description: str = ""
    body: Codec[Any] | None = None
    events: Codec[Any] | None = None


@dataclass(frozen=True, kw_only=True)
class Endpoint(Generic[_Params]):
    """An HTTP route. Its `path` holds each parameter as `{name}`."""

    name: str
    method: str
    path: str
    body: Codec[_Params]
    answers: Mapping[int, Answer]


@dataclass(frozen=True, kw_only=True)
class Route(Endpoint[_Params], Generic[_Params, _Result]):
    """`result` reads the body of its first successful answer that has one."""

    result: Codec[_Result]


@dataclass(frozen=True, kw_only=True)
class StreamRoute(Endpoint[_Params], Generic[_Params, _Result]):
    """It answers with server-sent events, and `events` reads the data of each."""

    events: Codec[_Result]'''

_CLASS_OF_KIND = {
    "request": "Request",
    "notification": "Notification",
    "either": "RequestOrNotification",
}

_METHOD_HELPERS = """\
export type MethodName = keyof Methods;
export type Params<M extends MethodName> = Methods[M]["params"];
export type Result<M extends MethodName> = Methods[M]["result"];

type NameWhere<Facts> = { [M in MethodName]: Methods[M] extends Facts ? M : never }[MethodName];

/** The methods that a role may send with an id. */
export type RequestName<Caller extends Role = Role> = NameWhere<{
  caller: Caller;
  kind: "request" | "either";
}>;

/** The methods that a role may send with no id. */
export type NotificationName<Caller extends Role = Role> = NameWhere<{
  caller: Caller;
  kind: "notification" | "either";
}>;"""

_ROUTE_HELPERS = """\
export type RouteName = keyof Routes;
export type RouteBody<R extends RouteName> = Routes[R]["body"];

/** The body of the route's first successful answer that has one. */
export type RouteResult<R extends RouteName> = Routes[R]["result"];

/** The data of each event, where the route answers with a stream. */
export type RouteEvent<R extends RouteName> = Routes[R]["event"];"""


def python_operations(contract: m.Contract) -> str | None:
    """The text of `operations.py`, or None for a contract with no method or route."""
    methods, routes = contract.operations.methods, contract.operations.routes
    if not (methods or routes):
        return None
    constants = _constant_names([*methods, *routes])
    runtime: set[str] = set()
    uses_codecs = False

    def codec(definition: m.Definition | None, otherwise: str) -> str:
        nonlocal uses_codecs
        uses_codecs |= bool(definition)
        runtime.add("Codec" if definition else otherwise)
        return f"codecs.{definition.name}" if definition else otherwise

    entries = []
    for method in methods:
        arguments = [
            f"caller={source.literal(method.caller)},",
            f"params={codec(method.params, 'ANY_JSON')},",
        ]
        if method.kind != "notification":
            arguments.append(f"result={codec(method.result, 'ANY_JSON')},")
        kind = _CLASS_OF_KIND[method.kind]
        entries.append(_python_entry(method, constants[method], kind, arguments))
    for route in routes:
        main = _main_answer(route)
        read = "events" if main.events else "result"
        arguments = [
            f"method={source.literal(route.method)},",
            f"path={source.literal(route.path)},",
            f"body={codec(route.body, 'NO_JSON')},",
            f"{read}={codec(main.events or main.body, 'NO_JSON')},",
            "answers={",
            *source.indented(line for a in route.answers for line in _python_answer(a)),
            "},",
        ]
        uses_codecs |= any(each.body or each.events for each in route.answers)
        kind = "StreamRoute" if main.events else "Route"
        entries.append(_python_entry(route, constants[route], kind, arguments))

    head = [
        '"""Each method and route. Choosing one fixes the types of what it carries."""',
        "",
        "from collections.abc import Mapping",
        "from dataclasses import dataclass",
        "from typing import Any, Final, Generic, TypeVar",
        "",
        *["from . import codecs"] * uses_codecs,
        *source.import_from("._codec", runtime | {"Codec"}),
        "",
        '_Params = TypeVar("_Params")',
        '_Result = TypeVar("_Result")',
    ]
    classes = [_METHOD_CLASSES] * bool(methods) + [_ROUTE_CLASSES] * bool(routes)
    if methods:
        entries.append(_python_table("METHODS", "Method", methods, constants))
    if routes:
        entries.append(_python_table("ROUTES", "Endpoint", routes, constants))
    statements = "\n\n".join(map(source.formatted, entries))
    return "\n\n\n".join(["\n".join(head), *classes, statements]) + "\n"


def typescript_operations(contract: m.Contract) -> str | None:
    """The text of `operations.ts`, or None for a contract with no method or route."""
    operations = contract.operations
    methods, routes = operations.methods, operations.routes
    if not (methods or routes):
        return None
    carried = [t for each in methods for t in (each.params, each.result)]
    for route in routes:
        carried += [route.body, *(each.body or each.events for each in route.answers)]
    roles = " | ".join(map(syntax.literal, (operations.server, operations.client)))
    blocks = ['import type * as types from "./index.js";'] * any(carried)
    blocks.append(f"export type Role = {roles};")
    if methods:
        blocks += _typescript_table("Methods", methods, _METHOD_HELPERS)
    if routes:
        blocks += _typescript_table("Routes", routes, _ROUTE_HELPERS)
    return "\n\n".join(blocks) + "\n"


def _main_answer(route: m.Route) -> m.Answer:
    successes = (each for each in route.answers if 200 <= each.status < 300)
    return next((each for each in successes if each.body or each.events), m.Answer(200))


def _constant_names(entries: Sequence[Entry]) -> dict[Entry, str]:
    """Where two entries want one name, neither gets it: it must not change its meaning."""
    wanted = {each: names.snake_case(each.name).upper() for each in entries}
    for each, name in wanted.items():
        if not names.is_portable(name) or not name.isupper():
            wanted[each] = f"OPERATION_{names.snake_case(each.name)}"
    counts = Counter([*wanted.values(), "METHODS", "ROUTES", "ANY_JSON", "NO_JSON"])
    taken = {name for name, count in counts.items() if count > 1}
    chosen: dict[Entry, str] = {}
    for each, name in wanted.items():
        chosen[each] = names.first_free([name], taken, each.name)
        taken.add(chosen[each])
    return chosen


def _python_entry(
    entry: Entry, constant: str, kind: str, arguments: list[str]
) -> list[str]:
    return [
        f"{constant}: Final = {kind}(",
        *source.indented([f"name={source.literal(entry.name)},", *arguments]),
        ")",
        *(source.docstring(entry.description) if entry.description.strip() else ()),
    ]


def _python_answer(answer: m.Answer) -> list[str]:
    carried = {"body": answer.body, "events": answer.events}
    arguments = [f"{key}=codecs.{each.name}" for key, each in carried.items() if each]
    if answer.description:
        arguments.append(f"description={source.literal(answer.description)}")
    return source.bracketed(f"{answer.status}: Answer(", arguments, "),", indent=8)


def _python_table(
    name: str, kind: str, entries: Sequence[Entry], constants: dict[Entry, str]
) -> list[str]:
    rows = (f"{source.literal(each.name)}: {constants[each]}," for each in entries)
    opening = f"{name}: Final[Mapping[str, {kind}[Any]]] = {{"
    return [opening, *source.indented(rows), "}"]


def _typescript_type(definition: m.Definition | None, otherwise: str) -> str:
    return f"types.{definition.name}" if definition else otherwise


def _method_members(method: m.Method) -> list[str]:
    untyped = "never" if method.kind == "notification" else "unknown"
    return [
        f"params: {_typescript_type(method.params, 'unknown')};",
        f"result: {_typescript_type(method.result, untyped)};",
    ]


def _route_members(route: m.Route) -> list[str]:
    main = _main_answer(route)
    answers = []
    for each in route.answers:
        carried = _typescript_type(each.body or each.events, "undefined")
        answers += syntax.doc_comment(each.description)
        answers.append(f"{each.status}: {carried};")
    return [
        f"body: {_typescript_type(route.body, 'undefined')};",
        f"result: {_typescript_type(main.body, 'undefined')};",
        f"event: {_typescript_type(main.events, 'never')};",
        "answers: {",
        *syntax.indented(answers),
        "};",
    ]


def _typescript_table(name: str, entries: Sequence[Entry], helpers: str) -> list[str]:
    """An interface of the entries' types, its helpers, and their facts as a value."""
    declared, rows = [], []
    for entry in entries:
        if isinstance(entry, m.Method):
            known = {"caller": entry.caller, "kind": entry.kind}
            members = _method_members(entry)
        else:
            known = {"method": entry.method, "path": entry.path}
            members = _route_members(entry)
        # Only a computed `__proto__` makes a member and not a prototype.
        key = syntax.property_name(entry.name)
        key = f'["{key}"]' if key == "__proto__" else key
        stated = [f"{fact}: {syntax.literal(text)};" for fact, text in known.items()]
        declared += syntax.doc_comment(entry.description)
        declared += [f"{key}: {{", *syntax.indented(stated + members), "};"]
        rows.append(f"{key}: {syntax.literal(known)},")
    interface = [f"export interface {name} {{", *syntax.indented(declared), "}"]
    value = [f"export const {name.upper()} = {{", *syntax.indented(rows), "} as const;"]
    return ["\n".join(interface), helpers, "\n".join(value)]
