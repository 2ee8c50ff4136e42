"""A contract's own rules, and the descent that finds their values and the arms taken."""

import re

import pytest

from support import ROOT, write_files
from wirepact.explanations import explanations
from wirepact.traffic.rules import Recent, contract_explanations


def ref(name):
    return {"$ref": f"#/$defs/{name}"}


def holding(**properties):
    return {"type": "object", "properties": properties}


RANGE = holding(low={"type": "integer"}, high={"type": "integer"})
SCHEMA = {
    "$defs": {
        "Range": RANGE | {"required": ["low", "high"]},
        "Named": {"allOf": [ref("Range"), holding(name={"type": "string"})]},
        "Alias": ref("Range"),
        "Left": holding(next=ref("Tree"), range=ref("Range")),
        "Right": holding(next=ref("Tree"), other={"type": "string"}),
        "Tree": {"anyOf": [ref("Left"), ref("Right")]},
        "Box": holding(
            list={"type": "array", "items": ref("Range")},
            pair={"type": "array", "prefixItems": [{"type": "string"}, ref("Alias")]},
            map={"type": "object", "patternProperties": {"^r": ref("Range")}},
            named=ref("Named"),
            maybe={"anyOf": [ref("Range"), {"type": "null"}]},
            tree=ref("Tree"),
            choice={
                "oneOf": [
                    {"type": "array", "items": ref("Range"), "minItems": 1},
                    {"type": "array", "items": {"type": "string"}},
                    {"type": "boolean"},
                ]
            },
        ),
    }
}
RULES = '''\
from wirepact.traffic.rules import *

ORDER = Rule("range-order", """A range runs
    upward.""")

class Ranges(Watcher):
    @on_value("Range")
    def check(self, value):
        if value["low"] > value["high"]:
            self.report(ORDER, "It runs downward.", "high")
'''
DOWN = {"low": 2, "high": 1}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_files(tmp_path_factory.mktemp("ranges"), {"a.schema.json": SCHEMA})


@pytest.fixture
def ranges(folder):
    return write_files(folder, {"rules.py": RULES})


@pytest.mark.parametrize(
    ("box", "paths"),
    [
        ({"list": [{"low": 1, "high": 2}, DOWN]}, ["list[1].high"]),
        ({"pair": ["a", DOWN, DOWN]}, ["pair[1].high"]),
        ({"map": {"r 1": DOWN, "free": DOWN}}, ['map["r 1"].high']),
        ({"named": DOWN}, ["named.high"]),
        ({"maybe": DOWN}, ["maybe.high"]),
        ({"choice": [DOWN]}, ["choice[0].high"]),
        ({"tree": {"next": {"range": DOWN}}}, ["tree.next.range.high"]),
        ({"maybe": None, "choice": ["a"], "unknown": DOWN}, []),
    ],
)
def test_a_value_rule_finds_its_type_anywhere(validate, ranges, box, paths):
    findings = validate(ranges, [box], "--type", "Box").findings
    assert [(f["rule"], f["type"], f["path"]) for f in findings] == [
        ("range-order", "Box", path) for path in paths
    ]


def test_overlapping_arms_do_not_multiply_the_work(validate, ranges):
    tree = {"range": DOWN}
    for _ in range(60):
        tree = {"next": tree}
    assert validate(ranges, [tree], "--type", "Tree").errors == [(1, "range-order")]


def test_untagged_arms_are_covered_and_nullable_ones_left_out(validate, ranges):
    summary = validate(ranges, [{"choice": ["a"]}], "--type", "Box").summary
    assert summary["unexercised"]["arms"] == {
        "Tree": ["Left", "Right"],
        "Box.choice": ["array of Range", "boolean"],
    }


def test_rules_are_explained_and_leave_nothing_behind(validate, ranges):
    assert validate(ranges, [DOWN], "--type", "Range").summary["rules"] == [
        "range-order"
    ]
    assert contract_explanations(ranges) == {"range-order": "A range runs\nupward."}
    assert {each.name for each in ranges.iterdir()} == {"a.schema.json", "rules.py"}


def test_no_rules_does_not_run_the_file(validate, folder):
    write_files(folder, {"rules.py": "raise RuntimeError"})
    assert validate(folder, [DOWN], "--type", "Range", "--no-rules").status == 0


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"Range"', '"Rnage"', r"rules.py:7: .*Did you mean `Range`"),
        ("on_value", "on_call", r"rules.py:7: .*method `Range`"),
        ('("Range")', "", r"rules.py:7: .*takes names"),
        ("(Watcher)", "", r"rules.py:7: .*never run"),
        ("def check", "def def", r"rules.py:8: .*SyntaxError"),
        ('value["low"]', 'value["lo"]', r"rules.py:9: .*KeyError.* on line 1 of"),
        ("range-order", "not-json", "is taken"),
        ("range-order", "Range order", "is malformed"),
    ],
)
def test_a_broken_rule_stops_the_run(validate, folder, old, new, words):
    write_files(folder, {"rules.py": RULES.replace(old, new)})
    run = validate(folder, [DOWN], "--type", "Range")
    assert run.status == 2
    assert re.search(words, run.err, re.DOTALL), run.err
    assert "Traceback" not in run.err


def test_recent_forgets_the_oldest():
    recent = Recent(2)
    recent["a"] = recent["b"] = 1
    recent.setdefault("c", 2)
    assert list(recent) == ["b", "c"]


def test_each_rule_is_explained_and_in_the_manual():
    files = ROOT.glob("codegen/wirepact/traffic/*.py")
    sources = "".join(each.read_text(encoding="utf-8") for each in files)
    used = set(re.findall(r'log\.add\(\s*"([a-z-]+)"', sources))
    assert used == set(explanations("validate"))
    for folder in ROOT.glob("schema/*"):
        used |= set(contract_explanations(folder))
    manual = (ROOT / "docs/validate.md").read_text(encoding="utf-8")
    assert {rule for rule in used if f"`{rule}`" not in manual} == set()
