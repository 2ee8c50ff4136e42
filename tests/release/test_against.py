"""`wirepact breaking --against`, in a team's repository."""

import shutil
from itertools import pairwise

import pytest

SCHEMA = "schema/chat.schema.json"
WAIVER = """
[[contracts.team-chat.waivers]]
rule = "values-changed"
at = "Mood"
reason = "Nobody was ever calm."
"""


@pytest.fixture
def against(wirepact):
    def run(ref="HEAD"):
        result = wirepact("breaking", "--against", ref, "--format", "json")
        assert result.status != 2, result.err
        found = [(each["rule"], each["severity"]) for each in result.findings]
        assert result.status == any(severity == "error" for _, severity in found)
        return found

    return run


BROKEN = [("values-changed", "error")]
TOO_SMALL = [("bump-too-small", "error")]


def narrow(team):
    team.edit(SCHEMA, '"calm",', "")


@pytest.mark.parametrize(
    ("version", "expected"),
    [
        ("1.0.0", BROKEN),
        ("1.1.0", BROKEN + TOO_SMALL),
        ("0.9.0", BROKEN + TOO_SMALL),
        ("2.0.0", [("values-changed", "info")]),
    ],
)
def test_only_a_major_bump_accepts_a_break(team, against, version, expected):
    assert against() == []
    narrow(team)
    team.edit("wirepact.toml", "1.0.0", version)
    assert against() == expected


def test_an_addition_may_wait_for_its_bump_until_the_release(team, against, wirepact):
    team.edit(SCHEMA, '"replyTo"', '"more": {}, "replyTo"')
    team.generate()
    assert against() == []
    assert wirepact("build", "--against", "HEAD").status == 1
    team.edit("wirepact.toml", "1.0.0", "1.0.1")
    assert against() == TOO_SMALL
    team.edit("wirepact.toml", "1.0.1", "1.1.0")
    assert against() == []


def test_a_waiver_accepts_a_break_and_must_match(team, against, wirepact):
    team.commit("v1.0.0")
    with (team.root / "wirepact.toml").open("a") as file:
        file.write(WAIVER)
    assert against() == [("unused-waiver", "error")]
    narrow(team)
    assert against() == [("values-changed", "info")]
    team.edit("wirepact.toml", "1.0.0", "1.1.0")
    team.generate()
    team.commit("v1.1.0")
    assert wirepact("build").status == 0
    assert "Nobody was ever calm" in (team.root / "dist/site/changes.html").read_text()


def test_the_configured_rollout_counts(team, against):
    narrow(team)
    team.edit(
        "wirepact.toml",
        'schema = "schema"',
        'schema = "schema"\nrollout = "clients-first"',
    )
    assert against() == [("values-changed", "warning")]


@pytest.mark.parametrize(
    "path",
    ["dist", "dist/bundles/team-chat-1.0.0.schema.json", "../copy", "../copy/schema"],
)
def test_a_folder_or_a_bundle(team, against, wirepact, path):
    assert wirepact("build").status == 0
    shutil.copytree(team.root, team.root / "../copy")
    assert against(path) == []
    narrow(team)
    assert against(path) == BROKEN


def test_a_ref_is_read_whole_and_the_repository_is_left_alone(team, against, wirepact):
    (team.root / ".gitattributes").write_text("schema export-ignore\n")
    (team.root / "size.json").write_text('{"maxLength": 3}')
    team.edit(SCHEMA, '"maxLength": 9', '"$ref": "../size.json", "maxLength": 9')
    team.git("add", ".")
    team.commit()
    index = (team.root / ".git/index").read_bytes()
    team.edit("size.json", "3", "2")
    assert ("constraint-changed", "error") in against()
    assert (team.root / ".git/index").read_bytes() == index


def test_a_project_that_has_moved(team, against, monkeypatch):
    narrow(team)
    (team.root / "inner").mkdir()
    team.git("mv", "schema", "wirepact.toml", "inner")
    monkeypatch.chdir("inner")
    assert against() == BROKEN


def test_a_ref_from_before_the_configuration(team, against):
    for step, expected in (
        ("wirepact.toml", BROKEN),
        ("schema", [("no-baseline", "warning")]),
    ):
        team.git("rm", "-r", "--cached", "--force", step)
        team.git("commit", "-m", "Before")
        if step != "schema":
            narrow(team)
        assert against() == expected


def test_a_removed_contract_and_a_removed_type(team, against, wirepact):
    team.edit(SCHEMA, '"Mood": {', '"Spare": {"type": "null"}, "Mood": {')
    team.commit()
    team.edit(SCHEMA, '"Spare": {"type": "null"}, ', "")
    (finding,) = wirepact("breaking", "--against", "HEAD", "--format", "json").findings
    assert finding["file"] == SCHEMA and f"HEAD:{SCHEMA}:" in finding["detail"]
    team.edit("wirepact.toml", "team-chat", "other")
    assert against() == [("contract-removed", "error")]


def test_what_cannot_be_read_is_never_a_pass(team, wirepact):
    for words in ([], ["--against", "no-such"], ["--against=--help"], ["schema"]):
        assert wirepact("breaking", *words).status == 2
    team.edit(SCHEMA, '"required"', '"requried"')
    team.commit()
    team.edit(SCHEMA, '"requried"', '"required"')
    run = wirepact("breaking", "--against", "HEAD")
    assert run.status == 2 and run.err.startswith(f"HEAD:{SCHEMA}:")


def test_a_merged_waiver_is_of_use_until_the_release(team, against):
    team.commit("v1.0.0")
    narrow(team)
    with (team.root / "wirepact.toml").open("a") as file:
        file.write(WAIVER)
    team.commit()
    assert against() == []
    team.edit("wirepact.toml", "1.0.0", "1.1.0")
    team.commit("v1.1.0")
    assert against() == [("unused-waiver", "error")]


@pytest.mark.parametrize("refused", [["1.1.0-rc.1"], ["1.1.0"], ["1.1.0", "1.1.1"]])
def test_the_tag_of_a_refused_release_lets_no_break_through(team, wirepact, refused):
    team.commit("v1.0.0")
    narrow(team)
    team.generate()
    for was, now in pairwise(["1.0.0", *refused, "1.2.0"]):
        team.edit("wirepact.toml", was, now)
        team.commit(f"v{now}")
    run = wirepact("build")
    assert run.status == 1 and "Checked against v1.0.0" in run.out


def test_a_tag_that_holds_no_contract_is_no_release(team, wirepact):
    team.git("rm", "-r", "--cached", "schema", "wirepact.toml")
    team.git("commit", "-m", "Only the application")
    team.git("tag", "v9.0.0")
    team.commit("v1.0.0")
    narrow(team)
    team.edit("wirepact.toml", "1.0.0", "1.0.1")
    team.generate()
    run = wirepact("build")
    assert run.status == 1 and "Checked against v1.0.0" in run.out
