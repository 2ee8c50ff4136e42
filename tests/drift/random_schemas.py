"""Random schemas, from a seeded generator."""

from typescript_output.workspace import record, ref

KEYS = ["a", "b", "kind", "x-y", "__proto__", "0"]
VALUES = [None, True, 0, -1.5, 2**60, "", "a", "b", "é\n", [], [1, "a"], {}, {"a": 1}]
PRIMITIVES = ["string", "number", "boolean"]


def some(random, choices, most=3):
    return random.sample(choices, random.randint(1, most))


def any_schema(random, names, depth=3, may_refer=False):
    """Any construct at all. It refers to `names` only below an item or a member."""

    def same():
        return any_schema(random, names, depth - 1, may_refer)

    def inner():
        return any_schema(random, names, depth - 1, True)

    def with_some(kind, **keywords):
        chosen = random.sample(sorted(keywords), random.randint(0, 2))
        return {"type": kind} | {word: keywords[word]() for word in chosen}

    def small():
        return random.randint(0, 3)

    def an_object():
        keys = some(random, KEYS)
        fields = record(some(random, KEYS, 4), **{key: inner() for key in keys})
        return random.choice([fields, fields, {}]) | with_some(
            "object",
            additionalProperties=inner,
            unevaluatedProperties=lambda: False,
            patternProperties=lambda: {"^[ax]": inner()},
            propertyNames=lambda: {"maxLength": 4},
            dependentRequired=lambda: {"a": ["b"]},
            minProperties=small,
        )

    def an_array():
        return with_some(
            "array",
            prefixItems=lambda: [inner() for _ in range(small() + 1)],
            minItems=small,
            maxItems=small,
            uniqueItems=lambda: True,
            contains=inner,
        ) | random.choice([{}, {"items": inner()}])

    leaves = [
        lambda: random.choice([True, False]),
        lambda: {"type": some(random, [*PRIMITIVES, "null", "array", "object"])},
        lambda: {"enum": some(random, VALUES)},
        lambda: with_some("string", minLength=small, pattern=lambda: "^a+$"),
        lambda: with_some("integer", minimum=small, multipleOf=lambda: 2),
    ] + [lambda: ref(random.choice(names))] * 2 * may_refer
    branches = [
        *[an_object, an_array] * 3,
        *(lambda w=w: {w: [same(), same()]} for w in ("anyOf", "oneOf", "allOf")),
        lambda: an_object() | {"not": same()},
        lambda: an_object() | {"if": same(), "then": same()},
        lambda: an_object() | {"oneOf": [an_object(), an_object()]},
        lambda: an_array() | {"x-max-bytes": 20},
    ]
    return random.choice(leaves + branches * 2 if depth else leaves)()


def changed_pair(random, depth):
    """Two schemas that differ in one place, in a way that TypeScript can state.

    Every part has values, and no arm of a union covers another, so the place matters.
    """
    one, other = ({"type": each} for each in random.sample(PRIMITIVES, 2))
    if not depth:
        tagged = [record(kind={"const": tag}) for tag in "abc"]
        pair = random.choice(
            [
                (one, other),
                (one, {}),
                (one, {"anyOf": [one, other]}),
                (one, {"anyOf": [one, {"type": "null"}]}),
                (one, {"type": "array", "items": one}),
                ({"type": "string"}, {"enum": ["a", "b"]}),
                ({"enum": ["a", 1]}, {"enum": ["a", 1, "1"]}),
                ({"const": True}, {"const": 1}),
                (record(a=one), record(["a"], a=one)),
                (record(a=one), record(a=one, b=other)),
                (record(a=one), record(["b"], a=one, b=other)),
                ({"oneOf": tagged[:2]}, {"oneOf": tagged}),
                (tuple_of(one), tuple_of(one, other)),
            ]
        )
        return random.sample(pair, 2)
    wrap = random.choice(
        [
            lambda part: {"type": "array", "items": part, "maxItems": 5},
            lambda part: {"type": "object", "additionalProperties": part},
            lambda part: tuple_of(one, part),
            lambda part: record(a=part, b=one),
            lambda part: record(["a"], a=part) | {"additionalProperties": False},
            lambda part: {"allOf": [record(a=part), record(b=other)]},
            lambda part: {"anyOf": [one, record(a=part)]},
            lambda part: {"anyOf": [record(a=part), record(b=one)]},
            lambda part: {"oneOf": [record(kind={"const": t}, a=part) for t in "ab"]},
        ]
    )
    return [wrap(each) for each in changed_pair(random, depth - 1)]


def tuple_of(*items):
    count = len(items)
    return {"type": "array", "prefixItems": items, "minItems": count, "items": False}


def any_value(random, depth=2):
    """A value that stands a fair chance with `any_schema`, and that JavaScript keeps."""
    kind = random.choice(["leaf", "array", "object"]) if depth else "leaf"
    if kind == "array":
        return [any_value(random, depth - 1) for _ in range(random.randint(0, 3))]
    if kind == "object":
        return {key: any_value(random, depth - 1) for key in some(random, KEYS, 4)}
    return random.choice([each for each in VALUES if each != 2**60])
