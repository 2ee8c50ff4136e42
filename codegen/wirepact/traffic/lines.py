"""Read a capture line by line, in bounded memory."""

import codecs
import io
import os
from collections.abc import Generator, Iterator
from functools import partial
from typing import BinaryIO, TypeAlias

from wirepact.errors import WirepactError
from wirepact.traffic.log import Log
from wirepact.traffic.progress import Progress

# A line's number, and its bytes with `\n` for whatever ended it.
Lines: TypeAlias = Iterator[tuple[int, bytes]]

_LINES_BETWEEN_UPDATES = 2048
# A line holds a message and a little more: `data: `, a byte-order mark, its end.
_FRAMING_BYTES = 16


def read_lines(
    stream: BinaryIO, limit: int, log: Log, progress: Progress
) -> Generator[tuple[int, bytes], None, None]:
    """Each line, but for those far over `limit` bytes, which are reported and skipped."""
    size = _size_of(stream)
    longest = limit + _FRAMING_BYTES
    # Latin-1 leaves the bytes as they are, for the codec to judge, while the text
    # layer finds all three kinds of line end.
    text = io.TextIOWrapper(stream, encoding="latin-1")
    try:
        for number, line in enumerate(iter(partial(text.readline, longest), ""), 1):
            if not number % _LINES_BETWEEN_UPDATES:
                progress.show(number, min(1, stream.tell() / size) if size else None)
            if len(line) == longest and line[-1] != "\n":
                while (rest := text.readline(1 << 20)) and rest[-1] != "\n":
                    pass
                report_too_long(log, number, limit)
            elif number > 1:
                yield number, line.encode("latin-1")
            else:
                yield number, _without_mark(line.encode("latin-1"), log.file)
    finally:
        text.detach()  # The stream is the caller's to close.


def report_too_long(log: Log, line: int, limit: int) -> None:
    message = f"The message is over the limit of {limit:,} bytes, and was skipped."
    log.add("message-too-long", message, line=line)


def _without_mark(line: bytes, file: str) -> bytes:
    if line.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise WirepactError(
            "The file is UTF-16.", remedy="Save it as UTF-8.", file=file, line=1
        )
    return line.removeprefix(codecs.BOM_UTF8) or b"\n"


def _size_of(stream: BinaryIO) -> int:
    """The length of a file, or 0 for a pipe."""
    if not stream.seekable():
        return 0
    start = stream.tell()
    size = stream.seek(0, os.SEEK_END)
    stream.seek(start)
    return size
