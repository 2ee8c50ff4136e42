import json

import pytest

from support import write_files


def closed(**properties):
    return {"type": "object", "properties": properties, "required": list(properties)}


TEXT, COUNT = {"type": "string"}, {"type": "integer"}
SHOP = {
    "shop.schema.json": {
        "$defs": {
            "Circle": closed(kind={"const": "circle"}, radius=COUNT),
            "Square": closed(kind={"const": "square"}, side=COUNT),
            "Shape": {
                "oneOf": [{"$ref": "#/$defs/Circle"}, {"$ref": "#/$defs/Square"}]
            },
            "Order": closed(
                shapes={"type": "array", "items": {"$ref": "#/$defs/Shape"}}
            ),
            "Receipt": closed(total=COUNT),
            "Question": closed(text=TEXT),
            "Consent": closed(agreed={"type": "boolean"}),
            "Options": {
                "type": "object",
                "properties": {"verbose": {"type": "boolean"}},
            },
        }
    },
    "operations.json": {
        "roles": {"server": "shop", "client": "buyer"},
        "methods": {
            "order": {"caller": "buyer", "params": "Order", "result": "Receipt"},
            "ping": {"caller": "buyer", "kind": "either", "params": "Options"},
            "confirm": {"caller": "shop", "params": "Question", "result": "Consent"},
            "log": {"caller": "shop"},
            "drawn": {"caller": "shop", "kind": "notification", "params": "Shape"},
        },
        "routes": {
            "place": {
                "method": "POST",
                "path": "/orders/{id}",
                "body": "Order",
                "answers": {"200": {"body": "Receipt"}, "409": {}},
            },
            "watch": {
                "method": "POST",
                "path": "/orders/watch",
                "answers": {"200": {"events": "Shape"}},
            },
        },
    },
}


@pytest.fixture(scope="session")
def shop(tmp_path_factory):
    """A small contract with methods in both directions, routes and a stream."""
    return write_files(tmp_path_factory.mktemp("a shop"), SHOP)


@pytest.fixture
def validate(wirepact, tmp_path):
    """Check bytes, text, or a list of values as JSON Lines."""

    def run(schema, capture, *options):
        if isinstance(capture, list):
            capture = "".join(json.dumps(each) + "\n" for each in capture)
        path = tmp_path / "a capture"
        path.write_bytes(capture.encode() if isinstance(capture, str) else capture)
        result = wirepact("validate", schema, path, "--format", "json", *options)
        if result.status != 2:
            result.summary = json.loads(result.out)["summary"]
            result.errors, result.warnings = (
                [
                    (f["line"], f["rule"])
                    for f in result.findings
                    if f["severity"] == level
                ]
                for level in ("error", "warning")
            )
            assert result.status == bool(result.errors)
        return result

    return run
