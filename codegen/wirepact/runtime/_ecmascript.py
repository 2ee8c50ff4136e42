"""Match the ECMAScript patterns that Python's `re` cannot state."""

from collections.abc import Callable

import regress

from ._json import hide_surrogates


def ecmascript(pattern: str) -> Callable[[str], object]:
    """A search function, whose result is None where the pattern does not match."""
    find = regress.Regex(hide_surrogates(pattern), "u").find

    def search(text: str) -> object:
        return find(text if text.isascii() else hide_surrogates(text))

    return search
