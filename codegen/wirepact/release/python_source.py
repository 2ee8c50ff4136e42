"""Read facts out of the generated Python, which a build never imports."""

import ast
import sys
from collections.abc import Mapping


class PythonSource:
    """One contract's package."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._files = files
        self._trees = {path: ast.parse(content) for path, content in files.items()}

    def imported_packages(self) -> set[str]:
        """The top-level packages outside the standard library that it imports."""
        found: set[str] = set()
        for tree in self._trees.values():
            for node in ast.walk(tree):
                if isinstance(node, ast.Import):
                    found.update(alias.name for alias in node.names)
                elif isinstance(node, ast.ImportFrom) and not node.level:
                    found.add(node.module or "")
        return {name.partition(".")[0] for name in found} - sys.stdlib_module_names

    def declarations(self) -> dict[str, str]:
        """The source of each class and type alias, by its name."""
        found: dict[str, str] = {}
        # A contract's own type comes later, so it wins over a helper of its name.
        for path in sorted(self._trees, key=_holds_types):
            lines = self._files[path].decode().split("\n")
            for node in self._trees[path].body:
                match node:
                    case ast.ClassDef(name=name):
                        first = min(
                            [node.lineno, *(d.lineno for d in node.decorator_list)]
                        )
                    case ast.AnnAssign(ast.Name(name), ast.Name("TypeAlias")):
                        first = node.lineno
                    case _:
                        continue
                found[name] = "\n".join(lines[first - 1 : node.end_lineno])
        return found


def _holds_types(path: str) -> bool:
    return path != "operations.py" and not path.startswith("_")
