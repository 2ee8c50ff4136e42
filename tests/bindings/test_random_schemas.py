"""Seeded random schemas and values, judged by the jsonschema library."""

import json
import random

import black
import jsonschema
import pytest

from support import python_package, write_files
from wirepact.emit.python import emit_python
from wirepact.schema.load import load_contract

KEYS = ["a", "b", "kind", "x-1"]
SCALARS = [None, True, False, 0, 1, 1.0, -1, 2, 2.5, 6, "", "a", "b", "ab", "x-1"]
TYPES = ["object", "array", "string", "number", "integer", "boolean", "null"]
PATTERNS = ["^a", "b", "^x-", "[0-9]"]
DEFINITIONS = 25


def random_value(rng, depth=3):
    roll = rng.random()
    if not depth or roll < 0.35:
        return rng.choice(SCALARS)
    if roll < 0.55:
        return [random_value(rng, depth - 1) for _ in range(rng.randint(0, 3))]
    return {
        k: random_value(rng, depth - 1) for k in rng.sample(KEYS, rng.randint(0, 3))
    }


def random_schema(rng, depth, index, guarded=False):
    """`guarded`: below a property or an item, where any reference is no bare cycle."""

    def here():
        return random_schema(rng, depth - 1, index, guarded)

    def inner():
        return random_schema(rng, depth - 1, index, True)

    def some_keys():
        return rng.sample(KEYS, rng.randint(1, 2))

    def tagged():
        properties = {"kind": {"const": rng.choice(SCALARS)}, rng.choice("ab"): inner()}
        return {"type": "object", "properties": properties, "required": ["kind"]}

    leaves = {
        "type": lambda: rng.choice([rng.choice(TYPES), "object", rng.sample(TYPES, 2)]),
        "enum": lambda: [rng.choice(SCALARS), random_value(rng, 1)],
        "const": lambda: rng.choice(SCALARS),
        "minimum": lambda: rng.choice([0, 1, 1.5]),
        "exclusiveMaximum": lambda: rng.choice([1, 2.5]),
        "multipleOf": lambda: rng.choice([2, 0.5]),
        "pattern": lambda: rng.choice(PATTERNS),
        "required": some_keys,
        "uniqueItems": lambda: True,
        "dependentRequired": lambda: {rng.choice(KEYS): some_keys()},
        **dict.fromkeys(
            [
                "minLength",
                "maxItems",
                "minItems",
                "maxProperties",
                "minContains",
                "maxContains",
            ],
            lambda: rng.randint(0, 2),
        ),
    }
    branches = {
        "properties": lambda: {key: inner() for key in some_keys()},
        "patternProperties": lambda: {
            p: inner() for p in rng.sample(PATTERNS, 2)[depth % 2 :]
        },
        "prefixItems": lambda: [inner() for _ in range(rng.randint(1, 2))],
        "dependentSchemas": lambda: {rng.choice(KEYS): here()},
        **dict.fromkeys(["not", "if", "then", "else"], here),
        **dict.fromkeys(
            ["allOf", "anyOf", "oneOf"],
            lambda: [rng.choice([here, tagged])() for _ in range(rng.randint(1, 3))],
        ),
        **dict.fromkeys(
            ["items", "contains", "additionalProperties", "propertyNames"], inner
        ),
        **dict.fromkeys(["unevaluatedProperties", "unevaluatedItems"], inner),
    }
    if rng.random() < 0.12:
        return rng.random() < 0.5
    words = [*leaves, "type", "type", "type"]
    if depth > 0:
        words += [*branches, *branches, "properties", "properties", "anyOf", "oneOf"]
    makers = leaves | branches
    schema = {
        word: makers[word]()
        for word in rng.choices(words, k=rng.randint(1, 2 + depth // 2))
    }
    if "if" in schema:
        schema["then"] = here()
    if rng.random() < 0.12 and (targets := DEFINITIONS if guarded else index):
        schema["$ref"] = f"#/$defs/T{rng.randrange(targets)}"
    return schema


def random_document(rng):
    return {
        "$defs": {
            f"T{i}": random_schema(rng, rng.randint(1, 3), i)
            for i in range(DEFINITIONS)
        }
    }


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


def test_black_leaves_the_output_alone(tmp_path):
    document = random_document(random.Random(100))
    files = emit_python(
        load_contract(write_files(tmp_path, {"a.schema.json": document}))
    )
    for text in files.values():
        assert black.format_str(text, mode=black.Mode()) == text
