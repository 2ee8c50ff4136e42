"""Describe the usual form of a message to msgspec, which then checks it as it parses."""

from collections.abc import Callable
from functools import cache
from typing import Any, Final, Literal, NamedTuple, Union

import msgspec

from ._json import MAX_DEPTH

# The Structs above a free-form value take up less than the other half.
free_depth: Final = MAX_DEPTH // 2


class Record(NamedTuple):
    """Each field is an attribute, a key, a type and, if optional, its value for absence."""

    lift: Callable[[Any], Any]
    fields: tuple[tuple[Any, ...], ...]


def record(lift: Callable[[Any], Any], *fields: tuple[Any, ...]) -> Record:
    return Record(lift, fields)


@cache
def struct(
    describe: Callable[[], Record], key: str | None = None, tag: str | None = None
) -> Any:
    """A Struct whose `_lift` method makes the dataclass. In a union it needs its tag."""
    lift, fields = describe()
    return msgspec.defstruct(
        "Wire",
        [(each[0], *each[2:]) for each in fields if each[1] != key],
        rename={each[0]: each[1] for each in fields},
        # No attribute of a dataclass starts with an underscore.
        namespace={"_lift": lift} | {each[0]: tag for each in fields if each[1] == key},
        tag_field=key,
        tag=tag,
        kw_only=True,
        forbid_unknown_fields=True,
        gc=False,
    )


def tagged(key: str, arms: dict[str, Callable[[], Record]]) -> Any:
    return either(*(struct(describe, key, tag) for tag, describe in arms.items()))


def either(*options: Any) -> Any:
    return Union[options]  # noqa: UP007


def choice(*values: str) -> Any:
    return Literal[values]


def list_of(item: Any) -> Any:
    return list[item]
