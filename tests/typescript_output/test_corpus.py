import json

from typescript_output.workspace import Workspace


def rounds_in_javascript(value):
    integers = []
    json.loads(json.dumps(value), parse_int=lambda text: integers.append(int(text)))
    return any(abs(each) > 2**53 for each in integers)


def test_binding_cases_and_large_schemas(shared, tmp_path):
    workspace = Workspace(tmp_path)
    for path in (shared / "corpus/large").glob("*.json"):
        workspace.add(path.stem, path)
    expected = []
    for case in json.loads((shared / "corpus/binding-cases.json").read_bytes()):
        workspace.add(case["name"], case["files"])
        expected += [(case["name"], each, True) for each in case["valid"]]
        expected += [
            (case["name"], each, False)
            for each in case["invalid"]
            if not rounds_in_javascript(each)
        ]
    workspace.compile()
    answers = workspace.judge([(n, "Subject", json.dumps(v)) for n, v, _ in expected])
    wrong = [
        each
        for each, answer in zip(expected, answers, strict=True)
        if answer["accepted"] != each[2]
    ]
    assert expected and not wrong
