"""Hostile input ends in ContractError, and no schema takes exponential time.

The schemas here would need 2**40 steps or more if it did, so finishing is the test.
"""

import gc
import json

import pytest

from support import python_package

TREE = {"type": "object", "properties": {"next": {"$ref": "#"}, "free": {}}}


def nested(depth, leaf):
    for _ in range(depth):
        leaf = {"next": leaf}
    return leaf


@pytest.mark.parametrize(
    "raw",
    [
        b'{"free":"\xff"}',
        b'{"free":"\\ud800\xff"}',
        b'{"free":[1',
        b'{"free":NaN}',
        b'{"free":["\\ud800",NaN]}',
        b'{"free":["\\ud800",1e999]}',
        b'{"free":1e999}',
        b'{"free":' + b"9" * 5000 + b"}",
        b"",
        b"{} {}",
        b"[" * 1_000_000,
        b'["\\ud800",' + b"[" * 1_000_000,
        b'{"free":' + b"[" * 200 + b"]" * 200 + b"}",
        b'{"unknown":' + b"[" * 200 + b"]" * 200 + b"}",
        json.dumps(nested(200, {})).encode(),
    ],
    ids=lambda raw: repr(raw[:24]),
)
def test_bad_text_is_refused(bind, raw):
    package = bind(TREE)
    with pytest.raises(package.ContractError):
        package.codecs.Subject.decode(raw)


def test_the_nesting_limit_is_the_same_in_every_method(bind, verdict):
    package = bind(TREE)
    assert verdict(package, nested(199, {})) and not verdict(package, nested(200, {}))
    value = package.Subject(next=package.codecs.Subject.from_data(nested(199, {})))
    for call in (package.codecs.Subject.encode, package.codecs.Subject.to_data):
        with pytest.raises(package.ContractError, match="200 levels"):
            call(value)


def test_a_value_that_holds_itself_is_refused(bind):
    package = bind(TREE)
    value, data = package.Subject(), {}
    value.next, data["next"] = value, data
    with pytest.raises(package.ContractError):
        package.codecs.Subject.encode(value)
    with pytest.raises(package.ContractError):
        package.codecs.Subject.from_data(data)


def test_the_size_limit(bind):
    package = bind({"type": "string"})
    codec, text = package.codecs.Subject, "é" * (32 << 20)
    for call, argument in [(codec.decode, f'"{text}"'), (codec.encode, text)]:
        with pytest.raises(package.ContractError, match="67108864 bytes"):
            call(argument)


@pytest.mark.parametrize("word", ["anyOf", "oneOf"])
def test_overlapping_recursive_arms(bind, verdict, word):
    def arm(kind):
        return {
            "type": "object",
            "properties": {"next": {"$ref": "#"}, "v": {"type": kind}},
        }

    package = bind({word: [arm("string"), arm("integer")]})
    value = {"v": 1}
    for _ in range(60):
        value = {"next": value, "v": 1}
    assert verdict(package, value)
    assert not verdict(package, nested(60, {"v": None}))


def test_a_ladder_of_choices_on_one_value(bind, verdict):
    def ref(index):
        return {"$ref": f"#/$defs/Step{index}"}

    steps = {
        f"Step{i}": {
            "oneOf": [ref(i + 1), {"not": {"not": ref(i + 1)}, "minimum": 100}]
        }
        for i in range(40)
    }
    package = bind({**ref(0), "$defs": steps | {"Step40": {"type": "integer"}}})
    assert verdict(package, 1) and not verdict(package, "a")


def test_many_unions_under_all_of(bind, verdict):
    def choice(index):
        keys = (f"a{index}", f"b{index}")
        return {
            "anyOf": [
                {"properties": {k: {"type": "integer"}}, "required": [k]} for k in keys
            ]
        }

    package = bind({"type": "object", "allOf": [choice(index) for index in range(40)]})
    value = {f"{'ab'[index % 2]}{index}": 1 for index in range(40)}
    assert verdict(package, value) and not verdict(package, value | {"b39": "x"})


def test_diamonds_of_all_of(bind, verdict):
    def level(index):
        below = {"$ref": f"#/$defs/Level{index + 1}"}
        return {"allOf": [below, below | {"properties": {"l": below, "r": below}}]}

    levels = {f"Level{i}": level(i) for i in range(40)} | {
        "Level40": {"type": "object"}
    }
    package = bind({"$ref": "#/$defs/Level0", "$defs": levels})
    assert verdict(package, {"l": {"r": {}}}) and not verdict(package, {"l": {"r": 1}})


@pytest.mark.parametrize("was_enabled", [True, False])
def test_a_large_message_leaves_the_collector_as_it_was(was_enabled, tmp_path):
    schema = {"type": "array", "items": {"type": "string"}}
    package = python_package(tmp_path, {"words.schema.json": schema})
    codec, words = package.codecs.Words, ["word"] * 50_000
    try:
        (gc.enable if was_enabled else gc.disable)()
        raw = codec.encode(words)
        assert codec.decode(raw) == words
        with pytest.raises(package.ContractError, match=r"\[50000\]"):
            codec.decode(raw[:-1] + b",0]")
        assert gc.isenabled() == was_enabled
    finally:
        gc.enable()


def test_an_integer_with_an_exponent_keeps_its_digits(tmp_path):
    schema = {"type": "integer", "maximum": 1e23}
    codec = python_package(tmp_path, {"wei.schema.json": schema}).codecs.Wei
    assert codec.encode(codec.decode("1e+23")) in (b"1e23", b"1e+23")
    assert codec.encode(codec.decode("1e3")) == b"1000"
