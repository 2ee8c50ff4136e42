"""Helpers that tests of every area share."""

import json
from pathlib import Path

from wirepact.bindings.importing import import_package
from wirepact.emit.python import emit_python
from wirepact.runtime._json import json_key
from wirepact.schema.load import load_contract

ROOT = Path(__file__).parent.parent


def write_files(folder, files):
    """Write text as it is, and anything else as indented JSON."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str) else json.dumps(content, indent=2)
        path.write_bytes(text.encode())
    return folder


def record(*required, closed=False, **properties):
    schema = {"type": "object", "properties": properties, "required": list(required)}
    return schema | ({"additionalProperties": False} if closed else {})


def same_json(first, second):
    """Equal as JSON: true is not 1, and 1.0 is."""
    return json_key(first) == json_key(second)


def python_package(folder, schemas):
    """The imported bindings of a folder of schema files."""
    return import_package(emit_python(load_contract(write_files(folder, schemas))))
