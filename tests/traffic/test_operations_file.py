import pytest

from support import write_files
from wirepact.errors import WirepactError
from wirepact.model import Definition
from wirepact.schema.operations import load_operations

TYPES = {
    "Order": Definition("Order"),
    "UserId": Definition("UserId", declared_name="user_id"),
}


def load(tmp_path, contents):
    write_files(tmp_path, {"operations.json": contents})
    return load_operations(tmp_path / "operations.json", TYPES)


def method(**keys):
    return {"methods": {"m": {"caller": "client", **keys}}}


def route(**keys):
    return {"method": "GET", "path": "/a", "answers": {"200": {}}, **keys}


def test_names_link_to_definitions_and_defaults_apply(tmp_path):
    stated = method(params="Order", result="user_id") | {
        "routes": {"r": route(answers={"201": {"events": "Order"}})},
        "writers": {"Order": ["server"]},
    }
    operations = load(tmp_path, stated)
    (first,), (only,) = operations.methods, operations.routes
    assert (first.kind, first.params, first.result) == ("request", *TYPES.values())
    assert (only.answers[0].status, only.answers[0].events) == (201, TYPES["Order"])
    assert operations.writers == {TYPES["Order"]: ("server",)}


@pytest.mark.parametrize(
    ("contents", "line", "words"),
    [
        ([], 1, "must be an object"),
        ({"format": 2}, 2, "reads format 1"),
        ({"format": True}, 2, "reads format 1"),
        ({"metods": {}}, 2, "Did you mean `methods`?"),
        ({"roles": {"server": "client"}}, 2, "two different names"),
        ({"methods": {"m": {}}}, 3, "no `caller`"),
        ({"methods": {"m": None}}, 3, "must be an object"),
        (method(caller="clinet"), 4, "Did you mean `client`?"),
        (method(params="Ordr"), 5, "Did you mean `Order`?"),
        (method(params=None), 5, "must be a string"),
        (method(kind="call"), 5, "`request`, `notification`, `either`"),
        (method(kind="notification", result="Order"), 6, "has no result"),
        ({"routes": {"r": route(method="get")}}, 4, "Did you mean `GET`?"),
        ({"routes": {"r": route(path="a")}}, 5, "not a path"),
        ({"routes": {"r": route(path="/{a")}}, 5, "not a path"),
        ({"routes": {"r": route(path="/{a}/{a}")}}, 5, "repeats a parameter"),
        ({"routes": {"r": route(answers={})}}, 6, "has no answer"),
        ({"routes": {"r": route(answers={"2xx": {}})}}, 7, "not an HTTP status"),
        (
            {
                "routes": {
                    "r": route(answers={"200": {"body": "Order", "events": "Order"}})
                }
            },
            7,
            "both",
        ),
        ({"routes": {"r": route(path="/{a}"), "s": route(path="/{b}")}}, 10, "of `r`"),
        ({"writers": {"Orders": ["server"]}}, 3, "Did you mean `Order`?"),
        ({"writers": {"Order": "server"}}, 3, "must be a list"),
        ({"writers": {"Order": ["agent"]}}, 3, "no role `agent`"),
    ],
)
def test_a_mistake_has_a_line_and_a_remedy(tmp_path, contents, line, words):
    with pytest.raises(WirepactError) as raised:
        load(tmp_path, contents)
    assert raised.value.line == line
    assert words in str(raised.value)
    assert raised.value.remedy
