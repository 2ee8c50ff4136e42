"""Write a contract's TypeScript: declarations, and guards that check at run time."""

from wirepact.emit.typescript.declarations import Declarations
from wirepact.emit.typescript.guards import guard_files
from wirepact.emit.typescript.modules import declaration_files
from wirepact.model import Contract, Definition
from wirepact.recursion import deep_recursion


def emit_typescript(contract: Contract) -> dict[str, str]:
    """The text of each file, by its path under the contract's folder."""
    with deep_recursion():
        return declaration_files(contract) | guard_files(contract)


def declaration_of(definition: Definition) -> str:
    """One type's declaration, with its doc comment and without imports."""
    with deep_recursion():
        return Declarations(lambda base: not base.inline).of_type(definition)
