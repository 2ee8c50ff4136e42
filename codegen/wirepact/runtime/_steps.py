"""The steps that generated converters call, where a loop or a rare case needs one."""

import gc
from collections.abc import Callable, Hashable, Iterable, Sequence
from contextvars import ContextVar
from typing import Any, Final

from ._codec import uncollected
from ._errors import ContractError, Step, describe, fits, within, wrong
from ._json import json_key

# A contract may give a type the name of any built-in class, so converters use these.
failure: Final = (ContractError, KeyError)
no_entry: Final = (KeyError, TypeError)
sequence: Final = (list, tuple)
new: Final[Callable[[type], Any]] = object.__new__
_MANY: Final = 5_000
KeyTest = Callable[[str], object]


def keys(*names: str) -> frozenset[str]:
    return frozenset(names)


def unchanged(value: Any) -> Any:
    return value


def literals(*values: Any) -> dict[Hashable, Any]:
    return {json_key(value): value for value in values}


def one_of(value: Any, allowed: dict[Hashable, Any], expected: str) -> Any:
    """The value, or for a number the spelling that its type has: 1 for 1.0."""
    if (key := json_key(value)) not in allowed:
        raise wrong(expected, value)
    return allowed[key] if type(value) is float else value


def key_test(pattern: KeyTest | None, *unless: KeyTest) -> KeyTest:
    def applies(key: str) -> object:
        return (not pattern or pattern(key)) and not any(each(key) for each in unless)

    return applies


def as_integer(value: Any) -> Any:
    """3.0 is an integer too. 1e23 stays a float, since `int` would change its digits."""
    if type(value) is float and value.is_integer():
        return int(value) if abs(value) <= 2**53 else value
    raise wrong("an integer", value)


def is_multiple(value: float, step: float) -> bool:
    """By the decimal digits, so that 0.3 is a multiple of 0.1."""
    if type(value) is int and type(step) is int:
        return not value % step
    from fractions import Fraction

    top, bottom = (Fraction(repr(n) if type(n) is float else n) for n in (value, step))
    return not top % bottom


def check_unique(items: list[Any]) -> None:
    first: dict[Hashable, int] = {}
    for index, item in enumerate(items):
        if (earlier := first.setdefault(json_key(item), index)) != index:
            raise ContractError("unique items", f"a repeat of item {earlier}", (index,))


def each_item(step: Step, items: Sequence[Any], start: int = 0) -> list[Any]:
    if len(items) > _MANY and gc.isenabled():
        return uncollected(each_item, step, items, start)
    results: list[Any] = []
    try:
        for item in items:
            results.append(step(item))
    except ContractError as error:
        raise within(error, start + len(results)) from None
    return results


def by_position(steps: Sequence[Step], rest: Step, items: Sequence[Any]) -> list[Any]:
    pairs = list(zip(steps, items, strict=False))
    head = each_item(lambda pair: pair[0](pair[1]), pairs)
    return head + each_item(rest, items[len(steps) :], len(steps))


def check_contains(check: Step, items: list[Any], least: int, most: int | None) -> None:
    count = sum(fits(check, item) for item in items)
    if count < least or (most is not None and count > most):
        bound = f"at least {least}" if count < least else f"at most {most}"
        raise ContractError(f"{bound} items that meet `contains`", str(count), ())


def each_value(step: Step, members: dict[str, Any]) -> dict[str, Any]:
    results = {}
    try:
        for key, value in members.items():
            results[key] = step(value)
    except ContractError as error:
        raise within(error, key) from None
    return results


def undeclared(data: dict[str, Any], declared: frozenset[str]) -> dict[str, Any]:
    return {key: value for key, value in data.items() if key not in declared}


def check_keys(check: Step, data: dict[str, Any]) -> None:
    try:
        for key in data:
            check(key)
    except ContractError as error:
        expected = f"a key that is {error.expected}"
        raise ContractError(expected, (key,), (key,)) from None


def each_member(
    rules: Iterable[tuple[KeyTest | None, Step]], members: dict[str, Any]
) -> dict[str, Any]:
    """Convert each member by the first rule that takes its key."""
    results = {}
    try:
        for key, value in members.items():
            for applies, step in rules:
                if applies is None or applies(key):
                    results[key] = step(value)
                    break
    except ContractError as error:
        raise within(error, key) from None
    return results


def checked_extra(extra: Any, declared: frozenset[str] = frozenset()) -> Any:
    """A dict of undeclared members, as a caller filled it in."""
    if not isinstance(extra, dict):
        raise wrong("a dict", extra)
    for key in extra:
        if type(key) is not str:
            raise wrong("text for each key", key)
        if key in declared:
            raise ContractError("this key as a field", "it in `extra`", (key,))
    return extra


def nothing(value: Any) -> Any:
    raise wrong("nothing here", value)


# Unions

Arm = tuple[Step, frozenset[str], frozenset[str]]
"""A function, the keys that its arm requires, and those that it declares."""


def _nearest(errors: list[ContractError], value: Any) -> ContractError:
    """The failure of the arm that got furthest."""
    deepest = max(len(error.location) for error in errors)
    nearest = [error for error in errors if len(error.location) == deepest]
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
