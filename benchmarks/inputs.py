"""The schemas and declarations that the benchmarks read."""

import json
import os
from functools import cache
from pathlib import Path

from benchmarks.measure import ROOT, WIREPACT, run
from wirepact import model as m
from wirepact.emit.python.quick import takes_all
from wirepact.schema.dump import SchemaWriter
from wirepact.schema.keywords import CURRENT
from wirepact.schema.load import load_contract

OURS = ("askg", "acp", "presentation")
MODULES = ROOT / "node_modules"
PEERS = ROOT / "benchmarks/node_modules/.bin"
SDK_SCHEMA = MODULES / "@agentclientprotocol/sdk/schema/v1/schema.json"
PROTOCOLS = {
    "lsp": MODULES / "vscode-languageserver-types/lib/esm/main.d.ts",
    "dap": MODULES / "@vscode/debugprotocol/lib/debugProtocol.d.ts",
}


def large_schemas() -> list[Path]:
    corpus = os.environ.get("WIREPACT_CORPUS")
    return sorted(Path(corpus).glob("corpus/large/*.json")) if corpus else []


@cache
def adopted(folder: Path, name: str) -> Path:
    """A project that `init` made from a protocol on npm."""
    project = folder / f"adopted-{name}"
    project.mkdir()
    run(WIREPACT, "init", name, "--from-typescript", PROTOCOLS[name], cwd=project)
    return project


class _ForPeers(SchemaWriter):
    def write(self, node: m.Type) -> m.Json:
        # They cannot check conditions, and one in an `allOf` makes them mistype the value.
        if takes_all(node):
            return {}  # Spelt as a recursive union, any JSON would slow them tenfold.
        return super().write(node.base if isinstance(node, m.Refined) else node)


@cache
def single_file(folder: Path, name: str) -> Path:
    """A contract as one schema file, which is the form that every peer reads best."""
    if name == "sdk":
        return SDK_SCHEMA
    root = ROOT if name in OURS else adopted(folder, name)
    writer = _ForPeers(lambda each: {"$ref": f"#/$defs/{each.name}"}, notes=True)
    definitions = {
        key: writer.annotated(writer.write(each.type), each.notes)
        for key, each in load_contract(root / "schema" / name).definitions.items()
    }
    path = folder / f"{name}.schema.json"
    path.write_text(
        json.dumps({"$schema": CURRENT.uri, "$defs": definitions}, indent=2)
    )
    return path
