import json
from random import Random

import pytest

from drift.random_schemas import any_schema, any_value
from typescript_output.workspace import Workspace, definitions, record, ref
from wirepact.schema.judge import judge

TEXT = {"type": "string"}
COUNT = {"type": "integer"}


def tagged(tag, **fields):
    return record(kind={"const": tag}, **fields)


def nested(depth, leaf="[]"):
    return "[" * (depth - 1) + leaf + "]" * (depth - 1)


# For each type: its schema, values that fit, and values that do not.
CASES = {
    "Event": (
        {
            "oneOf": [
                tagged("text", lines={"type": "array", "items": record(n=COUNT)}),
                tagged("web", via={"const": "get"}, url=TEXT),
                tagged("web", via={"const": "find"}, query=TEXT),
                tagged(1),
                tagged([1]),
                {"type": "null"},
            ]
        },
        [None, {"kind": 1}, {"kind": [1]}, {"kind": "web", "via": "find", "query": ""}],
        [[], {}, {"kind": "1"}, {"kind": True}, {"kind": "web", "via": "get"}],
    ),
    "Fallback": (
        {"oneOf": [tagged("a"), tagged("b"), record(other=TEXT)]},
        [{"kind": "a"}, {"kind": "c", "other": ""}, {"other": ""}],
        [{"kind": "a", "other": ""}, {"kind": "c"}, None],
    ),
    "Nested": (
        {
            "anyOf": [
                TEXT,
                {"type": "array", "items": {"anyOf": [ref("Nested"), COUNT]}},
            ]
        },
        ["", [1, ["", [2]]]],
        [1, [[[None]]]],
    ),
    "Overlap": ({"oneOf": [COUNT, {"type": "number"}, TEXT]}, [0.5, ""], [1, None]),
    "Inherited": (
        record(["constructor"], constructor=TEXT, toString={}, __proto__=COUNT),
        [{"toString": 1, "__proto__": 1}],
        [{"toString": 1}, {"__proto__": 1}, {"toString": 1, "__proto__": ""}],
    ),
    "Unevaluated": (
        {
            "anyOf": [record(a=TEXT), record(__proto__=TEXT)],
            "unevaluatedProperties": False,
        },
        [{"a": ""}, {"__proto__": ""}],
        [{"a": "", "constructor": 1}, {"a": "", "__proto__": 1}],
    ),
    "Conditional": (
        {"if": record(a=TEXT), "unevaluatedProperties": False},
        [{"a": ""}, {}],
        [{"a": 1}],
    ),
    "Leftover": (
        {"anyOf": [{"items": TEXT}, True], "unevaluatedItems": COUNT},
        [["a", "b"], [1]],
        [["a", 1]],
    ),
    "Short": ({"prefixItems": [TEXT], "contains": TEXT}, [["a"]], [[], [1, "a"]]),
    "Rows": ({"items": {"contains": TEXT}}, [[["a"]]], [[["a"], []]]),
    "Keyed": (
        {
            "anyOf": [record(a=TEXT), {"type": "object"}],
            "patternProperties": {"^x": TEXT},
            "unevaluatedProperties": False,
        },
        [{"x": ""}],
        [{"x": "", "a": 1}],
    ),
    "Distinct": (
        {"type": "array", "uniqueItems": True},
        [[1, "1", True], [{"valueOf": 1}, {"valueOf": 2}]],
        [[{"constructor": {}, "b": 1}, {"b": 1, "constructor": {}}]],
    ),
    "Listed": (
        {"enum": [{"toString": 1}, [0], False]},
        [{"toString": 1}, [0], False],
        [{"toString": 2}, [False], 0, "[0]"],
    ),
    "Cents": ({"multipleOf": 0.01}, [0.07, 19.99, -1e21, "text"], [0.075, 1e-9]),
    "Small": (
        {"x-max-bytes": 8},
        ["abcdef", "é😀", "€€", "\ud800", {"a": 10}],
        ["abcdefg", "éa😀", "€€a"],
    ),
    "Word": (
        {"type": "string", "pattern": "^\\p{Lu}.$", "maxLength": 2},
        ["Å😀"],
        ["åa", "Aa\n"],
    ),
    "Loose": ({"type": "string", "pattern": "^a\\-\\_$"}, ["a-_"], ["a"]),
}

