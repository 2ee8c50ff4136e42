"""Any name works, names stay put, and schema text stays text."""

import ast
import dataclasses

import black
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support import python_package, write_files
from wirepact.bindings.importing import import_package
from wirepact.emit.python import emit_python, source
from wirepact.schema.load import load_contract

NASTY = "\"\"\"\nraise SystemExit\n''' \\N \\ \r\u2028 \x00 \ud800 ../../x */ {0} \\"


def record(**properties):
    return {"type": "object", "properties": properties}


def names_of(tmp_path, files):
    return set(load_contract(write_files(tmp_path, files)).definitions)


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        (
            ["turnId", "HTTPStatus", "fileURLs", "x-trace"],
            "turn_id http_status file_urls x_trace",
        ),
        (["from", "int", "extra", "mro", "self"], "from_ int_ extra_ mro_ self"),
        (["2fa", "", "@", "_rev"], "field_2fa empty commercial_at rev"),
        (["binId", "bin_id", "bin-id"], "binId bin_id bin_hyphen_minus_id"),
        (["_id", "id"], "low_line_id id"),
    ],
)
def test_field_names(bind, verdict, keys, expected):
    package = bind(record(**dict.fromkeys(keys, True)) | {"required": keys})
    assert [f.name for f in dataclasses.fields(package.Subject)] == [
        *expected.split(),
        "extra",
    ]
    assert verdict(package, {key: index for index, key in enumerate(keys)})


def test_types_may_have_the_names_of_built_ins_and_of_the_generated_code(bind, verdict):
    names = [
        "None",
        "Any",
        "Literal",
        "KeyError",
        "TypeError",
        "Codec",
        "UNSET",
        "str",
        "value",
        "keys",
        "Thing_V2",
        "倉庫",
        "2d",
    ]
    package = bind(
        record(**{name: {"$ref": f"#/$defs/{name}"} for name in names})
        | {
            "$defs": {
                name: record(a={"enum": ["x"]}) | {"required": ["a"]} for name in names
            }
        }
    )
    assert verdict(package, {name: {"a": "x"} for name in names})
    assert not verdict(package, {"KeyError": {}})
    assert {"None_", "KeyError", "Str", "Thing_V2", "Type2d"} < set(package.__all__)


def test_inline_types_are_named_by_place_or_tag_and_stay_put(tmp_path):
    arms = [record(kind={"const": tag}, at=record(x={})) for tag in ("big-box", "dot")]
    shape = record(parts={"type": "array", "items": {"oneOf": arms}})
    definitions = {"Shape": shape}
    before = names_of(tmp_path, {"m.schema.json": {"$defs": definitions}})
    assert before == {"Shape"} | {
        f"ShapePartsItem{tag}{end}" for tag in ("BigBox", "Dot") for end in ("", "At")
    }
    heir = {"allOf": [{"$ref": "#/$defs/Shape"}, record(more={})]}
    after = names_of(
        tmp_path, {"m.schema.json": {"$defs": {"A": heir, "B": shape} | definitions}}
    )
    assert {name for name in after if name[0] != "B"} == before | {"A"}


def test_one_name_in_several_files(tmp_path):
    tag = {"$defs": {"Tag": record(a={})}}
    files = {"v1/tag.schema.json": tag, "v2/tag.schema.json": tag}
    assert names_of(tmp_path, files) == {"V1Tag", "V2Tag"}
    assert names_of(tmp_path, {"main.schema.json": tag}) == {"Tag", "V1Tag", "V2Tag"}
    pinned = {"$defs": {"Tag": record(a={}) | {"x-name": "Label"}}}
    assert names_of(tmp_path, {"main.schema.json": pinned}) == {
        "Label",
        "V1Tag",
        "V2Tag",
    }


def test_files_that_refer_to_each_other_import(bind, verdict):
    package = bind(
        {"anyOf": [{"type": "null"}, {"$ref": "codecs.schema.json"}]},
        codecs={"type": "array", "items": {"$ref": "subject.schema.json"}},
    )
    assert verdict(package, [None, [[]]]) and not verdict(package, [1])


def test_hostile_text_stays_text(tmp_path, verdict):
    inner = {"enum": [NASTY], "description": NASTY, "default": NASTY}
    schema = record(**{NASTY: inner, "p": {"pattern": '^"""\'\n#\\\\$'}}) | {
        "title": NASTY,
        "description": NASTY,
        "x-export": {"description": "TEXT"},
    }
    contract = load_contract(write_files(tmp_path, {"a b.schema.json": schema}))
    files = emit_python(contract)
    assert all(name.removesuffix(".py").isidentifier() for name in files)
    package = import_package(files)
    assert package.TEXT == NASTY
    assert verdict(
        package, {NASTY: NASTY, "p": '"""\'\n#\\'}, next(iter(contract.definitions))
    )


TEXTS = st.text(
    st.sampled_from(" \n\r\t\"'\\aé日\x00\x0c\u2028\ud800#") | st.characters(),
    max_size=120,
)


@settings(max_examples=200)
@given(TEXTS)
def test_literals_and_docstrings_survive_and_are_in_black_style(text):
    block = [
        "class A:",
        *source.docstring(text, "    "),
        "",
        f"    a = {source.literal(text)}",
    ]
    written = source.formatted(block if block[1] else [block[0], block[2]]) + "\n"
    assert ast.literal_eval(ast.parse(written).body[0].body[-1].value) == text
    assert len(ast.parse(written).body[0].body) <= 2
    assert black.format_str(written, mode=black.Mode()) == written


def test_the_items_of_two_arrays_are_not_named_by_their_order(tmp_path):
    arms = [
        {"type": "array", "items": {"type": "object", "required": [key]}}
        for key in "ab"
    ]
    package = python_package(tmp_path, {"rows.schema.json": {"anyOf": arms}})
    assert type(package.codecs.Rows.decode('[{"b": 1}]')[0]).__name__ == "RowsWithBItem"
