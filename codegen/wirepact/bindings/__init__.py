"""Generate a contract's bindings: render them, keep them, place them, import them."""

from wirepact.bindings.importing import import_bindings
from wirepact.bindings.layout import project_bindings, schema_bindings, stale_findings
from wirepact.bindings.render import render_contract

__all__ = [
    "import_bindings",
    "project_bindings",
    "render_contract",
    "schema_bindings",
    "stale_findings",
]
