"""Write a contract as a Python package: dataclasses, aliases, constants and codecs."""

from collections import defaultdict
from importlib.resources import files

from wirepact import model as m
from wirepact.emit.python import source
from wirepact.emit.python.annotations import declare
from wirepact.emit.python.converters import compile_converters
from wirepact.emit.python.forms import Forms
from wirepact.emit.python.modules import homes, type_modules
from wirepact.generator import Start, in_this_process
from wirepact.recursion import deep_recursion


def emit_python(
    contract: m.Contract, generator: Start = in_this_process
) -> dict[str, str]:
    """The package's files, by their paths in it."""
    with deep_recursion():
        forms = Forms(contract)
        declared = declare(forms, generator)
        home = homes(contract)
        program = compile_converters(forms)
        converters, runtime = program.module(home)
        modules = type_modules(forms, declared(), home)
    for name in ("_codec", "_errors", "_json", "_unset", *runtime):
        text = (files("wirepact.runtime") / f"{name}.py").read_text(encoding="utf-8")
        modules[f"{name}.py"] = text
    return modules | {
        "__init__.py": _exports(contract, home),
        "codecs.py": _codecs(contract, home, program.wires),
        "_converters.py": converters,
    }


def _exports(contract: m.Contract, home: dict[str, str]) -> str:
    by_module = defaultdict(
        list, _codec=["Codec"], _errors=["ContractError"], _unset=["UNSET", "Unset"]
    )
    for name, module in home.items():
        by_module[module].append(name)
    imports = ["from . import codecs"]
    for module in sorted(by_module):
        imports += source.import_from(f".{module}", by_module[module])
    exported = ["codecs", *(name for names in by_module.values() for name in names)]
    listed = map(source.literal, sorted(exported, key=_export_order))
    head = [['"""The types, constants and `codecs` of one contract."""'], imports]
    return source.module(head, [source.bracketed("__all__ = [", listed, "]")])


def _export_order(name: str) -> tuple[int, str]:
    return source.import_order(name)[0], name


def _codecs(contract: m.Contract, home: dict[str, str], wires: dict[str, str]) -> str:
    summary = [
        '"""A codec for each type: `decode`, `encode`, `from_data` and `to_data`."""'
    ]
    if not contract.definitions:
        return source.module([summary], [])
    imports = ["from . import _converters"]
    for module in sorted({home[name] for name in contract.definitions}):
        imports.append(f"from . import {module} as _of_{module}")
    imports.append("from ._codec import Codec")
    codecs = [
        source.bracketed(
            f"{name}: Codec[_of_{home[name]}.{name}] = Codec(",
            [
                source.literal(name),
                f"_converters.read_{name}",
                f"_converters.write_{name}",
                *([f"_converters.{wires[name]}"] if name in wires else []),
            ],
            ")",
        )
        for name in contract.definitions
    ]
    return source.module(
        [summary, ["from __future__ import annotations"], imports], codecs
    )
