"""Hand the keywords that have no static form to a library validator."""

import json
import re
from collections.abc import Callable
from typing import Any

import jsonschema_rs

from ._errors import ContractError, describe
from ._json import check_size, hide_surrogates

_HIDDEN = re.compile("[\U0010f800-\U0010ffff]")


class _MaxBytes:
    def __init__(self, parent: Any, limit: int, path: Any) -> None:
        self.limit = limit

    def validate(self, value: Any) -> None:
        # Give each lone surrogate its true length again.
        text = json.dumps(value, ensure_ascii=False)
        check_size(value, self.limit - 2 * len(_HIDDEN.findall(text)))


def _refuse_to_fetch(uri: str) -> Any:
    raise LookupError(f"{uri} is not fetched")


def _transportable(value: Any) -> Any:
    return json.loads(hide_surrogates(json.dumps(value, ensure_ascii=False)))


def library_check(schema: Any) -> Callable[[Any], None]:
    """A function that raises ContractError for a value that the schema refuses."""
    validator = jsonschema_rs.validator_for(
        _transportable(schema),
        validate_formats=False,
        retriever=_refuse_to_fetch,
        keywords={"x-max-bytes": _MaxBytes},
    )

    def check(value: Any) -> None:
        try:
            if validator.is_valid(value):
                return
        except ValueError:
            pass  # A lone surrogate.
        try:
            validator.validate(_transportable(value))
        except jsonschema_rs.ValidationError as error:
            found = f"{describe(error.instance)} ({error.message[:200]})"
            expected = f"a value that meets `{error.kind.name}`"
            raise ContractError(expected, found, tuple(error.instance_path)) from None

    return check
