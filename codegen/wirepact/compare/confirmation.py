"""Have a library validator confirm each witness, independently of the search."""

from collections.abc import Callable, Sequence
from functools import cache

from wirepact import model as m
from wirepact.compare.differences import Pair
from wirepact.compare.directions import Direction, View

# A validator holds all that its type reaches. Past this many, one for all is cheaper.
_MOST_APART = 6


class Confirmation:
    def __init__(self, pairs: Sequence[Pair]) -> None:
        self._pairs = tuple(pairs)
        self._keys = {pair: str(index) for index, pair in enumerate(pairs)}
        self._apart: set[Pair] = set()
        self._of_one = cache(lambda pair, *how: self._validator((pair,), *how))
        self._of_all = cache(lambda *how: self._validator(self._pairs, *how))

    def __call__(self, value: m.Json, pair: Pair, way: Direction) -> bool:
        """Whether the writer sends the value, and the reader refuses it."""
        if len(self._apart) < _MOST_APART:
            self._apart.add(pair)
        is_sent, is_accepted = (
            self._of_one(pair, *how) if pair in self._apart else self._of_all(*how)
            for how in ((way.writer, way.sent), (way.reader, way.accepted))
        )
        keyed = {self._keys[pair]: value}
        return is_sent(keyed) and not is_accepted(keyed)

    def _validator(
        self, pairs: Sequence[Pair], side: int, view: View
    ) -> Callable[[m.Json], bool]:
        from wirepact.schema.judge import judge

        fields = (m.Field(self._keys[e], view(e[side].type), False) for e in pairs)
        return judge(m.Object(tuple(fields)))
