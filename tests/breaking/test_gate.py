"""Names, constants, operations and the rollout order."""

import json

import pytest
from markdown_it import MarkdownIt
from packaging.version import Version

from wirepact.breaking.versions import Bump, bump_between, least_version

S = {"type": "string"}
ASK = {"caller": "client", "params": "Question", "result": "Answer"}
ROUTE = {
    "method": "POST",
    "path": "/ask/{id}",
    "body": "Question",
    "answers": {"200": {"events": "Answer"}},
}


def record(**properties):
    return {"type": "object", "properties": properties, "required": list(properties)}


def contract(operations=None, **definitions):
    types = {
        "Question": record(topic={"$ref": "#/$defs/Topic"}),
        "Topic": {"enum": ["a", "b"]},
        "Answer": {"enum": ["yes", "no"]},
    } | definitions
    return {
        "a.schema.json": {"$defs": {k: v for k, v in types.items() if v}},
        "operations.json": (
            {"methods": {"ask": ASK}} if operations is None else operations
        ),
    }


def seen(run, *keys):
    return [tuple(each[key] for key in keys) for each in run.findings]


WIDER_ANSWER = {"Answer": {"enum": ["yes", "no", "maybe"]}}
WIDER_TOPIC = {"Topic": {"enum": ["a", "b", "c"]}}


@pytest.mark.parametrize("operations", [None, {"routes": {"ask": ROUTE}}])
@pytest.mark.parametrize(
    ("change", "rollout", "widening", "narrowing"),
    [
        (WIDER_ANSWER, "server-first", "error", "warning"),
        (WIDER_TOPIC, "server-first", "warning", "error"),
        (WIDER_ANSWER, "clients-first", "warning", "error"),
        (WIDER_TOPIC, "clients-first", "error", "warning"),
        (WIDER_TOPIC, "any-order", "error", "error"),
    ],
)
def test_the_rollout_decides_which_direction_is_an_error(
    operations, change, rollout, widening, narrowing, breaking
):
    small, large = contract(operations), contract(operations, **change)
    flags = () if rollout == "server-first" else ("--rollout", rollout)
    run = breaking(small, large, *flags)
    assert seen(run, "breaks", "severity") == [("old-reader", widening)]
    assert run.status == (widening == "error")
    run = breaking(large, small, *flags)
    assert seen(run, "breaks", "severity") == [("new-reader", narrowing)]


@pytest.mark.parametrize(
    ("writers", "severity"),
    [({}, "error"), ({"Log": ["server"]}, "error"), ({"Log": ["client"]}, "warning")],
)
def test_every_type_that_a_change_reaches_has_a_say(writers, severity, breaking):
    operations = {"methods": {"ask": ASK}, "writers": writers}
    log = {"Log": record(topic={"$ref": "#/$defs/Topic"})}
    run = breaking(
        contract(operations, **log), contract(operations, **log, **WIDER_TOPIC)
    )
    assert seen(run, "type", "severity") == [("Topic", severity)]
    assert json.loads(run.out)["contracts"]["new"]["broken"] == {
        name: ["old-reader"] for name in ("Log", "Question", "Topic")
    }


def test_a_finding_has_its_place_and_a_witness(breaking, tmp_path):
    new = contract(Question=record(topic={"$ref": "#/$defs/Topic"}, why=S))
    (finding,) = breaking(contract(), new).findings
    lines = (tmp_path / "new/a.schema.json").read_text().split("\n")
    assert finding["file"].endswith("new/a.schema.json")
    assert '"why"' in lines[finding["line"] - 1]
    assert (finding["type"], finding["path"]) == ("Question", "why")
    assert finding["witness"] == {"topic": "a"}


def test_a_refactoring_gives_no_finding(breaking):
    new = contract(
        Question={"allOf": [{"$ref": "b.schema.json#/$defs/Base"}]},
        Answer={"oneOf": [{"const": "no"}, {"const": "yes"}]},
    )
    base = record(topic={"$ref": "a.schema.json#/$defs/Topic"})
    run = breaking(contract(), new | {"b.schema.json": {"$defs": {"Base": base}}})
    assert (run.status, run.findings) == (0, [])


def test_a_removed_or_renamed_type_breaks_source(breaking):
    new = contract(
        Question=record(topic={"$ref": "#/$defs/Subject"}),
        Subject={"enum": ["a", "b"]},
        Topic=None,
    )
    assert seen(breaking(contract(Spare=S), new), "rule", "type", "breaks") == [
        ("type-renamed", "Topic", "source"),
        ("type-removed", "Spare", "source"),
    ]


def test_a_derived_name_is_not_paired_with_a_stranger(breaking):
    items = {"type": "array", "items": record(a=S)}
    run = breaking(contract(Log=items), contract(Log=items, LogItem=record(z=S)))
    assert run.findings == []
    named = [{"type": "array", "items": record(a=S) | {"x-name": n}} for n in "AB"]
    run = breaking(*(contract(Log=each) for each in named))
    assert seen(run, "rule", "type") == [("type-renamed", "A")]


def test_another_format_is_a_change_of_documentation(breaking):
    run = breaking(*(record(a=S | {"format": each}) for each in ("date", "time")))
    assert (run.findings, json.loads(run.out)["bump"]) == ([], "patch")


