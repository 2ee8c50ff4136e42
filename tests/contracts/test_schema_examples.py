from jsonschema import Draft202012Validator


def test_each_example_is_valid_and_round_trips(contract, accepts):
    examples = [
        (named, example)
        for named in contract.types
        for example in named.schema.get("examples", [])
    ]
    assert examples
    for named, example in examples:
        oracle = Draft202012Validator({"$ref": named.uri}, registry=contract.registry)
        oracle.validate(example)
        assert accepts(named.codec, example), named.name


def test_each_type_is_described(contract):
    assert [
        each.name for each in contract.types if "description" not in each.schema
    ] == []
