"""Clocks and tables. Rivals take turns, and each keeps its best time."""

import subprocess
import sys
import time
import timeit
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parent.parent
SCRIPTS = Path(sys.executable).parent
WIREPACT = SCRIPTS / "wirepact"

Call = tuple[Callable[[Any], object], Any]


def per_call(calls: Sequence[Call], rounds: int = 9) -> list[float]:
    """Seconds of processor time for each call, with the garbage collector on."""
    timers = [
        timeit.Timer(
            "f(x)", "import gc; gc.enable()", time.process_time, {"f": f, "x": x}
        )
        for f, x in calls
    ]
    counts = [max(1, int(0.02 / max(each.timeit(5) / 5, 1e-7))) for each in timers]
    turns = [
        [each.timeit(count) / count for each, count in zip(timers, counts, strict=True)]
        for _ in range(rounds)
    ]
    return [min(column) for column in zip(*turns, strict=True)]


def wall(actions: Sequence[Callable[[], object]], rounds: int = 3) -> list[float]:
    def once(action: Callable[[], object]) -> float:
        start = time.perf_counter()
        action()
        return time.perf_counter() - start

    turns = [[once(action) for action in actions] for _ in range(rounds)]
    return [min(column) for column in zip(*turns, strict=True)]


def run(*words: object, ok: Sequence[int] = (0,), **options: Any) -> str:
    result = subprocess.run(
        [*map(str, words)], capture_output=True, text=True, **options
    )
    if result.returncode not in ok:
        sys.exit(f"{words} failed:\n{result.stdout[-2000:]}{result.stderr[-2000:]}")
    return str(result.stdout)


def command(*words: object, **options: Any) -> Callable[[], object]:
    return partial(run, *words, **options)


def duration(seconds: float) -> str:
    if seconds < 1e-3:
        return f"{seconds * 1e6:.3g} µs"
    return f"{seconds * 1e3:.3g} ms" if seconds < 1 else f"{seconds:.3g} s"


def header(*titles: str) -> None:
    row(*titles)
    row(*["---"] * len(titles))


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def versus(name: str, ours: float, theirs: float) -> None:
    row(name, duration(ours), duration(theirs), f"{theirs / ours:.1f}x")
