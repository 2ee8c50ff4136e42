"""Each seed makes one contract of many types, so that one compiler run reads them all."""

from random import Random

import pytest

from drift.random_schemas import any_schema, changed_pair
from support import write_files
from typescript_output.workspace import Workspace, definitions


@pytest.mark.parametrize("seed", range(3))
def test_no_schema_drifts_from_its_own_typescript(drift, tmp_path, seed):
    random = Random(seed)
    schemas = {}
    for family in range(40):
        names = [f"T{family}{letter}" for letter in "ABC"]
        schemas |= {name: any_schema(random, names) for name in names}
    workspace = Workspace(tmp_path)
    workspace.add("random", definitions(**schemas))
    workspace.compile(noEmit=True)
    run = drift("schema/random", "source/random/index.ts")
    assert (run.status, run.findings) == (0, [])


@pytest.mark.parametrize("seed", range(2))
def test_a_change_of_meaning_is_always_found(drift, tmp_path, seed):
    random = Random(seed)
    pairs = {f"T{n:03}x": changed_pair(random, n % 4) for n in range(150)}
    write_files(tmp_path / "old", definitions(**{n: p[0] for n, p in pairs.items()}))
    Workspace(tmp_path).add("new", definitions(**{n: p[1] for n, p in pairs.items()}))
    # Inner parts are left out, so that a mere difference in their names is not enough.
    findings = drift("old", "source/new/index.ts", "--include", "T???x").findings
    assert {each["type"] for each in findings} == set(pairs)
    assert "drift-unproven" not in {each["rule"] for each in findings}
