"""The codec class, with its JSON text, its limits and its errors."""

import gc
import json
import math
import re
from collections.abc import Callable, Hashable
from enum import Enum
from gc import get_referents
from typing import Any, Final, Generic, TypeVar

import msgspec.json

T = TypeVar("T")
Step = Callable[[Any], Any]

MAX_MESSAGE_BYTES: Final = 64 * 1024 * 1024
MAX_DEPTH: Final = 200
# Each level takes two brackets, so a message this short cannot be too deep.
_SHALLOW: Final = 2 * MAX_DEPTH
# A character takes at most four bytes.
_SURELY_SMALL: Final = MAX_MESSAGE_BYTES // 4
# From this size on, the collector would walk the growing result over and over.
_LARGE: Final = 256 * 1024
# How many messages go straight to the reader after one that the shortcut left to it.
_PAUSE: Final = 16


class Unset(Enum):
    """The type of `UNSET`."""

    UNSET = "UNSET"

    def __repr__(self) -> str:
        return "UNSET"

    def __bool__(self) -> bool:
        return False


UNSET: Final = Unset.UNSET
"""Marks a field as absent, where None would mean null."""


class ContractError(ValueError):
    """A value breaks the contract: where, what was expected, and what was found.

    Its `args` hold the facts, then each step and class on the way out. Text is made
    only on request, because a union raises and drops many of these as it seeks its arm.
    """

    @property
    def expected(self) -> str:
        return str(self.args[0])

    @property
    def found(self) -> str:
        found = self.args[1]
        return found if isinstance(found, str) else describe(found[0])

    @property
    def location(self) -> tuple[str | int, ...]:
        """The keys and indexes that lead to the value."""
        return (*self.args[3::2][::-1], *self.args[2])

    @property
    def path(self) -> str:
        """The location as a JSON path, such as `$.tools[0].name`."""
        return "$" + "".join(
            f".{step}" if str(step).isidentifier() else f"[{json.dumps(step)}]"
            for step in self.location
        )

    def __str__(self) -> str:
        # The classes on the way down, which show the arm that each tag chose.
        classes = " > ".join(dict.fromkeys(filter(None, self.args[4::2][::-1])))
        text = f"{self.path}: expected {self.expected}, found {self.found}"
        return f"{text} (in {classes})" if classes else text

    def __repr__(self) -> str:
        return f"ContractError({str(self)!r})"


def describe(value: Any) -> str:
    if isinstance(value, dict):
        keys = ", ".join(describe(key) for key, _ in zip(value, range(6), strict=False))
        more = ", ..." if len(value) > 6 else ""
        return f"an object with {keys}{more}" if value else "an empty object"
    if isinstance(value, list):
        return f"an array of length {len(value)}"
    if type(value) is str:
        return json.dumps(value[:60]) + ("..." if len(value) > 60 else "")
    if type(value) is int and value.bit_length() > 200:
        return f"an integer of {value.bit_length()} bits"
    if value is None or type(value) in (bool, int, float):
        return json.dumps(value)
    return "UNSET" if value is UNSET else f"a Python {type(value).__name__}"


def wrong(expected: str, value: Any) -> ContractError:
    return ContractError(expected, (value,), ())


def within(error: Exception, step: str | int, owner: str = "") -> Exception:
    """Add one step to the front of an error's location. A KeyError is a missing key."""
    if type(error) is KeyError:
        return ContractError("this required key", "nothing", (), step, owner)
    error.args += (step, owner)
    return error


def wrong_tag(data: dict[str, Any], key: str, expected: str) -> ContractError:
    return ContractError(expected, (data[key],) if key in data else "nothing", (key,))


# JSON text

_parse: Final = msgspec.json.Decoder().decode
_print: Final = msgspec.json.Encoder().encode
_SURROGATE: Final = re.compile("[\ud800-\udfff]")
_SURROGATE_ESCAPE: Final = re.compile(rb"\\u[dD][89a-fA-F]")


def _too_deep() -> ContractError:
    return ContractError(f"at most {MAX_DEPTH} levels of nesting", "more", ())


def _too_large(size: int) -> ContractError:
    return ContractError(f"at most {MAX_MESSAGE_BYTES} bytes", f"{size} bytes", ())


def check_depth(data: Any, room: int = MAX_DEPTH) -> None:
    # The collector lists the members of many containers in one C call, which is
    # several times as fast as a walk in Python.
    level = get_referents(data)
    while level:
        room -= 1
        if not room and any(type(each) in (dict, list) for each in level):
            raise _too_deep()
        level = get_referents(*level)


def parse(raw: bytes | str) -> Any:
    """JSON text as plain data, within the limits."""
    size = len(raw)
    if size > _SHALLOW:
        if isinstance(raw, str) and _SURELY_SMALL < size <= MAX_MESSAGE_BYTES:
            size = len(raw.encode("utf-8", "replace"))
        if size > MAX_MESSAGE_BYTES:
            raise _too_large(size)
    try:
        data = _parse(raw)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        data = _parse_surrogates(raw, error)
    if size > _SHALLOW:
        check_depth(data)
    return data


