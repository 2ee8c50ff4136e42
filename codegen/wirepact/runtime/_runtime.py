"""What the generated codecs share: JSON text, limits, errors and the rarer checks."""

import json
import math
import re
from collections.abc import Callable, Hashable, Iterable
from contextvars import ContextVar
from enum import Enum
from gc import get_referents
from typing import Any, Final, Generic, NoReturn, TypeVar

import msgspec.json

T = TypeVar("T")
Step = Callable[[Any], Any]

MAX_MESSAGE_BYTES: Final = 64 * 1024 * 1024
MAX_DEPTH: Final = 200
# Each level takes two brackets, so a message this short cannot be too deep.
_SHALLOW: Final = 2 * MAX_DEPTH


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

    Its `args` hold the three facts. Text is made only on request, because a union
    raises and drops many of these while it looks for its arm.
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
        return tuple(self.args[2])

    @property
    def path(self) -> str:
        """The location as a JSON path, such as `$.tools[0].name`."""
        return "$" + "".join(
            f".{step}" if str(step).isidentifier() else f"[{json.dumps(step)}]"
            for step in self.location
        )

    def __str__(self) -> str:
        arm = f" (in {self.args[3]})" if len(self.args) > 3 else ""
        return f"{self.path}: expected {self.expected}, found {self.found}{arm}"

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


def refuse(expected: str, value: Any) -> NoReturn:
    raise ContractError(expected, (value,), ())


def within(error: Exception, step: str | int, owner: str = "") -> ContractError:
    """Add one step to the front of an error's location. A KeyError is a missing key."""
    if isinstance(error, ContractError):
        expected, found, location, *inner = error.args
        error.args = (expected, found, (step, *location), *(inner or owner.split()))
        return error
    return ContractError("this required key", "nothing", (step,), *owner.split())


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


def _check_depth(data: Any) -> None:
    # The collector lists the members of many containers in one C call, which is
    # several times as fast as a walk in Python.
    level = [data]
    for _ in range(MAX_DEPTH):
        if not (level := get_referents(*level)):
            return
    if any(type(each) in (dict, list) for each in level):
        raise _too_deep()


def parse(raw: bytes | str) -> Any:
    """JSON text as plain data, within the limits."""
    size = len(raw)
    if size > _SHALLOW:
        if isinstance(raw, str) and MAX_MESSAGE_BYTES // 4 < size <= MAX_MESSAGE_BYTES:
            size = len(raw.encode("utf-8", "replace"))
        if size > MAX_MESSAGE_BYTES:
            raise _too_large(size)
    try:
        data = _parse(raw)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        data = _parse_surrogates(raw, error)
    if size > _SHALLOW:
        _check_depth(data)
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


def copy_json(value: Any, room: int = MAX_DEPTH) -> Any:
    """A copy of plain data, refused if any part of it is not JSON."""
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
                copy[step] = copy_json(member, room - 1)
    except ContractError as error:
        raise within(error, step) from None
    return copy


class Codec(Generic[T]):
    """Turns JSON into one type of the contract and back, checking it both ways."""

    __slots__ = ("_write", "name", "read")

    def __init__(self, name: str, read: Callable[[Any], T], write: Step) -> None:
        self.name = name
        self.read = read
        """`from_data` with no copy, only for what `parse` returned."""
        self._write = write

    def __repr__(self) -> str:
        return f"<codec for {self.name}>"

    def decode(self, raw: bytes | str) -> T:
        """The value that this JSON text holds."""
        # A slot that is called as a method takes the interpreter's slow path.
        read = self.read
        try:
            if len(raw) > _SHALLOW:
                return read(parse(raw))
            try:
                data = _parse(raw)
            except (ValueError, msgspec.DecodeError, RecursionError) as error:
                data = _parse_surrogates(raw, error)
            return read(data)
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
            _check_depth(data)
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
        _check_depth(data)
        return data


def _nothing(value: Any) -> None:
    if value is not None:
        raise wrong("null", value)


ANY_JSON: Final[Codec[Any]] = Codec("any JSON", lambda data: data, copy_json)
NO_JSON: Final[Codec[None]] = Codec("no value", _nothing, _nothing)


# Checks


def as_integer(value: Any) -> int:
    """3.0 is an integer too."""
    if type(value) is float and value.is_integer():
        return int(value)
    raise wrong("an integer", value)


def is_multiple(value: float, step: float) -> bool:
    """By the decimal digits, so that 0.3 is a multiple of 0.1."""
    if type(value) is int and type(step) is int:
        return not value % step
    from fractions import Fraction

    top, bottom = (Fraction(repr(n) if type(n) is float else n) for n in (value, step))
    return not top % bottom


