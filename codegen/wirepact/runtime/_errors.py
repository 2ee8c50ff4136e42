"""The one exception that a codec raises."""

import json
from collections.abc import Callable
from typing import Any

from ._unset import UNSET

Step = Callable[[Any], Any]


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


def fits(check: Step, data: Any) -> bool:
    try:
        check(data)
    except ContractError:
        return False
    return True