OTHERS = {
    "Tree": {"type": "array", "items": ref("Tree")},
    # Each arm descends before it can fail, which doubles the work at every level.
    "Fork": {
        "anyOf": [
            {"type": "array", "prefixItems": [ref("Fork"), TEXT]},
            {"type": "array", "prefixItems": [ref("Fork"), COUNT]},
        ]
    },
    "Free": {},
    "Beyond": {"contains": TEXT, "unevaluatedItems": False},
}


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    space = Workspace(tmp_path_factory.mktemp("guards"))
    schemas = {name: case[0] for name, case in CASES.items()}
    space.add("cases", definitions(**schemas, **OTHERS))
    chain = {f"Link{n}": record(["next"], next=ref(f"Link{n + 1}")) for n in range(999)}
    arms = {"oneOf": [tagged(n) for n in range(1000)]}
    space.add("large", definitions(**chain, Link999=arms))
    space.compile()
    return space


def test_verdicts_are_those_of_the_schema(workspace):
    expected = [
        (name, value, fits)
        for name, (_, valid, invalid) in CASES.items()
        for values, fits in ((valid, True), (invalid, False))
        for value in values
    ]
    answers = workspace.judge([("cases", n, json.dumps(v)) for n, v, _ in expected])
    types = workspace.contracts["cases"].definitions
    for (name, value, fits), answer in zip(expected, answers, strict=True):
        assert answer["accepted"] == fits == judge(types[name].type)(value), (
            name,
            value,
        )
        assert not fits or json.loads(answer["text"]) == value


def test_an_error_names_the_place_in_the_arm_that_the_tag_chose(workspace):
    values = [
        {"kind": "text", "lines": [{"n": 1}, {"n": "two"}]},
        {"kind": "web", "via": "get"},
        {"kind": "web", "via": "put"},
        "text",
    ]
    answers = workspace.judge([("cases", "Event", json.dumps(v)) for v in values])
    assert answers[0]["error"] == {
        "name": "ContractError",
        "location": ["lines", 1, "n"],
        "path": "$.lines[1].n",
        "expected": "an integer",
        "found": '"two"',
        "message": '$.lines[1].n: expected an integer, found "two"',
    }
    assert [each["error"]["message"] for each in answers[1:]] == [
        "$.url: expected this required key, found nothing",
        '$.via: expected one of "get", "find", found "put"',
        '$: expected an object or null, found "text"',
    ]


def test_what_json_cannot_carry_is_refused(workspace):
    script = """
        import { isFree, parseFree } from "./built/cases/guards.js";
        const loop = {};
        loop.again = loop;
        const odd = [NaN, -Infinity, undefined, 1n, Symbol(), () => 1, new Date(), new Map()];
        const paths = [...odd, [, 1], loop].map((each) => {
          try { parseFree({ "a b": each }); } catch (error) { return error.path.slice(0, 14); }
        });
        console.log(JSON.stringify([isFree(Object.create(null)), ...paths]));
    """
    assert workspace.evaluate(script) == [
        True,
        *['$["a b"]'] * 8,
        '$["a b"][0]',
        '$["a b"].again',
    ]


def test_nesting_has_a_limit_and_alternatives_do_not_multiply(workspace):
    answers = workspace.judge(
        [
            ("cases", "Tree", nested(200)),
            ("cases", "Fork", "[" * 150 + "[]" + ",1]" * 150),
            ("cases", "Fork", nested(150, "null")),
            ("cases", "Tree", nested(201)),
            ("cases", "Free", nested(100_000)),
        ]
    )
    assert [each["accepted"] for each in answers] == [True, True, False, False, False]
    assert answers[-1]["error"]["expected"] == "at most 200 levels of nesting"


def test_what_ajv_cannot_judge_is_an_error_and_never_a_verdict(workspace):
    with pytest.raises(AssertionError, match="cannot check `unevaluatedItems`"):
        workspace.judge([("cases", "Beyond", '["a", 1]')])


def test_long_chains_and_wide_unions_compile(workspace):
    questions = [("Link0", '{"next":{}}'), ("Link999", '{"kind":999}')]
    answers = workspace.judge([("large", *each) for each in questions])
    assert [each["accepted"] for each in answers] == [True, True]


def test_random_schemas_agree_with_a_reference_validator(tmp_path):
    random = Random(0)
    schemas = {}
    for family in range(50):
        names = [f"T{family}{letter}" for letter in "ABC"]
        schemas |= {name: any_schema(random, names) for name in names}
    space = Workspace(tmp_path)
    space.add("random", definitions(**schemas))
    space.compile()
    cases = [
        (name, value, fits(value))
        for name in schemas
        for fits in [judge(space.contracts["random"].definitions[name].type)]
        for value in (any_value(random) for _ in range(60))
    ]
    answers = space.judge([("random", n, json.dumps(v)) for n, v, _ in cases])
    assert sum(verdict for *_, verdict in cases) > len(cases) / 20
    assert not [c for c, a in zip(cases, answers, strict=True) if c[2] != a["accepted"]]
