"""Show on a terminal how far a long file has been read."""

import sys
import time

_SECONDS_BETWEEN_UPDATES = 0.1


class Progress:
    """One line on standard error that rewrites itself. Silent off a terminal."""

    def __init__(self) -> None:
        self._on_terminal = sys.stderr.isatty()
        self._due = 0.0
        self._width = 0

    def show(self, lines: int, share: float | None) -> None:
        if self._on_terminal and (now := time.monotonic()) >= self._due:
            self._due = now + _SECONDS_BETWEEN_UPDATES
            text = f"{lines:,} lines" + ("" if share is None else f" ({share:.0%})")
            self._write(text.ljust(self._width))
            self._width = max(self._width, len(text))

    def clear(self) -> None:
        if self._width:
            self._write(" " * self._width + "\r")
            self._width = 0

    def _write(self, text: str) -> None:
        print(f"\r{text}", end="", file=sys.stderr, flush=True)
