"""Room for the passes that recurse along a contract's references."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

# A chain of references is as long as the contract has types, and a pass spends a few
# frames on each link. Calls between Python functions take no C stack.
_FRAMES = 200_000


@contextmanager
def deep_recursion() -> Iterator[None]:
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(max(before, _FRAMES))
    try:
        yield
    finally:
        sys.setrecursionlimit(before)
