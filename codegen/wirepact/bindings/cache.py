"""Keep rendered bindings, so that an unchanged contract needs no emitter.

An entry is found by the content of the schema files and of the toolchain, never by
a time. It holds only what the emitters returned: each run still compares that with
the files on disk.
"""

import hashlib
import json
import os
import sys
import tempfile
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

from wirepact.bindings.render import render_contract
from wirepact.caching import cache_folder
from wirepact.jsonfiles import json_files

_KEPT_ENTRIES = 200
_LIBRARIES = (
    "black-",
    "datamodel_code_generator-",
    "jsonschema",
    "referencing-",
    "regress-",
)


@dataclass(frozen=True)
class Rendered:
    python: dict[str, str]
    typescript: dict[str, str]
    warnings: list[tuple[str, int, str]]  # File, line and text.
    inputs: dict[str, str]  # The digest of each file that was read.


def rendered(
    schemas: Mapping[str | None, Path], references: Mapping[str, Path]
) -> list[Rendered]:
    """The bindings of each schema, given by its contract's name if it has one."""
    results = []
    with ExitStack() as stack:
        generator = None
        for name, given in schemas.items():
            schema = Path(os.path.abspath(given))
            own = _digests(json_files(schema) if schema.is_dir() else [schema])
            key = repr([_toolchain(), name, own, references]).encode()
            entry = cache_folder() / "bindings" / f"{digest(key)}.json"
            if not (result := _recall(entry)):
                from wirepact.generator import in_the_background

                generator = generator or stack.enter_context(in_the_background())
                from wirepact.schema.load import load_contract

                contract = load_contract(schema, name, references)
                inputs = _digests(each.path for each in contract.documents) | own
                warnings = [(at.file, at.line, text) for at, text in contract.warnings]
                result = Rendered(
                    *render_contract(contract, generator), warnings, inputs
                )
                _store(entry, result)
            results.append(result)
    return results


def _recall(entry: Path) -> Rendered | None:
    with suppress(OSError):
        seal, _, text = entry.read_bytes().partition(b"\n")
        if seal == digest(text).encode():
            found = Rendered(**json.loads(text))
            return found if _is_current(found) else None
    return None


def _is_current(result: Rendered) -> bool:
    return result.inputs == _digests(map(Path, result.inputs))


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _digests(paths: Iterable[Path]) -> dict[str, str]:
    return {
        str(path): digest(path.read_bytes()) if path.is_file() else "" for path in paths
    }


@cache
def _toolchain() -> str:
    package = Path(__file__).parent.parent
    sources = sorted(p for p in package.rglob("*.*") if p.suffix in (".py", ".ts"))
    # The names of the installed distributions hold their versions, and are quick to list.
    installed = [
        name
        for folder in filter(os.path.isdir, sys.path)
        for name in sorted(os.listdir(folder))
        if name.startswith(_LIBRARIES) and name.endswith("-info")
    ]
    return digest(json.dumps([_digests(sources), installed]).encode())


def _store(entry: Path, result: Rendered) -> None:
    if not _is_current(result):
        return  # A file changed while it was being read.
    text = json.dumps(asdict(result)).encode()
    # The cache only saves time, so a read-only home is no error.
    with suppress(OSError):
        entry.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=entry.parent, delete=False) as file:
            file.write(digest(text).encode() + b"\n" + text)
        os.replace(file.name, entry)
        by_age = sorted(entry.parent.glob("*.json"), key=os.path.getmtime)
        for old in by_age[:-_KEPT_ENTRIES]:
            old.unlink()
