"""Generated codecs beside datamodel-code-generator's pydantic models and Structs."""

import gc
import importlib
import json
import os
import sys
import tracemalloc
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import msgspec
from pydantic import TypeAdapter

from benchmarks.inputs import OURS, single_file
from benchmarks.measure import (
    ROOT,
    SCRIPTS,
    WIREPACT,
    duration,
    header,
    per_call,
    row,
    run,
    versus,
)
from benchmarks.messages import BAD_MESSAGES, DELTA, MESSAGES

# The peer's fastest set-up: tags as discriminators, and no wrapper around an alias.
_OPTIONS = {
    "pydantic": "--output-model-type pydantic_v2.BaseModel --infer-union-discriminators --use-annotated",
    "structs": "--output-model-type msgspec.Struct --use-msgspec-tagged-unions --keyword-only",
}


@cache
def _module(folder: Path, maker: str, contract: str) -> Any:
    name, schema = f"{maker}_{contract}", single_file(folder, contract)
    if maker == "wirepact":
        schema = ROOT / "schema" / contract if contract in OURS else schema
        run(WIREPACT, "generate", schema, "--out", folder / name, "--package", name)
        sys.path.append(str(folder / name / "python"))
    else:
        (folder / name).mkdir()
        run(
            *(
                SCRIPTS / "datamodel-codegen",
                "--input",
                schema,
                "--output",
                folder / name / f"{name}.py",
            ),
            *("--input-file-type", "jsonschema", "--target-python-version", "3.11"),
            *(
                "--enum-field-as-literal",
                "all",
                "--use-type-alias",
                *_OPTIONS[maker].split(),
            ),
        )
        sys.path.append(str(folder / name))
    warnings.simplefilter("ignore")  # The peer's output draws some from pydantic.
    return importlib.import_module(name)


def _peer_type(folder: Path, maker: str, contract: str, name: str) -> Any:
    members = vars(_module(folder, maker, contract))
    return members.get(name) or members[name.replace("_", "")]


def _refusing(decode: Callable[[bytes], object]) -> Callable[[bytes], object]:
    def refused(raw: bytes) -> None:
        try:
            decode(raw)
        except ValueError:
            return
        raise AssertionError("a bad message was accepted")

    return refused


def speed(folder: Path) -> None:
    header(
        "Message",
        "Bytes",
        "Decode",
        "vs pydantic",
        "Encode",
        "vs pydantic",
        "Structs decode vs pydantic",
    )
    ratios: tuple[list[float], list[float]] = ([], [])
    for contract, name, label, value in MESSAGES + BAD_MESSAGES:
        raw = json.dumps(value, separators=(",", ":")).encode()
        codec = getattr(_module(folder, "wirepact", contract).codecs, name)
        adapter: Any = TypeAdapter(_peer_type(folder, "pydantic", contract, name))
        decoders = [codec.decode, adapter.validate_json]
        # msgspec cannot state every union.
        with suppress(TypeError, NameError):
            decoders.append(
                msgspec.json.Decoder(
                    _peer_type(folder, "structs", contract, name)
                ).decode
            )
        encoding = ["", ""]
        if label.startswith("refused"):
            decoders = [_refusing(each) for each in decoders]
        else:
            # These two options make the peer write back what it read.
            dump = partial(adapter.dump_json, by_alias=True, exclude_unset=True)
            ours, theirs = per_call(
                [(codec.encode, codec.decode(raw)), (dump, adapter.validate_json(raw))]
            )
            ratios[1].append(theirs / ours)
            encoding = [duration(ours), f"{theirs / ours:.1f}x"]
        ours, theirs, *ceiling = per_call([(each, raw) for each in decoders])
        ratios[0].append(theirs / ours)
        structs = f"{theirs / ceiling[0]:.1f}x" if ceiling else "cannot"
        row(
            f"{contract}: {label}",
            len(raw),
            duration(ours),
            f"{theirs / ours:.1f}x",
            *encoding,
            structs,
        )
    decoding, encoded = (f"**{geometric_mean(each):.2f}x**" for each in ratios)
    row("**Geometric mean**", "", "", decoding, "", encoded, "")


def footprint(folder: Path) -> None:
    header("Work", "wirepact", "pydantic", "Ratio")
    for contract in ("sdk", "dap"):
        times = []
        for maker in ("wirepact", "pydantic"):
            name = _module(folder, maker, contract).__name__
            script = f"import time; t = time.perf_counter(); import {name}; print(time.perf_counter() - t)"
            environment = os.environ | {
                "PYTHONPATH": os.pathsep.join(sys.path),
                "PYTHONDONTWRITEBYTECODE": "",
            }
            times.append(
                min(
                    float(run(sys.executable, "-c", script, env=environment))
                    for _ in range(7)
                )
            )
        versus(f"import {contract}", *times)
    events = [
        json.dumps(DELTA | {"seq": n, "delta": f"word {n} "}).encode()
        for n in range(100_000)
    ]
    sizes = []
    for decode in (
        _module(folder, "wirepact", "askg").codecs.ASKGSseEvent.decode,
        TypeAdapter(
            _peer_type(folder, "pydantic", "askg", "ASKGSseEvent")
        ).validate_json,
    ):
        gc.collect()
        tracemalloc.start()
        kept = [decode(each) for each in events]
        sizes.append(tracemalloc.get_traced_memory()[0] / 1e6)
        tracemalloc.stop()
        del kept
    row(
        "100,000 decoded events",
        *(f"{each:.1f} MB" for each in sizes),
        f"{sizes[1] / sizes[0]:.1f}x",
    )
