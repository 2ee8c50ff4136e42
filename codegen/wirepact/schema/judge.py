"""A verdict on a value from a library validator, for checking witnesses."""

from collections.abc import Callable
from functools import partial

from wirepact import model as m
from wirepact.runtime._errors import fits
from wirepact.schema.dump import to_schema


def judge(node: m.Type) -> Callable[[m.Json], bool]:
    """Whether the type accepts a value."""
    return schema_judge(to_schema(node))


def schema_judge(schema: m.Json) -> Callable[[m.Json], bool]:
    """Whether a self-contained schema accepts a value."""
    from wirepact.runtime._library import library_check

    return partial(fits, library_check(schema))
