"""Run the emitters on one contract."""

from wirepact.model import Contract


def render_contract(contract: Contract) -> tuple[dict[str, str], dict[str, str]]:
    """The Python files and the TypeScript files, each by its path in its package."""
    from wirepact.emit.operations import python_operations, typescript_operations
    from wirepact.emit.python import emit_python
    from wirepact.emit.typescript import emit_typescript

    python, typescript = emit_python(contract), dict(emit_typescript(contract))
    if text := python_operations(contract):
        python["operations.py"] = text
    if text := typescript_operations(contract):
        typescript["operations.ts"] = text
    return python, typescript
