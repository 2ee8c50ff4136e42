import pytest

from support import write_files


@pytest.fixture
def breaking(wirepact, tmp_path):
    """Compare two schemas. Each is one document, or a folder's files by name."""

    def run(old, new, *flags):
        paths = []
        for name, schema in (("old", old), ("new", new)):
            is_folder = isinstance(schema, dict) and "a.schema.json" in schema
            if is_folder:
                paths.append(write_files(tmp_path / name, schema))
            else:
                paths.append(
                    write_files(tmp_path, {f"{name}.json": schema}) / f"{name}.json"
                )
        return wirepact("breaking", *paths, "--format", "json", *flags)

    return run
