"""This project's contracts against every set of declarations that it has."""

import pytest

from support import ROOT, write_files
from wirepact.emit.typescript import emit_typescript
from wirepact.schema.load import load_contract

ENTRIES = {
    "presentation": "presentation/presentation.ts",
    "acp": "acp/types/acp/index.ts",
    "askg": "askg/src/plugins/builtin/cloud/askg/protocol.ts",
}


def assert_clean(run):
    assert (run.status, run.err) == (0, ""), run.out
    assert run.findings == []


def test_the_configured_mirrors(drift):
    assert_clean(drift("--config", ROOT / "wirepact.toml"))


@pytest.mark.parametrize("name", ENTRIES)
def test_the_servers_own_declarations(drift, shared, name):
    assert_clean(drift(ROOT / "schema" / name, shared / "declarations" / ENTRIES[name]))


def test_the_published_package(drift):
    types = ROOT / "node_modules/@deepseek-ai/dsh-tools/lib/types/presentation.d.ts"
    assert_clean(drift(ROOT / "schema/presentation", types))


@pytest.mark.parametrize("name", ENTRIES)
def test_the_generated_typescript(drift, name):
    generated = ROOT / "generated/typescript" / name / "index.ts"
    assert_clean(drift(ROOT / "schema" / name, generated))


def test_large_schemas_against_their_own_typescript(drift, shared, tmp_path):
    paths = sorted((shared / "corpus/large").glob("*.json"))
    assert paths
    for path in paths:
        write_files(tmp_path / path.stem, emit_typescript(load_contract(path)))
        assert_clean(drift(path, tmp_path / path.stem / "index.ts"))


@pytest.mark.parametrize("version", ["v1", "v2"])
def test_a_schema_and_declarations_that_are_published_together(drift, version):
    package = ROOT / "node_modules/@agentclientprotocol/sdk"
    run = drift(
        package / f"schema/{version}/schema.json",
        package / f"dist/{version}/schema/types.gen.d.ts",
    )
    # The declarations have no type for the schema's root, the JSON-RPC envelope.
    found = [(each["rule"], each["type"]) for each in run.findings]
    assert found == [("type-only-in-schema", "AgentClientProtocol")]
