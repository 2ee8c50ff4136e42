"""What a user of one generated codec sees."""

import dataclasses
import json
import pickle
import typing

import pytest

TEXT, WHOLE = {"type": "string"}, {"type": "integer"}


def record(required=(), **properties):
    return {"type": "object", "properties": properties, "required": list(required)}


def failure(package, call, *arguments):
    with pytest.raises(package.ContractError) as caught:
        call(*arguments)
    return caught.value


@pytest.fixture
def events(bind):
    return bind(
        {
            "oneOf": [
                record(["type", "delta"], type={"const": "text"}, delta=TEXT),
                record(
                    ["type", "rows"],
                    type={"const": "table"},
                    rows={"type": "array", "items": record(["rowId"], rowId=WHOLE)},
                    note=TEXT,
                    ratio={"type": "number"},
                    sample={},
                ),
            ]
        }
    )


def test_classes_are_slotted_with_snake_case_fields_and_defaulted_tags(events):
    table = events.SubjectTable(rows=[events.SubjectTableRowsItem(row_id=1)])
    assert dataclasses.is_dataclass(table) and not hasattr(table, "__dict__")
    assert (table.type, table.note, table.sample) == ("table", None, events.UNSET)
    assert (
        events.codecs.Subject.encode(table) == b'{"type":"table","rows":[{"rowId":1}]}'
    )
    assert isinstance(table, events.Subject)
    assert typing.get_type_hints(events.SubjectTable)["note"] == str | None


@pytest.mark.parametrize(
    "raw",
    [
        b'{"type":"table","rows":[],"sample":null}',
        b'{"type":"table","rows":[{"rowId":9007199254740993123456789,"new":[{"a":null}]}]}',
        b'{"type":"text","delta":"cut \\ud83d","extra":1}',
        '{"type":"text","delta":"日経 😀"}'.encode(),
    ],
)
def test_nothing_is_lost(events, raw):
    codec = events.codecs.Subject
    assert codec.encode(codec.decode(raw)) == raw
    assert codec.encode(codec.decode(raw.decode())) == raw


def test_text_with_a_bare_surrogate_decodes(events):
    assert (
        events.codecs.Subject.decode('{"type":"text","delta":"\ud83d"}').delta
        == "\ud83d"
    )


def test_an_error_gives_the_path_the_facts_and_the_arm(events):
    raw = '{"type":"table","rows":[{"rowId":1},{"rowId":true}]}'
    error = failure(events, events.codecs.Subject.decode, raw)
    assert isinstance(error, ValueError)
    assert (error.path, error.expected, error.found) == (
        "$.rows[1].rowId",
        "an integer",
        "true",
    )
    assert str(error).endswith("(in SubjectTable > SubjectTableRowsItem)")
    assert str(pickle.loads(pickle.dumps(error))) == str(error)


@pytest.mark.parametrize(
    ("raw", "message"),
    [
        ('{"type":"text"}', "$.delta: expected this required key, found nothing"),
        ('{"type":"tex"}', '$.type: expected "text" or "table", found "tex"'),
        (
            '{"type":[]}',
            '$.type: expected "text" or "table", found an array of length 0',
        ),
        ("[]", "$: expected an object, found an array of length 0"),
    ],
)
def test_error_messages(events, raw, message):
    assert str(failure(events, events.codecs.Subject.decode, raw)).startswith(message)


@pytest.mark.parametrize(
    ("changes", "path"),
    [
        ({"note": 1}, "$.note"),
        ({"ratio": float("nan")}, "$.ratio"),
        ({"ratio": True}, "$.ratio"),
        ({"sample": {"a": [float("inf")]}}, "$.sample.a[0]"),
        ({"sample": {1: 2}}, "$.sample"),
        ({"sample": {"a": b"x"}}, "$.sample.a"),
        ({"rows": [{"rowId": 1}]}, "$.rows[0]"),
        ({"type": "text"}, "$.type"),
        ({"extra": {"note": "smuggled"}}, "$.note"),
        ({"extra": {"other": object()}}, "$.other"),
    ],
)
def test_encode_checks_again(events, changes, path):
    value = dataclasses.replace(events.SubjectTable(rows=[]), **changes)
    for call in (events.codecs.Subject.encode, events.codecs.Subject.to_data):
        assert failure(events, call, value).path == path


def test_a_subclass_encodes_as_its_base(events):
    class Mine(events.SubjectText):
        pass

    assert events.codecs.Subject.to_data(Mine(delta="a")) == {
        "type": "text",
        "delta": "a",
    }


