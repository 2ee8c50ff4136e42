"""Read and check a contract's `operations.json`."""

import difflib
import json
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import reduce
from operator import getitem
from pathlib import Path

from wirepact import model as m
from wirepact.errors import WirepactError
from wirepact.jsonfiles import JsonFile, Pointer, read_json

PATH_PARAMETER = re.compile(r"\{([^{}/]+)\}")

_HTTP_METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")
_KINDS = ("request", "notification", "either")
_SEE_DOCS = "See docs/operations.md."


def load_operations(
    path: Path, definitions: Mapping[str, m.Definition], pointer: Pointer = ()
) -> m.Operations:
    """What the file states at `pointer`, with each type name linked to its definition."""
    file = read_json(path)
    top = _Entry(file, pointer, reduce(getitem, pointer, file.contents))
    top.expect_keys(("format", "roles", "methods", "routes", "writers"))
    if (given := top["format"]).present and json.dumps(given.value) != "1":
        raise given.error(
            f"The format is {json.dumps(given.value)}, but this wirepact reads format 1.",
            "Write 1, or upgrade wirepact.",
        )
    declared = {each.declared_name: each for each in definitions.values()}
    types = {name: each for name, each in declared.items() if name} | dict(definitions)
    roles = server, client = _roles(top["roles"])
    return m.Operations(
        server=server,
        client=client,
        methods=tuple(_method(each, roles, types) for each in top["methods"].members()),
        routes=_routes(top["routes"], types),
        writers={
            types[each.key_among(types, "type")]: _writers(each, roles)
            for each in top["writers"].members()
        },
    )


@dataclass(frozen=True)
class _Entry:
    """A value of the file, or the place of an absent one."""

    file: JsonFile
    pointer: Pointer
    value: m.Json
    present: bool = True

    @property
    def key(self) -> str:
        return str(self.pointer[-1])

    @property
    def at(self) -> m.Location:
        return self.file.at(self.pointer)

    def __getitem__(self, key: str) -> "_Entry":
        members = self._as_object()
        return _Entry(self.file, (*self.pointer, key), members.get(key), key in members)

    def members(self) -> list["_Entry"]:
        return [self[key] for key in self._as_object()]

    def expect_keys(self, known: Collection[str], *required: str) -> None:
        for member in self.members():
            member.key_among(known, "key")
        for key in required:
            if not self[key].present:
                raise self.error(f"`{self.key}` has no `{key}`.", "Add it.")

    def text(self, default: str = "") -> str:
        if self.present and not isinstance(self.value, str):
            raise self.error(f"`{self.key}` must be a string.", _SEE_DOCS)
        return str(self.value) if self.present else default

    def key_among(self, known: Collection[str], noun: str) -> str:
        return self._among(self.key, known, noun)

    def text_among(self, known: Collection[str], noun: str, default: str = "") -> str:
        return self._among(self.text(default), known, noun)

    def type_among(self, types: Mapping[str, m.Definition]) -> m.Definition | None:
        return types[self.text_among(types, "type")] if self.present else None

    def error(self, cause: str, remedy: str) -> WirepactError:
        return self.file.error(self.pointer, cause, remedy)

    def _as_object(self) -> dict[str, m.Json]:
        if self.present and not isinstance(self.value, dict):
            subject = f"`{self.key}`" if self.pointer else "The file"
            raise self.error(f"{subject} must be an object.", _SEE_DOCS)
        return self.value or {}

    def _among(self, word: str, known: Collection[str], noun: str) -> str:
        if word not in known:
            cause = f"There is no {noun} `{word}` here."
            raise self.error(cause, suggestion(word, known))
        return word


def suggestion(word: str, known: Collection[str]) -> str:
    """A sentence that names the nearest known word, or else a few of them."""
    by_lower_case = {each.lower(): each for each in known}
    if close := difflib.get_close_matches(word.lower(), by_lower_case, 1):
        return f"Did you mean `{by_lower_case[close[0]]}`?"
    listed = ", ".join(f"`{each}`" for each in list(known)[:8])
    more = ", ..." if len(known) > 8 else "."
    return f"Use one of {listed}{more}" if known else "The contract has none."


