"""What a team stored in format 1 still opens. The files in format-1/ never change."""

import json
import shutil
from pathlib import Path

import pytest

BUNDLE = "published/orders-1.4.0.schema.json"


@pytest.fixture(autouse=True)
def stored(tmp_path, monkeypatch):
    source = Path(__file__).parent / "format-1"
    monkeypatch.chdir(shutil.copytree(source, tmp_path / "stored"))


def test_the_project(wirepact):
    assert wirepact("generate").status == 0
    assert Path("bindings/python/shop/orders/operations.py").is_file()
    run = wirepact("drift", "--format", "json")
    found = [(each["severity"], each["path"]) for each in run.findings]
    assert (run.status, found) == (0, [("info", "traceId")])


def test_the_bundle_means_what_its_project_does(wirepact):
    run = wirepact("breaking", "--against", BUNDLE, "--exact", "--format", "json")
    assert (run.status, run.findings) == (0, [])


@pytest.mark.parametrize(
    ("change", "status"),
    [({}, 0), ({"id": "x" * 9}, 1), ({"note": "x" * 15}, 1), ({"total": [1]}, 1)],
)
def test_the_bundle_keeps_its_rules(wirepact, change, status):
    Path("order.json").write_text(json.dumps({"id": "a", "total": [1, "EUR"]} | change))
    run = wirepact("validate", BUNDLE, "order.json", "--type", "Order")
    assert run.status == status, run
