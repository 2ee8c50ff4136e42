import itertools
import json

import pytest

from support import python_package, same_json


@pytest.fixture
def bind(tmp_path):
    """Generate and import the bindings of one schema, whose root is `Subject`."""
    counter = itertools.count()

    def bind(schema, **other_files):
        files = {f"{name}.schema.json": each for name, each in other_files.items()}
        folder = tmp_path / str(next(counter))
        return python_package(folder, {"subject.schema.json": schema, **files})

    return bind


@pytest.fixture(scope="session")
def verdict():
    """Whether a codec accepts a value. What it accepts must come back unchanged."""

    def verdict(package, value, name="Subject"):
        codec = getattr(package.codecs, name)
        codec._pause = 0 if codec._describe else codec._pause  # Try the shortcut too.
        try:
            decoded = codec.decode(json.dumps(value))
        except package.ContractError:
            with pytest.raises(package.ContractError):
                codec.from_data(value)
            return False
        assert same_json(json.loads(codec.encode(decoded)), value)
        assert same_json(codec.to_data(codec.from_data(value)), value)
        assert codec.from_data(value) == decoded
        return True

    return verdict