def test_the_tops_of_two_files_are_compared_whatever_their_names(breaking):
    old, new = record(a=S), record(a=S, b=S)
    assert seen(breaking(old, new), "rule") == [("field-added",)]
    run = breaking(old | {"title": "Was"}, new | {"title": "Is"})
    assert seen(run, "rule") == [("field-added",), ("type-renamed",)]
    pointing = {"title": "Was", "$ref": "#/$defs/Was", "$defs": {"Was": old}}
    assert ("field-added",) in seen(breaking(pointing, new), "rule")


def test_constants(breaking):
    def constants(**values):
        return contract(
            **{k: {"const": v, "x-export": {"const": k}} for k, v in values.items()}
        )

    run = breaking(constants(A=1, B=2, C=3), constants(A=True, C=3.0, D=4))
    assert seen(run, "rule", "type") == [
        ("constant-changed", "A"),
        ("constant-removed", "B"),
    ]


def methods(**entries):
    return {"methods": {"ask": ASK} | entries}


def route(**changes):
    return {"routes": {"ask": ROUTE | changes}}


BOTH = ["new-reader", "old-reader"]


@pytest.mark.parametrize(
    ("old", "new", "rule", "errors"),
    [
        (methods(), {}, "operation-removed", ["new-reader"]),
        (methods(), methods(more={"caller": "client"}), None, []),
        (methods(), methods(more={"caller": "server"}), "operation-added", BOTH[1:]),
        (methods(), methods(ask=ASK | {"caller": "server"}), "operation-changed", BOTH),
        (
            methods(ask=ASK | {"kind": "either"}),
            methods(),
            "operation-changed",
            BOTH[:1],
        ),
        (methods(ask={"caller": "client"}), methods(), "operation-changed", BOTH[:1]),
        (methods(), methods(ask=ASK | {"result": "Topic"}), "values-changed", BOTH[1:]),
        (route(), route(method="PUT"), "operation-changed", BOTH),
        (route(), route(path="/ask/{key}"), "operation-changed", ["source"]),
        (
            route(),
            route(answers={"200": {"body": "Answer"}}),
            "operation-changed",
            BOTH,
        ),
        (route(), route(answers={"201": {}}), "operation-changed", BOTH[1:]),
    ],
)
def test_operations(old, new, rule, errors, breaking):
    run = breaking(contract(old), contract(new))
    assert [e["breaks"] for e in run.findings if e["severity"] == "error"] == errors
    assert {each["rule"] for each in run.findings} == ({rule} if rule else set())


@pytest.mark.parametrize(
    ("change", "bump"),
    [
        ({}, "none"),
        ({"Answer": {"enum": ["yes", "no"], "description": "Short."}}, "patch"),
        ({"Answer": {"enum": ["yes", "no"], "deprecated": True}}, "minor"),
        ({"More": S}, "minor"),
        (WIDER_TOPIC, "minor"),
        (WIDER_ANSWER, "major"),
    ],
)
def test_the_bump_that_a_change_needs(change, bump, breaking):
    assert json.loads(breaking(contract(), contract(**change)).out)["bump"] == bump


@pytest.mark.parametrize(
    ("old", "new", "bump"),
    [
        ("1.4.2", "2.0.0", Bump.MAJOR),
        ("1.4.2", "2.0.0-rc.1", Bump.MAJOR),
        ("1.4.2", "1.10.0", Bump.MINOR),
        ("1.4.2", "1.4.3", Bump.PATCH),
        ("1.4.2", "1.4.2", Bump.NONE),
        ("0.4.2", "0.5.0", Bump.MAJOR),
        ("0.4.2", "0.4.3", Bump.MINOR),
        ("0.0.2", "0.0.3", Bump.MAJOR),
        ("2.0.0-rc.1", "2.0.0", Bump.MAJOR),
        ("1.4.1-rc.1", "1.4.1", Bump.PATCH),
    ],
)
def test_the_size_of_a_step(old, new, bump):
    assert bump_between(Version(old), Version(new)) == bump
    assert Version(least_version(Version(old), bump)).release <= Version(new).release


def test_the_notes_keep_schema_text_as_text(breaking, tmp_path):
    nasty = "`<b>x</b>\n# [a](b) *c*"
    new = contract(Answer={"enum": ["yes", "no", nasty]}, More=S, **WIDER_TOPIC)
    new["a.schema.json"]["$defs"]["Question"]["properties"][nasty] = S
    for _ in range(2):
        assert breaking(contract(), new, "--notes", tmp_path / "notes.md").status == 1
    page = MarkdownIt().render((tmp_path / "notes.md").read_text())
    for title in ("Breaking", "Safe under the stated assumptions", "Compatible"):
        assert f"<h3>{title}</h3>" in page
    assert page.count("&lt;b&gt;") == 2
    assert not any(each in page for each in ("<b>", "<a ", "<em>", "<h1>"))


def test_the_notes_replace_no_other_file(breaking, tmp_path):
    (path := tmp_path / "CHANGELOG.md").write_text("Mine")
    assert breaking(contract(), contract(), "--notes", path).status == 2
    assert path.read_text() == "Mine"