def test_data_and_values_share_nothing(events):
    data = {"type": "table", "rows": [], "sample": [[1]], "other": [2]}
    value = events.codecs.Subject.from_data(data)
    back = events.codecs.Subject.to_data(value)
    value.sample[0].append(9)
    value.extra["other"].append(9)
    assert data == back == {"type": "table", "rows": [], "sample": [[1]], "other": [2]}


def test_an_untagged_union_picks_the_arm_that_knows_the_keys(bind):
    package = bind({"anyOf": [record(a=WHOLE), record(b=WHOLE), {}]})
    assert package.codecs.Subject.decode('{"b":1}') == package.SubjectWithB(b=1)


def test_encode_refuses_a_value_that_fits_two_arms_of_one_of(bind):
    package = bind({"oneOf": [record(["a"], a=WHOLE), record(["b"], b=WHOLE)]})
    value = package.SubjectWithA(a=1, extra={"b": 2})
    assert (
        "exactly one" in failure(package, package.codecs.Subject.encode, value).expected
    )


def test_a_whole_float_becomes_an_int_and_a_closed_tuple_a_tuple(bind):
    package = bind({"type": "array", "prefixItems": [WHOLE, TEXT], "items": False})
    assert repr(package.codecs.Subject.decode('[3.0,"a"]')) == "(3, 'a')"
    assert package.Subject == tuple[()] | tuple[int] | tuple[int, str]


def test_constants_are_exported_and_enforced(bind, verdict):
    package = bind(
        record(
            v={"$ref": "#/$defs/VERSION"},
            code={"maxLength": 2, "x-export": {"maxLength": "MOST"}},
        )
        | {"$defs": {"VERSION": {"const": 3, "x-export": {"const": "VERSION"}}}}
    )
    assert (package.VERSION, package.MOST) == (3, 2)
    values = [{"v": 3, "code": "ab"}, {"v": 4}, {"code": "abc"}]
    assert [verdict(package, each) for each in values] == [True, False, False]


@pytest.mark.parametrize(
    ("value", "size"),
    [
        ("é", 4),
        ("\ud800a", 9),
        ([1.0], 3),
        (1e20, 21),
        (1e21, 5),
        (1e-7, 4),
        (1.5e-6, 9),
        ("\n", 4),
    ],
)
def test_size_is_measured_as_javascript_writes_it(bind, verdict, value, size):
    limits = {"Fits": size, "Over": size - 1}
    package = bind({"$defs": {name: {"x-max-bytes": n} for name, n in limits.items()}})
    assert [verdict(package, value, name) for name in limits] == [True, False]


def test_a_library_check_copes_with_lone_surrogates(bind, verdict):
    package = bind(
        {"anyOf": [record(a={"maxLength": 1})], "unevaluatedProperties": False}
    )
    values = [{"a": "\ud800"}, {"a": "\ud800b"}, {"\ud800": 1}]
    assert [verdict(package, each) for each in values] == [True, False, False]


def test_a_dynamic_reference_gets_the_type_of_its_scope(bind, verdict):
    item = {"$dynamicAnchor": "item"}
    package = bind(
        {"$ref": "page.schema.json", "$defs": {"Row": item | record(["id"], id=WHOLE)}},
        page={
            "type": "array",
            "items": {"$dynamicRef": "#item"},
            "$defs": {"Item": item},
        },
    )
    assert package.codecs.Subject.decode('[{"id":1}]') == [package.Row(id=1)]
    assert not verdict(package, [1]) and verdict(package, [1], "Page")


@pytest.mark.parametrize(
    ("schema", "valid", "invalid"),
    [
        ({"items": [TEXT], "additionalItems": WHOLE}, ["a", 1], ["a", "b"]),
        ({"items": TEXT, "additionalItems": False}, ["a", "b"], [1]),
        ({"dependencies": {"a": ["b"]}}, {"a": 1, "b": 1}, {"a": 1}),
        ({"dependencies": {"a": record(b=TEXT)}}, {"b": 1}, {"a": 1, "b": 1}),
        (
            {"$ref": "#/definitions/A", "maxLength": 1, "definitions": {"A": TEXT}},
            "long",
            1,
        ),
        (
            {"allOf": [{"$ref": "#a"}], "definitions": {"A": {"$id": "#a", **TEXT}}},
            "a",
            1,
        ),
    ],
)
def test_draft_07(bind, verdict, schema, valid, invalid):
    package = bind({"$schema": "http://json-schema.org/draft-07/schema#", **schema})
    assert verdict(package, valid) and not verdict(package, invalid), json.dumps(schema)
