"""Verdicts on random changes, judged by the jsonschema library."""

import copy
import json
import random

import jsonschema
import pytest

from randomness import (
    DEFINITIONS,
    plain_schema,
    random_document,
    random_schema,
    random_value,
    value_near,
)

SCHEMA_MAPS = ("properties", "patternProperties", "dependentSchemas")
SCHEMA_LISTS = ("allOf", "anyOf", "oneOf", "prefixItems")
SCHEMAS = ("not", "if", "then", "else", "items", "contains", "additionalProperties")


def subschemas(schema):
    if isinstance(schema, dict):
        yield schema
        below = [schema[word] for word in SCHEMAS if word in schema]
        below += [each for word in SCHEMA_LISTS for each in schema.get(word, ())]
        below += [each for w in SCHEMA_MAPS for each in schema.get(w, {}).values()]
        for each in below:
            yield from subschemas(each)


def edited(rng, document):
    """Most definitions gain or lose a keyword somewhere."""
    document = copy.deepcopy(document)
    for schema in document["$defs"].values():
        if (places := list(subschemas(schema))) and rng.random() < 0.7:
            place = rng.choice(places)
            if place and rng.random() < 0.4:
                del place[rng.choice(list(place))]
            elif isinstance(more := random_schema(rng, 1, 0), dict):
                place.update(more)
    return document


def oracle(document, name):
    schema = document | {"$ref": f"#/$defs/{name}"}
    return jsonschema.Draft202012Validator(schema).is_valid


def check(run, old, new, values_of):
    """How many directions were broken, safe and unproven. `values_of` gives old data."""
    (contract,) = json.loads(run.out)["contracts"].values()
    sides = {"new-reader": (old, new), "old-reader": (new, old)}
    for finding in run.findings:
        if finding["rule"] != "unproven":
            writer, reader = (
                oracle(e, finding["type"]) for e in sides[finding["breaks"]]
            )
            assert writer(finding["witness"]) and not reader(
                finding["witness"]
            ), finding
    safe = 0
    for name in old["$defs"]:
        for breaks, (writer, reader) in sides.items():
            if breaks not in contract["broken"].get(name, ()):
                safe += 1
                sent = filter(oracle(writer, name), values_of(writer["$defs"][name]))
                refused = [each for each in sent if not oracle(reader, name)(each)]
                assert not refused, (name, breaks)
    return safe


@pytest.mark.parametrize("seed", range(8))
def test_no_value_refutes_an_exact_verdict(seed, breaking):
    rng = random.Random(seed)
    old = random_document(rng)
    new = edited(rng, old)
    run = breaking(old, new, "--exact")
    values = [random_value(rng) for _ in range(120)]
    values += [each["witness"] for each in run.findings if "witness" in each]
    assert 0 < check(run, old, new, lambda schema: values) < 2 * DEFINITIONS


def declared_part(schema, value):
    """Whether some reading of a plain schema declares every key of the value."""
    if arms := schema.get("anyOf") or schema.get("oneOf"):
        return all(declared_part(each, value) for each in arms if fits(each, value))
    if isinstance(value, dict) and schema.get("type") == "object":
        known = schema.get("properties", {})
        return all(k in known and declared_part(known[k], v) for k, v in value.items())
    if isinstance(value, list) and "items" in schema:
        return all(declared_part(schema["items"], each) for each in value)
    return "$ref" not in schema


def fits(schema, value):
    return "$ref" in json.dumps(schema) or jsonschema.Draft202012Validator(
        schema
    ).is_valid(value)


@pytest.mark.parametrize("seed", range(4))
def test_no_declared_value_refutes_a_default_verdict(seed, breaking):
    rng = random.Random(seed)
    old = {"$defs": {f"T{i}": plain_schema(rng, 3) for i in range(DEFINITIONS)}}
    new = copy.deepcopy(old)
    for schema in list(new["$defs"].values())[1:]:
        place = rng.choice(list(subschemas(schema)))
        if "properties" in place and rng.random() < 0.7:
            place["properties"][rng.choice("abc")] = plain_schema(rng, 1)
        else:
            place.clear()
            place.update(plain_schema(rng, 1))

    def values_of(schema):
        values = (value_near(rng, schema) for _ in range(30))
        return [each for each in values if declared_part(schema, each)]

    assert 0 < check(breaking(old, new), old, new, values_of) < 2 * DEFINITIONS


def test_every_direction_of_the_change_pairs(shared, breaking):
    pairs = json.loads((shared / "corpus/change-pairs.json").read_text())
    assert pairs
    for pair in pairs:
        run = breaking(pair["old"], pair["new"], "--exact")
        wire = [each for each in run.findings if each["breaks"] != "source"]
        found = {each["breaks"] for each in wire}
        verdict = ("new-reader" not in found, "old-reader" not in found)
        assert verdict == (pair["old_in_new"], pair["new_in_old"]), pair["name"]
        for each in wire:
            accepted = [
                (
                    jsonschema.Draft202012Validator(pair[side]).is_valid(
                        each["witness"]
                    )
                    if each["type"] == "New"
                    else oracle({"$defs": pair[side]["$defs"]}, each["type"])(
                        each["witness"]
                    )
                )
                for side in ("old", "new")
            ]
            is_old = each["breaks"] == "new-reader"
            assert accepted == [is_old, not is_old], pair["name"]


def test_the_large_schemas(shared, wirepact):
    paths = sorted((shared / "corpus/large").glob("*.json"))
    run = wirepact("breaking", *paths, "--format", "json")
    old, new = ({"$defs": json.loads(each.read_text())["$defs"]} for each in paths)
    assert not [each for each in run.findings if each["rule"] == "unproven"]
    shown = [e for e in run.findings if "witness" in e and e["type"] in old["$defs"]]
    assert len(shown) > 50
    for each in shown:
        accepted = [oracle(side, each["type"])(each["witness"]) for side in (old, new)]
        assert accepted.index(True) == (each["breaks"] == "old-reader"), each
        assert not all(accepted), each
