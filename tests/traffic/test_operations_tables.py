"""The generated tables, under the real type checkers and runtimes."""

import json
import re
import subprocess
import sys

import pytest

from support import ROOT, write_files
from wirepact.bindings import import_bindings
from wirepact.cli import main

# Each name is one that the tables use themselves, or that a language treats specially.
TYPES = ["Request", "Method", "Params", "Methods", "Route", "Answer", "Role", "Final"]
NAMES = [
    "a/b",
    "a.b",
    "methods",
    "any json",
    "__proto__",
    "new",
    "",
    "$/x",
    "1st",
    "日本",
]
NAMES += ['"""\n\\', "*/ `${x}`\u2028", "long" * 40]
ODD = {
    "odd.schema.json": {"$defs": {name: {"type": "object"} for name in TYPES}},
    "operations.json": {
        "roles": {"server": 'the "server"\n'},
        "methods": {
            name: {"caller": "client", "params": TYPES[index % 8], "description": name}
            for index, name in enumerate(NAMES)
        },
        "routes": {
            name: {
                "method": "GET",
                "path": f"/{index}",
                "description": name,
                "answers": {"200": {"body": "Answer", "description": name}},
            }
            for index, name in enumerate(NAMES)
        },
    },
}
UNTYPED = {
    "untyped.schema.json": {"type": "string"},
    "operations.json": {"methods": {"go": {"caller": "client"}}},
}

PYTHON = """\
from typing import TypeVar

from shop import Consent, Order, Question, Receipt, operations
from shop.operations import Notification, Request, Route

P = TypeVar("P")
R = TypeVar("R")

def call(method: Request[P, R], params: P) -> R:
    return method.result.decode(method.params.encode(params))

def notify(method: Notification[P], params: P) -> None: ...

def post(route: Route[P, R], body: P) -> R:
    return route.result.decode(route.body.encode(body))

order, question = Order(shapes=[]), Question(text="")
receipt: Receipt = call(operations.ORDER, order)
call(operations.ORDER, question)  # wrong
consent: Consent = call(operations.ORDER, order)  # wrong
notify(operations.ORDER, order)  # wrong
notify(operations.PING, operations.PING.params.decode("{}"))
call(operations.PING, operations.PING.params.decode("{}"))
receipt = post(operations.PLACE, order)
post(operations.PLACE, question)  # wrong
receipt = operations.WATCH.events.decode("")  # wrong
"""
TYPESCRIPT = """\
import type { Consent, Receipt } from "./shop/typescript/index.js";
import type * as ops from "./shop/typescript/operations.js";

declare function call<M extends ops.RequestName<"buyer">>(method: M, params: ops.Params<M>): ops.Result<M>;
declare function notify<M extends ops.NotificationName>(method: M, params: ops.Params<M>): void;
declare function post<R extends ops.RouteName>(route: R, body: ops.RouteBody<R>): ops.RouteResult<R>;

export const receipt: Receipt = call("order", { shapes: [] });
call("order", { text: "" }); // wrong
export const consent: Consent = call("order", { shapes: [] }); // wrong
call("confirm", { text: "" }); // wrong
notify("order", { shapes: [] }); // wrong
notify("ping", {});
call("ping", {});
export const placed: Receipt = post("place", { shapes: [] });
post("place", { text: "" }); // wrong
export const event: ops.RouteEvent<"watch"> = { total: 1 }; // wrong
"""


@pytest.fixture(scope="module")
def out(tmp_path_factory, shop):
    out = tmp_path_factory.mktemp("tables")
    odd, untyped = write_files(out / "s1", ODD), write_files(out / "s2", UNTYPED)
    for name, schema in {"shop": shop, "odd": odd, "untyped": untyped}.items():
        place = ["--out", str(out / name), "--package", name]
        assert main(["generate", str(schema), *place]) == 0
    return out


def run(folder, *command):
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def wrong_lines(name, source):
    lines = enumerate(source.split("\n"), 1)
    return {(name, str(number)) for number, line in lines if line.endswith(" wrong")}


def test_mypy_refuses_just_the_wrong_pairings(out):
    roots = ",".join(f"{name}/python" for name in ("shop", "odd", "untyped"))
    uses = PYTHON + "import odd.operations, untyped.operations\n"
    write_files(out, {"use.py": uses, "mypy.ini": f"[mypy]\nmypy_path={roots}\n"})
    said = run(out, sys.executable, "-m", "mypy", "--strict", "use.py").stdout
    found = set(re.findall(r"(?m)^(.*?):(\d+): error", said))
    assert found == wrong_lines("use.py", PYTHON), said


def test_tsc_refuses_just_the_wrong_pairings_and_names_stay_text(out):
    options = {
        "strict": True,
        "noUnusedLocals": True,
        "module": "nodenext",
        "types": [],
    }
    config = {"compilerOptions": options, "include": ["use.ts", "*/*/operations.ts"]}
    files = {"use.ts": TYPESCRIPT, "tsconfig.json": config}
    write_files(out, files | {"package.json": {"type": "module"}})
    said = run(out, "node", ROOT / "node_modules/typescript/bin/tsc").stdout
    found = set(re.findall(r"(?m)^(\S.*?)\((\d+),\d+\): error", said))
    assert found == wrong_lines("use.ts", TYPESCRIPT), said

    script = """import("./odd/typescript/operations.js").then((table) =>
        console.log(JSON.stringify([table.METHODS, table.ROUTES].map(Object.keys))))"""
    assert json.loads(run(out, "node", "-e", script).stdout) == [NAMES, NAMES]


def test_python_tables_are_formatted_and_lint_clean(out):
    files = list(out.glob("*/python/*/operations.py"))
    assert len(files) == 3
    for tool in (["black", "--check", "--diff"], ["ruff", "check", "--no-cache"]):
        done = run(ROOT, sys.executable, "-m", *tool, *files)
        assert done.returncode == 0, done.stdout + done.stderr


def test_python_entries_keep_their_names_and_carry_the_codecs(out):
    package = import_bindings(out / "s1")
    table = __import__(f"{package.__name__}.operations").operations
    for entries in (table.METHODS, table.ROUTES):
        assert list(entries) == [each.name for each in entries.values()] == NAMES
    assert table.METHODS["a/b"].params is package.codecs.Request
    assert table.METHODS["a/b"].result.decode("[1]") == [1]
    assert table.ROUTES["new"].result is package.codecs.Answer
    assert not hasattr(table, "A_B")
