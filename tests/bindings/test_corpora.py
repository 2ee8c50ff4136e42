"""The outside test sets, through generated codecs."""

import json
import subprocess
import sys

from support import write_files
from wirepact.bindings.importing import import_package
from wirepact.emit.python import emit_python
from wirepact.errors import WirepactError
from wirepact.schema.load import load_contract


def test_every_self_contained_case_of_the_official_suite(shared, tmp_path, verdict):
    passed, wrong = 0, []
    for path in sorted((shared / "corpus/json-schema-test-suite").glob("*.json")):
        for group in json.loads(path.read_bytes()):
            write_files(tmp_path, {"subject.schema.json": group["schema"]})
            try:
                contract = load_contract(tmp_path)
            except WirepactError as error:
                # Only a schema that needs the suite's remote server may be refused.
                assert "localhost:1234" in json.dumps(group["schema"]), error
                continue
            root = next(d for d in contract.definitions.values() if d.pointer == ())
            package = import_package(emit_python(contract))
            for case in group["tests"]:
                if verdict(package, case["data"], root.name) == case["valid"]:
                    passed += 1
                else:
                    wrong.append((group["description"], case["description"]))
    assert wrong == []
    assert passed >= 1246


def test_binding_cases_and_large_schemas_are_exact_and_well_typed(
    shared, tmp_path, verdict
):
    contracts = [load_contract(p) for p in sorted(shared.glob("corpus/large/*.json"))]
    packages = [emit_python(each) for each in contracts]
    assert all(len(vars(import_package(each).codecs)) > 200 for each in packages)
    for case in json.loads((shared / "corpus/binding-cases.json").read_bytes()):
        folder = write_files(tmp_path / "schemas" / case["name"], case["files"])
        packages.append(emit_python(load_contract(folder)))
        package = import_package(packages[-1])
        verdicts = [verdict(package, each) for each in case["valid"] + case["invalid"]]
        expected = [True] * len(case["valid"]) + [False] * len(case["invalid"])
        assert verdicts == expected, case["name"]
    for index, files in enumerate(packages):
        write_files(tmp_path / "out" / f"package{index}", files)
    result = subprocess.run(
        [sys.executable, "-m", "mypy", "--strict", "."],
        cwd=tmp_path / "out",
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout
