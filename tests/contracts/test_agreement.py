"""The codecs and jsonschema give one verdict on generated and damaged values.

jsonschema knows neither ECMAScript patterns nor `x-max-bytes`, so no value here
depends on them: test_constants.py covers both.
"""

import copy
import random

from jsonschema import Draft202012Validator

SAMPLES_PER_TYPE = 12
DAMAGES_PER_SAMPLE = 6
MAX_DEPTH = 6

SCALARS = {
    "null": [None],
    "boolean": [True, False],
    "integer": [1, 2, 40, 2**53 + 1],
    "number": [0, 1, 0.25, 1e300],
    "string": ["", "text", "two\nlines", "日本語 🙂", "\ud83d", '"\\'],
}
JUNK = [None, True, False, -1, 0, 1, 3.0, 1.5, "", "Not A Name", [], [None], {}]


def sample(schema, resolver, rng, depth=0):
    """A value that fits, but for `not`, which is left to chance."""

    def inner(part):
        return sample(part, resolver, rng, depth + 1)

    size = rng.randrange(3) if depth < MAX_DEPTH else 0
    if schema is True:
        return copy.deepcopy(rng.choice(JUNK))
    if "$ref" in schema:
        target = resolver.lookup(schema["$ref"])
        return sample(target.contents, target.resolver, rng, depth)
    if "const" in schema:
        return schema["const"]
    if "enum" in schema:
        return rng.choice(schema["enum"])
    if "pattern" in schema:
        return rng.choice(["a", "0", "pane.open_2"])
    if arms := schema.get("oneOf") or schema.get("anyOf"):
        return inner(rng.choice(arms))
    if "type" not in schema:
        return inner(True)
    kind = schema["type"]
    kind = rng.choice(kind) if isinstance(kind, list) else kind
    if kind == "array":
        return [inner(schema["items"]) for _ in range(size)]
    if kind != "object":
        return rng.choice(SCALARS[kind])
    others = schema.get("additionalProperties", True)
    value = {key: inner(others) for key in ["extra", "turn_id"][:size]}
    for base in schema.get("allOf", []):
        value |= inner(base)
    for key, part in schema.get("properties", {}).items():
        wanted = depth < MAX_DEPTH and rng.random() < 0.5
        if wanted or key in value or key in schema.get("required", []):
            value[key] = inner(part)
    return value


def slots(container):
    """Each (container, key) below this one."""
    keys = container if isinstance(container, dict) else range(len(container))
    for key in keys:
        yield container, key
        if isinstance(container[key], dict | list):
            yield from slots(container[key])


def damage(value, donors, rng):
    """Drop or replace one part, or graft in a member of another value."""
    box = [copy.deepcopy(value)]
    container, key = rng.choice(list(slots(box)))
    donor, donor_key = rng.choice(donors)
    how = rng.choice(["drop", "junk", "junk", "swap", "graft"])
    if how == "drop" and container is not box:
        del container[key]
    elif how == "graft" and isinstance(container, dict):
        container[str(donor_key)] = donor[donor_key]
    else:
        container[key] = donor[donor_key] if how == "swap" else rng.choice(JUNK)
    return box[0]


def cases(named, registry):
    rng = random.Random(named.name)
    reference = {"$ref": named.uri}
    samples = [
        sample(reference, registry.resolver(), rng) for _ in range(SAMPLES_PER_TYPE)
    ]
    donors = list(slots(samples))
    return samples + [
        damage(each, donors, rng) for each in samples * DAMAGES_PER_SAMPLE
    ]


def test_codecs_agree_with_jsonschema(contract, accepts):
    for named in contract.types:
        oracle = Draft202012Validator({"$ref": named.uri}, registry=contract.registry)
        verdicts = set()
        for value in cases(named, contract.registry):
            verdicts.add(verdict := oracle.is_valid(value))
            assert accepts(named.codec, value) == verdict, (named.name, value)
        assert verdicts == {True, named.name == "JsonValue"}, named.name