def json_key(value: Any) -> Hashable:
    """A key that is equal just where the values are equal as JSON."""
    if type(value) is dict:
        return frozenset((key, json_key(item)) for key, item in value.items())
    if type(value) is list:
        return ("array", *map(json_key, value))
    return (type(value) is bool, value)


def check_unique(items: list[Any]) -> None:
    first: dict[Hashable, int] = {}
    for index, item in enumerate(items):
        if (earlier := first.setdefault(json_key(item), index)) != index:
            raise ContractError("unique items", f"a repeat of item {earlier}", (index,))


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


def fits(check: Step, data: Any) -> bool:
    try:
        check(data)
    except ContractError:
        return False
    return True


def each_item(step: Step, items: Iterable[Any], start: int = 0) -> list[Any]:
    results: list[Any] = []
    try:
        for item in items:
            results.append(step(item))
    except ContractError as error:
        raise within(error, start + len(results)) from None
    return results


def check_keys(check: Step, data: dict[str, Any]) -> None:
    try:
        for key in data:
            check(key)
    except ContractError as error:
        expected = f"a key that is {error.expected}"
        raise ContractError(expected, (key,), (key,)) from None


def each_member(
    members: Any,
    declared: frozenset[str],
    rules: tuple[tuple[Callable[[str], object] | None, Step], ...],
    otherwise: Step | None = None,
) -> dict[str, Any]:
    """Convert each undeclared member by the first rule that takes its key."""
    results = {}
    try:
        for key, value in members.items():
            if key not in declared:
                for applies, step in rules:
                    if applies is None or applies(key):
                        results[key] = step(value)
                        break
                else:
                    results[key] = otherwise(value) if otherwise else value
    except ContractError as error:
        raise within(error, key) from None
    return results


def checked_extra(extra: Any, declared: frozenset[str]) -> Any:
    """A dict of undeclared members, as a caller filled it in."""
    if not isinstance(extra, dict):
        raise wrong("a dict", extra)
    for key in extra:
        if type(key) is not str:
            raise wrong("text for each key", key)
        if key in declared:
            raise ContractError("this key as a field", "it in `extra`", (key,))
    return extra


def no_key(value: Any) -> NoReturn:
    raise wrong("no such key", value)


# Unions

Arm = tuple[Step, frozenset[str], frozenset[str]]
"""A function, the keys that its arm requires, and those that it declares."""


def _nearest(errors: list[ContractError], value: Any) -> ContractError:
    """The failure of the arm that got furthest."""
    deepest = max(len(error.args[2]) for error in errors)
    nearest = [error for error in errors if len(error.args[2]) == deepest]
    if deepest or len(nearest) == 1:
        return nearest[0]
    options = list(dict.fromkeys(error.expected for error in nearest))
    return wrong(" or ".join(options[:6])[:400], value)


def first_fit(steps: Iterable[Step], value: Any) -> Any:
    errors = []
    for step in steps:
        try:
            return step(value)
        except ContractError as error:
            errors.append(error)
    raise _nearest(errors, value)


def best_fit(arms: tuple[Arm, ...], data: dict[str, Any]) -> Any:
    """Read by the arm that knows the most keys, of those that accept the object."""
    keys = data.keys()
    possible = [arm for arm in arms if keys >= arm[1]]
    if len(possible) == 1:
        return possible[0][0](data)
    ranked = sorted(possible or arms, key=lambda arm: -len(keys & arm[2]))
    return first_fit([arm[0] for arm in ranked], data)


def only_fit(steps: Iterable[Step], data: Any) -> Any:
    results, errors = [], []
    for step in steps:
        try:
            results.append(step(data))
        except ContractError as error:
            errors.append(error)
    if len(results) > 1:
        found = f"{describe(data)}, which fits {len(results)}"
        raise ContractError("a value that fits exactly one alternative", found, ())
    if not results:
        raise _nearest(errors, data)
    return results[0]


def by_base_class(writers: dict[type, Step], value: Any, expected: str) -> Any:
    for base in type(value).__mro__:
        if base in writers:
            return writers[base](value)
    raise wrong(expected, value)


_memo: Final[ContextVar[dict[Any, Any] | None]] = ContextVar("memo", default=None)


def remembered(step: Step) -> Step:
    """Judge each value once, where nested alternatives would take exponential time."""

    def recall(value: Any) -> Any:
        memo = _memo.get()
        if memo is None:
            token = _memo.set({})
            try:
                return step(value)
            finally:
                _memo.reset(token)
        key = (step, id(value))
        if key not in memo:
            # The entry holds the value, so that its id is not used again.
            try:
                memo[key] = (value, step(value), None)
            except ContractError as error:
                memo[key] = (value, None, error.args)
        _, result, failure = memo[key]
        if failure:
            raise ContractError(*failure)
        return result

    return recall
