"""Import a contract's generated package without writing it anywhere."""

import importlib
import sys
from collections.abc import Mapping, Sequence
from importlib.abc import InspectLoader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType

from wirepact.bindings.cache import digest, rendered


def import_bindings(
    schema: Path, references: Mapping[str, Path] | None = None
) -> ModuleType:
    """The package that `generate` would write for this schema."""
    return import_package(rendered({None: schema}, references or {})[0].python)


def import_package(files: Mapping[str, str]) -> ModuleType:
    name = f"wirepact_bindings_{digest(repr(files).encode())[:16]}"
    if name not in sys.modules:
        sys.meta_path.insert(0, _Importer(name, files))
    return importlib.import_module(name)


class _Importer(MetaPathFinder, InspectLoader):
    def __init__(self, package: str, files: Mapping[str, str]) -> None:
        self.package = package
        self.sources = {
            f"{package}.{path[:-3]}".removesuffix(".__init__"): text
            for path, text in files.items()
        }

    def find_spec(
        self,
        fullname: str,
        path: Sequence[str] | None,
        target: ModuleType | None = None,
    ) -> ModuleSpec | None:
        if fullname not in self.sources:
            return None
        return ModuleSpec(fullname, self, is_package=fullname == self.package)

    def get_source(self, fullname: str) -> str:
        return self.sources[fullname]
