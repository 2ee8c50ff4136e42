"""Choosing what is compared never makes the check pass without looking."""

import pytest

from drift.library import MIRROR, edited, record, ref, write_library
from support import write_files
from wirepact.errors import WirepactError
from wirepact.testing import assert_no_drift

DRIFTED = edited("label: string", "label: number")
WAIVER = """
[[contracts.library.waivers]]
rule = "type-mismatch"
at = "Topic.label"
reason = "The server is being moved."
"""


def summary(run):
    return run.status, [(each["rule"], each["type"]) for each in run.findings]


@pytest.mark.parametrize("choice", ['exclude = ["Top*"]', 'include = ["B*", "Event"]'])
def test_patterns_leave_types_out(drift, tmp_path, choice):
    write_library(tmp_path, DRIFTED, choice)
    assert summary(drift()) == (0, [])


def test_flags_choose_types_too(drift, tmp_path):
    write_library(tmp_path, DRIFTED)
    assert summary(drift("schema", "types.ts", "--exclude", "Topic")) == (0, [])
    assert drift("schema", "types.ts", "--include", "Topic").status == 1


def test_an_excluded_type_still_counts_inside_the_others(drift, tmp_path):
    write_library(
        tmp_path, edited("  name: string", "  name: 5"), 'exclude = ["Member"]'
    )
    (finding,) = drift().findings
    assert (finding["type"], finding["path"]) == ("Lent", "to.name")


def test_an_excluded_type_may_import_what_is_not_there(drift, tmp_path):
    mirror = f'import type {{ Pool }} from "db";\n{MIRROR}export type Store = Pool[];'
    write_library(tmp_path, mirror)
    assert drift("schema", "types.ts").status == 2
    assert summary(drift("schema", "types.ts", "--exclude", "Store")) == (0, [])


def test_names_pair_types_and_constants_that_differ(drift, tmp_path):
    renamed = DRIFTED.replace("Topic", "Subject").replace("VERSION", "REVISION")
    write_library(
        tmp_path, renamed, 'names = { Topic = "Subject", VERSION = "REVISION" }'
    )
    assert summary(drift()) == (1, [("type-mismatch", "Topic")])
    flags = ["--name", "VERSION=REVISION"]
    assert sorted(summary(drift("schema", "types.ts", *flags))[1]) == [
        ("type-only-in-mirror", "Subject"),
        ("type-only-in-schema", "Topic"),
    ]


def test_the_authors_spelling_of_a_name_is_matched(drift, tmp_path):
    schema = {"$defs": {"user_id": {"type": "string"}, "Api_Key": {"type": "null"}}}
    mirror = (
        "export type user_id = string; export namespace Api { export type Key = null }"
    )
    write_files(tmp_path, {"s.json": schema, "m.ts": mirror})
    assert summary(drift("s.json", "m.ts")) == (0, [])
    assert summary(drift("s.json", "m.ts", "--exclude", "Api.*")) == (0, [])


@pytest.mark.parametrize(
    "setting",
    ['exclude = ["Tpoic"]', 'include = ["*", "Tpoic"]', 'names = { Topic = "Tpoic" }'],
)
def test_a_setting_that_matches_nothing_is_an_error(drift, tmp_path, setting):
    write_library(tmp_path, settings=setting)
    run = drift()
    assert summary(run) == (1, [("unused-selector", "")])
    assert (run.findings[0]["file"], run.findings[0]["line"]) == ("wirepact.toml", 6)


def test_a_run_that_compared_nothing_cannot_pass(drift, tmp_path):
    write_library(tmp_path, settings='exclude = ["*"]')
    run = drift()
    assert run.status == 2 and "Nothing was compared" in run.err
    write_files(tmp_path, {"wirepact.toml": '[contracts.library]\nschema = "schema"'})
    run = drift()
    assert run.status == 2 and "has no mirror" in run.err
    assert drift("schema").status == 2


def test_each_mirror_is_held_to_the_schema(drift, tmp_path):
    second = '[[contracts.library.mirrors]]\nfiles = ["app.ts"]\ninclude = ["Topic"]'
    write_files(write_library(tmp_path, settings=second), {"app.ts": DRIFTED})
    assert [each["file"] for each in drift().findings] == ["app.ts"]


def test_files_of_one_mirror_that_export_one_name_are_both_checked(drift, tmp_path):
    write_files(write_library(tmp_path), {"app.ts": DRIFTED})
    run = drift("schema", "types.ts", "app.ts")
    assert [(each["file"], each["type"]) for each in run.findings] == [
        ("app.ts", "Topic")
    ]


def test_a_waiver_accepts_a_finding_until_it_is_gone(drift, tmp_path):
    write_library(tmp_path, DRIFTED, WAIVER)
    run = drift()
    assert (run.status, run.findings[0]["severity"]) == (0, "info")
    assert summary(drift("--include", "Book")) == (0, [])
    write_library(tmp_path, MIRROR, WAIVER)
    assert summary(drift()) == (1, [("unused-waiver", "")])


def test_a_flag_points_a_contract_at_a_checkout(drift, tmp_path):
    write_library(tmp_path, settings='exclude = ["Branch"]')
    write_files(tmp_path, {"real server/api.ts": DRIFTED.replace("depot", "store")})
    run = drift("--mirror", "library=real server/api.ts")
    assert [each["file"] for each in run.findings] == ["real server/api.ts"]
    assert "Did you mean library?" in drift("--contract", "librray").err


def test_uncovered_refinements_are_listed_on_request(drift, tmp_path):
    write_library(tmp_path)
    run = drift("schema", "types.ts", "--uncovered")
    notes = {(each["type"], each["path"]): each["message"] for each in run.findings}
    assert run.status == 0
    assert notes["Book", "stars"].endswith("to integer, minimum 1, maximum 3.")
    assert notes["Address", "floor"].endswith("to integer, minimum 0.")
    assert "a condition" in notes["Fine", ""]
    assert ("Book", "shelf") not in notes and ("Event", "") not in notes


def test_only_the_outermost_missing_type_is_reported(drift, tmp_path):
    schemas = {
        "Inner": record(next=ref("Inner")),
        "Outer": record(inner=ref("Inner")),
        "Word": {"type": "string"},
        "Kept": ref("Word") | {"minLength": 1},
    }
    write_files(
        tmp_path,
        {
            "schema/main.schema.json": {"$defs": schemas},
            "schema/operations.schema.json": {"$defs": {"Done": {"type": "null"}}},
            "types.ts": "export type Kept = string; export const SPARE = 1;",
        },
    )
    assert sorted(summary(drift("schema", "types.ts"))[1]) == [
        ("constant-only-in-mirror", "SPARE"),
        ("type-only-in-schema", "Outer"),
    ]


def test_the_one_liner_fails_with_the_findings(drift, tmp_path):
    write_library(tmp_path, settings="")
    assert_no_drift()
    write_library(tmp_path, DRIFTED)
    with pytest.raises(AssertionError, match=r"types.ts:44: error\[type-mismatch\]"):
        assert_no_drift("schema", "types.ts")
    with pytest.raises(WirepactError):
        assert_no_drift(config="elsewhere.toml")
