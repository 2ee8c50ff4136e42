import pytest


@pytest.fixture
def drift(wirepact, tmp_path, monkeypatch):
    """Run `wirepact drift` in an empty folder, with its findings as JSON."""
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: wirepact("drift", *arguments, "--format", "json")
