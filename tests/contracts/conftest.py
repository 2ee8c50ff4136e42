import importlib
import json
from dataclasses import dataclass
from typing import Any

import pytest
from referencing import Registry, Resource

from support import ROOT


@dataclass
class NamedType:
    """A `$defs` entry as its author wrote it, beside its generated codec."""

    name: str
    uri: str
    schema: dict
    codec: Any


@dataclass
class Contract:
    name: str
    registry: Registry
    types: list[NamedType]


@pytest.fixture(scope="session", params=["acp", "askg", "presentation"])
def contract(request):
    """Read without the toolchain, so that a fault in its loader cannot hide itself."""
    codecs = importlib.import_module(f"agent_contracts.{request.param}").codecs
    paths = sorted((ROOT / "schema" / request.param).glob("*.schema.json"))
    documents = [json.loads(path.read_bytes()) for path in paths]
    types = [
        NamedType(name, f"{each['$id']}#/$defs/{name}", schema, getattr(codecs, name))
        for each in documents
        for name, schema in each["$defs"].items()
        if name not in schema.get("x-export", {}).values()
    ]
    registry = [Resource.from_contents(each) for each in documents] @ Registry()
    return Contract(request.param, registry.crawl(), types)


@pytest.fixture(scope="session")
def accepts():
    """A codec's verdict. On the way, check that what it accepts comes back whole."""

    def spelling(data):
        # Plain equality would take True for 1. A whole float is the same JSON number.
        def number(text):
            return int(float(text)) if float(text).is_integer() else float(text)

        exact = json.loads(json.dumps(data), parse_float=number)
        return json.dumps(exact, sort_keys=True)

    def attempt(decode, given):
        try:
            return [decode(given)]
        except ValueError as error:
            assert type(error).__name__ == "ContractError"
            return []

    def verdict(codec, data):
        from_text = attempt(codec.decode, json.dumps(data).encode())
        assert attempt(codec.from_data, data) == from_text
        for value in from_text:
            assert spelling(json.loads(codec.encode(value))) == spelling(data)
            assert spelling(codec.to_data(value)) == spelling(data)
        return bool(from_text)

    return verdict
