"""Plain JSON data: its text, its limits and its equality."""

import json
import math
import re
from collections.abc import Hashable
from gc import get_referents
from typing import Any, Final

import msgspec.json

from ._errors import ContractError, within, wrong

MAX_MESSAGE_BYTES: Final = 64 * 1024 * 1024
MAX_DEPTH: Final = 200
# Each level takes two brackets, so a message this short cannot be too deep.
SHALLOW: Final = 2 * MAX_DEPTH
# A character takes at most four bytes.
SURELY_SMALL: Final = MAX_MESSAGE_BYTES // 4

_parse: Final = msgspec.json.Decoder().decode
print_json: Final = msgspec.json.Encoder().encode
_SURROGATE: Final = re.compile("[\ud800-\udfff]")
_SURROGATE_ESCAPE: Final = re.compile(rb"\\u[dD][89a-fA-F]")


def too_deep() -> ContractError:
    return ContractError(f"at most {MAX_DEPTH} levels of nesting", "more", ())


def too_large(size: int) -> ContractError:
    return ContractError(f"at most {MAX_MESSAGE_BYTES} bytes", f"{size} bytes", ())


def check_depth(data: Any, room: int = MAX_DEPTH) -> None:
    # The collector lists the members of many containers in one C call, which is
    # several times as fast as a walk in Python.
    level = get_referents(data)
    while level:
        room -= 1
        if not room and any(type(each) in (dict, list) for each in level):
            raise too_deep()
        level = get_referents(*level)


def parse(raw: bytes | str) -> Any:
    """JSON text as plain data, within the limits."""
    size = len(raw)
    if size > SHALLOW:
        if isinstance(raw, str) and SURELY_SMALL < size <= MAX_MESSAGE_BYTES:
            size = len(raw.encode("utf-8", "replace"))
        if size > MAX_MESSAGE_BYTES:
            raise too_large(size)
    try:
        data = _parse(raw)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        data = _parse_surrogates(raw, error)
    if size > SHALLOW:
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
        raise too_deep() from None
    raise ContractError("JSON text in UTF-8", f"other text ({error})", ()) from None


def _finite(text: str) -> float:
    if math.isfinite(number := float(text)):
        return number
    raise ValueError(f"{text[:40]} is not a finite number")


def _escape_surrogates(text: str) -> bytes:
    return text.encode("utf-8", "backslashreplace")


def print_surrogates(data: Any) -> bytes:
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
        raw = print_json(value)
        if (copy := _parse(raw)) == value:
            if len(raw) > SHALLOW:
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
        raise too_deep()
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
        size = len(print_json(data))
    except ValueError:
        size = len(print_surrogates(data))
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
    return length - len(print_json(number))
