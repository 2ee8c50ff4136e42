"""The codec class."""

import gc
import math
from collections.abc import Callable
from typing import Any, Final, Generic, TypeVar

import msgspec.json

from ._errors import Step, wrong
from ._json import (
    MAX_MESSAGE_BYTES,
    SHALLOW,
    SURELY_SMALL,
    check_depth,
    copy_json,
    parse,
    print_json,
    print_surrogates,
    too_deep,
    too_large,
)

T = TypeVar("T")

# From this size on, the collector would walk the growing result over and over.
_LARGE: Final = 256 * 1024
# How many messages go straight to the reader after one that the shortcut left to it.
_PAUSE: Final = 16


def uncollected(convert: Callable[..., T], *arguments: Any) -> T:
    """A large conversion takes a quarter of the time with the collector paused."""
    gc.disable()
    try:
        return convert(*arguments)
    finally:
        gc.enable()


class Codec(Generic[T]):
    """Turns JSON into one type of the contract and back, checking it both ways."""

    __slots__ = ("_describe", "_pause", "_shortcut", "_write", "name", "read")

    def __init__(
        self,
        name: str,
        read: Callable[[Any], T],
        write: Step,
        wire: Callable[[], Any] | None = None,
    ) -> None:
        self.name = name
        self.read = read
        """`from_data` with no copy, only for what `parse` returned."""
        self._write = write
        self._describe = wire
        self._shortcut: Step = self._first_shortcut
        self._pause: float = 0 if wire else math.inf

    def __repr__(self) -> str:
        return f"<codec for {self.name}>"

    def _first_shortcut(self, raw: bytes | str) -> Any:
        assert self._describe
        self._shortcut = msgspec.json.Decoder(self._describe()).decode
        return self._shortcut(raw)

    def decode(self, raw: bytes | str) -> T:
        """The value that this JSON text holds."""
        size = len(raw)
        if size > _LARGE and gc.isenabled():
            return uncollected(self.decode, raw)
        if self._pause > 0:
            self._pause -= 1
        elif size <= SURELY_SMALL:
            # A slot that is called as a method takes the interpreter's slow path.
            shortcut = self._shortcut
            try:
                value: T = shortcut(raw)._lift()
                return value
            except (ValueError, msgspec.DecodeError, RecursionError):
                # Only the reader refuses. Where it is needed, it usually is again.
                self._pause = _PAUSE
        read = self.read
        try:
            return read(parse(raw))
        except RecursionError:
            raise too_deep() from None

    def encode(self, value: T) -> bytes:
        """The value as compact JSON in UTF-8."""
        write = self._write
        try:
            data = write(value)
            try:
                raw = print_json(data)
            except ValueError:
                raw = print_surrogates(data)
        except RecursionError:
            raise too_deep() from None
        if len(raw) > SHALLOW:
            if len(raw) > MAX_MESSAGE_BYTES:
                raise too_large(len(raw))
            check_depth(data)
        return raw

    def from_data(self, data: object) -> T:
        """The value that this parsed JSON holds. It shares nothing with `data`."""
        try:
            return self.read(copy_json(data))
        except RecursionError:
            raise too_deep() from None

    def to_data(self, value: T) -> Any:
        """The value as dicts, lists and scalars. It shares nothing with `value`."""
        try:
            data = self._write(value)
        except RecursionError:
            raise too_deep() from None
        check_depth(data)
        return data


def _nothing(value: Any) -> None:
    if value is not None:
        raise wrong("null", value)


ANY_JSON: Final[Codec[Any]] = Codec("any JSON", lambda data: data, copy_json)
NO_JSON: Final[Codec[None]] = Codec("no value", _nothing, _nothing)