def _parse_surrogates(raw: bytes | str, error: Exception) -> Any:
    """msgspec refuses lone surrogates, which JavaScript sends; `json` reads them."""
    try:
        text = _escape_surrogates(raw) if isinstance(raw, str) else bytes(raw)
        if _SURROGATE_ESCAPE.search(text):
            return json.loads(
                text.decode(), parse_constant=_finite, parse_float=_finite
            )
    except (ValueError, RecursionError) as second:
        error = second
    if isinstance(error, RecursionError):
        raise _too_deep() from None
    raise ContractError("JSON text in UTF-8", f"other text ({error})", ()) from None


def _finite(text: str) -> float:
    if math.isfinite(number := float(text)):
        return number
    raise ValueError(f"{text[:40]} is not a finite number")


def _escape_surrogates(text: str) -> bytes:
    return text.encode("utf-8", "backslashreplace")


def _print_surrogates(data: Any) -> bytes:
    try:
        text = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    except ValueError as error:
        raise ContractError("a number that JSON can hold", str(error), ()) from None
    return _escape_surrogates(text)


def hide_surrogates(text: str) -> str:
    """Stand private-use characters in for lone surrogates, which Rust cannot hold."""
    return _SURROGATE.sub(lambda found: chr(ord(found[0]) + 0x102000), text)


_PLAIN: Final = frozenset((str, int, bool, type(None)))


def copy_json(value: Any) -> Any:
    """A copy of plain data, refused if any part of it is not JSON."""
    if type(value) in _PLAIN:
        return value
    # What comes back equal from JSON text was JSON. That takes a third of the time
    # of the walk, which is left to find the fault.
    try:
        raw = _print(value)
        if (copy := _parse(raw)) == value:
            if len(raw) > _SHALLOW:
                check_depth(copy)
            return copy
    except (TypeError, ValueError, msgspec.MsgspecError, RecursionError):
        pass
    return _copy_by_walk(value, MAX_DEPTH)


def _copy_by_walk(value: Any, room: int) -> Any:
    kind = type(value)
    if kind in _PLAIN or (kind is float and value - value == 0):
        return value
    if not room and isinstance(value, dict | list):
        raise _too_deep()
    step: Any
    if isinstance(value, dict):
        copy: Any = dict(value)
        for step in copy:
            if type(step) is not str:
                raise wrong("text for each key", step)
        members: Any = copy.items()
    elif isinstance(value, list):
        copy = list(value)
        members = enumerate(copy)
    else:
        raise wrong("a JSON value", value)
    try:
        for step, member in members:
            if type(member) not in _PLAIN:
                copy[step] = _copy_by_walk(member, room - 1)
    except ContractError as error:
        raise within(error, step) from None
    return copy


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
        elif size <= _SURELY_SMALL:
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
            raise _too_deep() from None

    def encode(self, value: T) -> bytes:
        """The value as compact JSON in UTF-8."""
        write = self._write
        try:
            data = write(value)
            try:
                raw = _print(data)
            except ValueError:
                raw = _print_surrogates(data)
        except RecursionError:
            raise _too_deep() from None
        if len(raw) > _SHALLOW:
            if len(raw) > MAX_MESSAGE_BYTES:
                raise _too_large(len(raw))
            check_depth(data)
        return raw

    def from_data(self, data: object) -> T:
        """The value that this parsed JSON holds. It shares nothing with `data`."""
        try:
            return self.read(copy_json(data))
        except RecursionError:
            raise _too_deep() from None

    def to_data(self, value: T) -> Any:
        """The value as dicts, lists and scalars. It shares nothing with `value`."""
        try:
            data = self._write(value)
        except RecursionError:
            raise _too_deep() from None
        check_depth(data)
        return data


def _nothing(value: Any) -> None:
    if value is not None:
        raise wrong("null", value)


ANY_JSON: Final[Codec[Any]] = Codec("any JSON", lambda data: data, copy_json)
NO_JSON: Final[Codec[None]] = Codec("no value", _nothing, _nothing)


def fits(check: Step, data: Any) -> bool:
    try:
        check(data)
    except ContractError:
        return False
    return True


def json_key(value: Any) -> Hashable:
    """A key that is equal just where the values are equal as JSON."""
    if type(value) is dict:
        return frozenset((key, json_key(item)) for key, item in value.items())
    if type(value) is list:
        return ("array", *map(json_key, value))
    return (type(value) is bool, value)


def check_size(data: Any, limit: int) -> None:
    """Measure as `JSON.stringify` writes, so that both languages agree."""
    try:
        size = len(_print(data))
    except ValueError:
        size = len(_print_surrogates(data))
    # No number is more than six times as long there: 1e20 takes 21 digits.
    if size * 6 > limit:
        level = [data]
        while level:
            size += sum(_longer_in_javascript(n) for n in level if type(n) is float)
            level = get_referents(*level)
        if size > limit:
            raise ContractError(f"at most {limit} bytes of JSON", f"{size} bytes", ())


def _longer_in_javascript(number: float) -> int:
    if number.is_integer() and abs(number) < 1e21:
        length = len(str(int(number)))
    elif 1e-6 <= abs(number) < 1e21:
        from decimal import Decimal

        length = len(f"{Decimal(repr(number)):f}")
    else:
        length = len(repr(number).replace("e-0", "e-"))
    return length - len(_print(number))