def _roles(entry: _Entry) -> tuple[str, str]:
    entry.expect_keys(("server", "client"))
    server, client = entry["server"].text("server"), entry["client"].text("client")
    if server == client or not (server and client):
        raise entry.error("The two roles need two different names.", "Rename one.")
    return server, client


def _method(
    entry: _Entry, roles: Collection[str], types: Mapping[str, m.Definition]
) -> m.Method:
    entry.expect_keys(("caller", "kind", "params", "result", "description"), "caller")
    kind: m.Json = entry["kind"].text_among(_KINDS, "kind", "request")
    if kind == "notification" and entry["result"].present:
        raise entry["result"].error(
            f"`{entry.key}` is a notification, so it has no result.",
            'Remove `result`, or make the kind "request" or "either".',
        )
    return m.Method(
        name=entry.key,
        caller=entry["caller"].text_among(roles, "role"),
        kind=kind,
        params=entry["params"].type_among(types),
        result=entry["result"].type_among(types),
        description=entry["description"].text(),
        at=entry.at,
    )


def _routes(entry: _Entry, types: Mapping[str, m.Definition]) -> tuple[m.Route, ...]:
    by_address: dict[str, m.Route] = {}
    for member in entry.members():
        route = _route(member, types)
        address = f"{route.method} {PATH_PARAMETER.sub('{}', route.path)}"
        if (first := by_address.setdefault(address, route)) is not route:
            raise member.error(
                f"`{route.name}` has the method and path of `{first.name}`.",
                "Merge the two, or change one.",
            )
    return tuple(by_address.values())


def _route(entry: _Entry, types: Mapping[str, m.Definition]) -> m.Route:
    required = ("method", "path", "answers")
    entry.expect_keys((*required, "body", "description"), *required)
    path = entry["path"].text()
    parameters = PATH_PARAMETER.findall(path)
    fixed_text = PATH_PARAMETER.sub("", path)
    if not re.fullmatch(r"/[^{}?#\s]*", fixed_text) or path[0] != "/":
        raise entry["path"].error(
            f"`{path}` is not a path.",
            "Start with `/`, write a parameter as `{name}`, and leave out any query.",
        )
    if len(set(parameters)) < len(parameters):
        raise entry["path"].error(f"`{path}` repeats a parameter.", "Rename one.")
    if not (answers := entry["answers"].members()):
        raise entry["answers"].error(
            f"`{entry.key}` has no answer.", 'Add a status, such as `"200": {}`.'
        )
    return m.Route(
        name=entry.key,
        method=entry["method"].text_among(_HTTP_METHODS, "HTTP method"),
        path=path,
        body=entry["body"].type_among(types),
        answers=tuple(_answer(each, types) for each in answers),
        description=entry["description"].text(),
        at=entry.at,
    )


def _answer(entry: _Entry, types: Mapping[str, m.Definition]) -> m.Answer:
    if not re.fullmatch(r"[1-5][0-9][0-9]", entry.key):
        raise entry.error(
            f"`{entry.key}` is not an HTTP status.", "Write one from 100 to 599."
        )
    entry.expect_keys(("body", "events", "description"))
    if entry["body"].present and entry["events"].present:
        raise entry.error(
            f"The answer {entry.key} has both `body` and `events`.", "Keep one."
        )
    return m.Answer(
        status=int(entry.key),
        description=entry["description"].text(),
        body=entry["body"].type_among(types),
        events=entry["events"].type_among(types),
    )


def _writers(entry: _Entry, roles: Collection[str]) -> tuple[str, ...]:
    if not (isinstance(entry.value, list) and entry.value):
        raise entry.error(
            f"The writers of `{entry.key}` must be a list of one or two roles.",
            _SEE_DOCS,
        )
    named = (_Entry(entry.file, entry.pointer, each) for each in entry.value)
    return tuple(dict.fromkeys(each.text_among(roles, "role") for each in named))
