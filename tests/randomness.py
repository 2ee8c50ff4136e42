"""Seeded random schemas and values."""

import jsonschema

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


def plain_schema(rng, depth):
    """The kind of schema that people write, which the decoding shortcut covers."""

    def record(**tag):
        keys = rng.sample(["a", "b", "x-1"], rng.randint(0, 2))
        properties = {key: plain_schema(rng, depth - 1) for key in keys} | tag
        required = [key for key in properties if key in tag or rng.random() < 0.4]
        return {"type": "object", "properties": properties, "required": required}

    def tagged():
        tags = [
            {"const": "a"},
            {"const": "b"},
            {"enum": ["ab", ""]},
            {"type": "string"},
        ]
        arms = [record(kind=rng.choice(tags)) for _ in range(rng.randint(2, 4))]
        return {rng.choice(["anyOf", "oneOf"]): arms}

    leaves = [
        lambda: {"type": rng.choice(TYPES)},
        lambda: {"enum": ["a", "b"]},
        lambda: {"type": "integer", "minimum": 1},
        dict,
    ]
    branches = [
        record,
        tagged,
        lambda: {"type": "array", "items": plain_schema(rng, depth - 1)},
        lambda: {"anyOf": [plain_schema(rng, depth - 1), {"type": "null"}]},
        lambda: record(kind={"anyOf": [{"$ref": "#/$defs/T0"}, {"type": "null"}]}),
    ]
    return rng.choice(branches if depth > 2 else leaves + branches * (depth > 0))()


def value_near(rng, schema, depth=5):
    """A value that fits the schema, apart from the odd random part."""
    if not depth or rng.random() < 0.08 or schema.keys() <= {"$ref"}:
        return random_value(rng, 1)
    if arms := schema.get("anyOf") or schema.get("oneOf"):
        return value_near(rng, rng.choice(arms), depth)
    if "properties" in schema:
        return {
            key: value_near(rng, each, depth - 1)
            for key, each in schema["properties"].items()
            if rng.random() < (0.95 if key in schema["required"] else 0.6)
        }
    if "items" in schema:
        return [
            value_near(rng, schema["items"], depth - 1)
            for _ in range(rng.randint(0, 2))
        ]
    fitting = filter(
        jsonschema.Draft202012Validator(schema).is_valid, [*SCALARS, 2**70, [], {}]
    )
    return rng.choice(list(fitting))
