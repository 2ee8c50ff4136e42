import json

from wirepact.findings import Finding
from wirepact.report import Report, as_text

HOSTILE = Finding(
    rule="r",
    message="a\n::error::b \x1b[2J 100%",
    type="T",
    path="a,b:c",
    file="x.ts",
    line=3,
    witness=(None,),
)


def test_an_annotation_is_one_line_whatever_the_text(capsys):
    Report("github").add(HOSTILE)
    assert capsys.readouterr().out == (
        "::error file=x.ts,line=3,title=r T.a%2Cb%3Ac::"
        "a\\u000a::error::b \\u001b[2J 100%25%0AWitness: null\n"
    )


def test_text_shows_the_source_line_and_no_escape_from_the_data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "x.ts").write_text("\n\n  id?: string;\n")
    assert as_text(HOSTILE).split("\n")[:2] == [
        "x.ts:3: error[r] T.a,b:c",
        "  3 | id?: string;",
    ]
    assert "\x1b" not in as_text(HOSTILE)
    assert "\x1b[1;31merror[r]" in as_text(HOSTILE, coloured=True)


def test_json_keeps_a_null_witness(capsys):
    report = Report("json")
    report.add(HOSTILE)
    assert report.finish("unused") == 1
    assert json.loads(capsys.readouterr().out)["findings"][0]["witness"] is None


def test_explain_knows_each_listed_rule_and_suggests_one(wirepact):
    rules = wirepact("explain").out.split()
    assert "stale-file" in rules
    assert all(len(wirepact("explain", rule).out) > 60 for rule in rules)
    run = wirepact("explain", "stale-fil")
    assert run.status == 2 and "stale-file" in run.err
