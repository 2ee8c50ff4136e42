"""How time and memory grow when the input is ten times as large."""

import json
import os
import resource
import sys
from pathlib import Path
from typing import Any

from benchmarks.measure import WIREPACT, duration, header, row, run

_MEMORY_CAP = 2 << 30
# A child's peak memory starts at its parent's size, so a small parent starts it.
_LAUNCH = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.call(sys.argv[1:])
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print("", status, time.perf_counter() - start, peak)
"""
_DECODE = """
import sys, time, p
raw = open(sys.argv[1], "rb").read()
start = time.perf_counter()
try:
    p.codecs.Log.encode(p.codecs.Log.decode(raw))
except p.ContractError:
    assert sys.argv[2] == "refused"
else:
    assert sys.argv[2] == "accepted"
print(time.perf_counter() - start)
"""


def _schema(count: int, changed: bool = False) -> Any:
    """`count` types that refer to each other in a ring, and a union of them all."""

    def ref(index: int) -> Any:
        return {"$ref": f"#/$defs/Event{index % count}"}

    def event(index: int) -> Any:
        properties = {
            "kind": {"const": f"event-{index}"},
            "id": {"type": "string" if changed and index == 7 else "integer"},
            "tags": {"type": "array", "items": {"type": "string"}},
            "cause": ref(index + 1),
        }
        return {"type": "object", "properties": properties, "required": ["kind", "id"]}

    log = {"type": "array", "items": {"$ref": "#/$defs/Event"}}
    union = {"oneOf": [ref(index) for index in range(count)]}
    return {
        "$defs": {f"Event{i}": event(i) for i in range(count)}
        | {"Event": union, "Log": log}
    }


def _cost(*words: object, capped: bool = False, **options: Any) -> tuple[float, float]:
    """Seconds (the command's own figure, if it prints only that) and peak megabytes."""

    def cap() -> None:
        resource.setrlimit(resource.RLIMIT_AS, (_MEMORY_CAP, _MEMORY_CAP))
        resource.setrlimit(resource.RLIMIT_CPU, (10, 10))

    *printed, status, seconds, peak = run(
        sys.executable,
        "-c",
        _LAUNCH,
        *words,
        preexec_fn=cap if capped else None,
        **options,
    ).split()
    assert int(status) == int("breaking" in words), (words, printed)
    return float(printed[0] if words[0] == sys.executable else seconds), int(peak) / 1e3


def growth(folder: Path) -> None:
    costs: dict[str, list[tuple[float, float]]] = {}
    for count in (200, 2000):
        here = folder / f"scale{count}"
        here.mkdir()
        old, new, log = (
            here / name for name in ("a.schema.json", "b.schema.json", "log.json")
        )
        old.write_text(json.dumps(_schema(count)))
        new.write_text(json.dumps(_schema(count, changed=True)))
        events = [
            {"kind": f"event-{i % count}", "id": i, "tags": ["a", "b"]}
            for i in range(count * 95)
        ]
        log.write_text(json.dumps(events))
        fresh = os.environ | {"WIREPACT_CACHE": str(here / "cache")}
        generating = _cost(
            WIREPACT, "generate", old, "--out", here, "--package", "p", env=fresh
        )
        run(sys.executable, "-m", "compileall", here / "python")
        for label, cost in {
            "`generate`": generating,
            "`drift`": _cost(WIREPACT, "drift", old, here / "typescript/index.ts"),
            "`breaking`": _cost(WIREPACT, "breaking", old, new),
            "decode and encode 1 MB, 10 MB": _cost(
                sys.executable, "-c", _DECODE, log, "accepted", cwd=here / "python"
            ),
        }.items():
            costs.setdefault(label, []).append(cost)
    header("Work", "200 types and arms", "2,000 types and arms", "Growth in time")
    for label, (small, large) in costs.items():
        cells = (
            f"{duration(seconds)}, {size:.0f} MB" for seconds, size in (small, large)
        )
        row(label, *cells, f"{large[0] / small[0]:.1f}x")
    for label, content in {
        "65 MiB": b" " * (65 << 20),
        "60 million `[`": b"[" * 60_000_000,
    }.items():
        log.write_bytes(content)
        seconds, _ = _cost(
            sys.executable,
            "-c",
            _DECODE,
            log,
            "refused",
            capped=True,
            cwd=folder / "scale200/python",
        )
        row(
            f"refuse {label}, capped at 2 GiB and 10 s",
            duration(seconds),
            "",
            "",
        )
