"""Each fault gives its file, line, cause and remedy, and nothing is written."""

import pytest

from support import write_files
from wirepact.errors import WirepactError
from wirepact.schema.load import load_contract


@pytest.mark.parametrize(
    ("second_line", "words"),
    [
        ('"type" "object"', ["not JSON"]),
        ('"type": "object", "type": "array"', ["duplicate"]),
        ('"minimum": NaN', ["finite"]),
        ('"requried": ["a"]', ["Did you mean `required`?"]),
        ('"x-max-byte": 1', ["`x-max-bytes`"]),
        ('"type": "strnig"', ["not a valid schema", "strnig"]),
        ('"required": "a"', ["not a valid schema"]),
        (
            '"$ref": "#/$defs/Usr", "$defs": {"User": {}}',
            ["points at nothing", "#/$defs/User"],
        ),
        ('"$ref": "#nowhere"', ["points at nothing"]),
        ('"$ref": "gone.schema.json"', ["no known file"]),
        ('"$ref": "https://schemas.example/a.json"', ["[references]"]),
        ('"allOf": [{"$ref": "#"}]', ["consumes no input"]),
        ('"$schema": "http://json-schema.org/draft-04/schema#"', ["not supported"]),
        ('"dependencies": {}', ["dependentRequired"]),
        ('"nullable": true', ['"null"']),
        ('"pattern": "("', ["ECMAScript"]),
        ('"pattern": "^[[:alpha:]]$"', ["ECMAScript"]),
        ('"pattern": "a{,3}"', ["{0,3}"]),
        ("// a note", ["$comment"]),
        ('"examples": "3.15"', ["in `examples`"]),
        ('"x-export": {"const": "A"}', ["no `const`"]),
        ('"const": 1, "x-export": {"const": "a b"}', ["cannot name"]),
        ('"const": ' + "[" * 5000 + "]" * 5000, ["limit of 200"]),
    ],
    ids=lambda each: each[:30] if isinstance(each, str) else "",
)
def test_a_bad_schema(wirepact, tmp_path, second_line, words):
    write_files(tmp_path, {"a.schema.json": "{\n" + second_line + "\n}"})
    run = wirepact(
        "generate",
        tmp_path / "a.schema.json",
        "--out",
        tmp_path / "out",
        "--package",
        "a",
    )
    assert run.status == 2
    assert "a.schema.json:2:" in run.err and "Traceback" not in run.err
    assert all(word in run.err for word in words), run.err
    assert not (tmp_path / "out").exists()


def test_an_unknown_keyword_is_a_warning(wirepact, tmp_path):
    write_files(tmp_path, {"a.schema.json": {"x-mine": 1, "tsType": "Date"}})
    run = wirepact(
        "generate",
        tmp_path,
        "--out",
        tmp_path / "out",
        "--package",
        "a",
        "--format",
        "json",
    )
    assert run.status == 0
    assert [(f["rule"], f["line"]) for f in run.findings] == [("ignored-keyword", 3)]


def test_a_uri_maps_to_a_local_file(tmp_path):
    write_files(
        tmp_path,
        {
            "own/a.schema.json": {
                "$ref": "https://schemas.example/v1/b.json#/$defs/Used"
            },
            "vendor/b.json": {"$defs": {"Used": {"type": "string"}, "Unused": {}}},
        },
    )
    references = {"https://schemas.example/v1/": tmp_path / "vendor"}
    assert list(load_contract(tmp_path / "own", None, references).definitions) == [
        "A",
        "Used",
    ]


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("[contracts.a]\nschema = schema", 2, "not TOML"),
        ('[contracts.a]\nshema = "s"', 2, "Did you mean `schema`?"),
        ("# schema\n[contracts.a]\nschema = 3", 3, "`schema` has a wrong value"),
        ('[contracts.a]\n\nschema = "gone"', 3, "does not exist"),
        ('format = 2\n[contracts.a]\nschema = "s"', 1, "`format`"),
        ('\n[contracts."../a"]\nschema = "s"', 2, "cannot name"),
        (
            '[contracts.a]\nschema = "s"\n[[contracts.a.waivers]]\nrule = "r"\nat = "T"',
            3,
            "`reason`",
        ),
    ],
)
def test_a_bad_configuration(wirepact, tmp_path, text, line, words):
    write_files(tmp_path, {"wirepact.toml": text})
    run = wirepact("generate", "--config", tmp_path / "wirepact.toml")
    assert run.status == 2
    assert f"wirepact.toml:{line}:" in run.err and words in run.err, run.err


SEVEN = {"$schema": "http://json-schema.org/draft-07/schema#"}


@pytest.mark.parametrize(
    ("schema", "word"),
    [
        (SEVEN | {"items": {"$ref": "#", "maximum": 3}}, "maximum"),
        (SEVEN | {"items": {}, "additionalItems": False}, "additionalItems"),
        ({"then": False}, "then"),
        ({"type": ["array", "integer"], "minimum": 1, "minLength": 1}, "minLength"),
    ],
)
def test_a_keyword_that_checks_nothing_is_a_warning(tmp_path, schema, word):
    ((_, text),) = load_contract(
        write_files(tmp_path, {"a.schema.json": schema})
    ).warnings
    assert f"`{word}`" in text


def test_sample_data_is_skipped_but_a_misnamed_operations_file_is_not(tmp_path):
    feature = {"type": "Feature", "properties": {"name": "x"}}
    write_files(tmp_path, {"a.schema.json": {}, "sample.json": feature})
    assert list(load_contract(tmp_path).definitions) == ["A"]
    with pytest.raises(WirepactError, match=r"Name it operations\.json"):
        load_contract(write_files(tmp_path, {"operation.json": {"methods": {}}}))


def test_a_schema_in_another_syntax_is_not_skipped(wirepact, tmp_path):
    folder = write_files(tmp_path / "schema", {"a.schema.json": {}})
    generate = ("generate", folder, "--out", tmp_path / "out", "--package", "a")
    assert wirepact(*generate).status == 0
    write_files(folder, {"b.schema.yaml": "type: string"})
    run = wirepact(*generate, "--check")
    assert run.status == 2 and "Convert it to b.schema.json" in run.err
    write_files(folder, {"b.schema.json": {"type": "string"}})
    assert wirepact(*generate).status == 0
