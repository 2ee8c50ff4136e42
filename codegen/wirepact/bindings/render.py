"""Run the emitters on one contract."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from wirepact.generator import Start
    from wirepact.model import Contract


def render_contract(
    contract: Contract, generator: Start | None = None
) -> tuple[dict[str, str], dict[str, str]]:
    """The Python files and the TypeScript files, each by its path in its package."""
    from wirepact.emit.operations import python_operations, typescript_operations
    from wirepact.emit.python import emit_python
    from wirepact.emit.typescript import emit_typescript
    from wirepact.generator import in_this_process

    typescript = dict(emit_typescript(contract))
    python = emit_python(contract, generator or in_this_process)
    if text := python_operations(contract):
        python["operations.py"] = text
    if text := typescript_operations(contract):
        typescript["operations.ts"] = text
    return python, typescript
