"""Seeded random schemas and values, judged by the jsonschema library."""

import json
import random

import black
import jsonschema
import pytest

from randomness import (
    DEFINITIONS,
    plain_schema,
    random_document,
    random_value,
    value_near,
)
from support import python_package, write_files
from wirepact.emit.python import emit_python
from wirepact.schema.load import load_contract


@pytest.mark.parametrize("seed", range(8))
def test_codecs_agree_with_jsonschema(seed, tmp_path, verdict):
    rng = random.Random(seed)
    document = random_document(rng)
    package = python_package(tmp_path, {"random.schema.json": document})
    seen = set()
    for name in document["$defs"]:
        oracle = jsonschema.Draft202012Validator(document | {"$ref": f"#/$defs/{name}"})
        for _ in range(60):
            value = random_value(rng)
            seen.add(expected := oracle.is_valid(value))
            assert verdict(package, value, name) == expected, (name, json.dumps(value))
    assert seen == {True, False}


@pytest.mark.parametrize("seed", range(4))
def test_the_shortcut_agrees_with_jsonschema_and_the_reader(seed, tmp_path, verdict):
    rng = random.Random(seed)
    document = {"$defs": {f"T{i}": plain_schema(rng, 3) for i in range(DEFINITIONS)}}
    package = python_package(tmp_path, {"plain.schema.json": document})
    taken = 0
    for name, schema in document["$defs"].items():
        oracle = jsonschema.Draft202012Validator(document | {"$ref": f"#/$defs/{name}"})
        for _ in range(40):
            value = value_near(rng, schema)
            assert verdict(package, value, name) == oracle.is_valid(value), (
                name,
                value,
            )
            taken += getattr(package.codecs, name)._pause == 0
    assert taken > 100


def test_black_leaves_the_output_alone(tmp_path):
    rng = random.Random(100)
    document = random_document(rng)
    document["$defs"] |= {f"Plain{i}": plain_schema(rng, 3) for i in range(10)}
    files = emit_python(
        load_contract(write_files(tmp_path, {"a.schema.json": document}))
    )
    for text in files.values():
        assert black.format_str(text, mode=black.Mode()) == text
