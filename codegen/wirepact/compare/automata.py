"""Turn a pattern into a finite automaton, with greenery."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Any

from wirepact import patterns

# greenery knows no anchors, so the text is framed by marks that `^` and `$` consume.
# The characters that a pattern cannot tell apart share one symbol, which frees the marks.
_START, _END, _FIRST_SYMBOL = "\u0100", "\u0101", 0x102
_MOST_STATES = 1200
_MOST_WORK = 60_000


@dataclass(frozen=True, eq=False)
class Automaton:
    """Decides whether a pattern matches a text that is not empty."""

    bounds: list[int]  # The first code point of each symbol.
    start: int
    moves: Mapping[int, list[int]]
    accepting: frozenset[int]

    def step(self, state: int, character: str) -> int:
        return self.moves[state][bisect_right(self.bounds, ord(character)) - 1]


class _TooLarge(Exception):
    """The automaton would have too many states."""


@lru_cache(maxsize=512)
def automaton(pattern: str) -> Automaton | None:
    """None for a pattern that is not regular, or whose automaton is too large."""
    if (parts := patterns.regular_parts(pattern)) is None:
        return None
    has_inner_anchor = any(each in ("^", "$") for each in parts[1:-1])
    if has_inner_anchor and any(a == ")" and b[0] == "{" for a, b in pairwise(parts)):
        return None  # It may need more marks than it has anchors.
    ranges = [pair for each in parts if isinstance(each, tuple) for pair in each[0]]
    bounds = sorted(
        {0, *(n for low, high in ranges for n in (low, high + 1))} - {0x110000}
    )
    symbols = [chr(_FIRST_SYMBOL + index) for index in range(len(bounds))]

    def spell(part: str | tuple[patterns.Ranges, bool]) -> str:
        if isinstance(part, str):
            return {"^": _START, "$": _END}.get(part, part)
        listed, negated = part
        members = (
            symbol
            for symbol, code in zip(symbols, bounds, strict=True)
            if any(low <= code <= high for low, high in listed) != negated
        )
        return f"[{''.join(members)}]"

    import greenery

    try:
        with _bounded():
            machine = greenery.parse(f".*({''.join(map(spell, parts))}).*").to_fsm()
    except (_TooLarge, RecursionError):
        return None
    sets = {
        s: c for s in (*symbols, _START, _END) for c in machine.alphabet if c.accepts(s)
    }

    def after(state: int, text: str) -> int:
        for symbol in text:
            state = machine.map[state][sets[symbol]]
        return state

    ending = _END * parts.count("$")
    return Automaton(
        bounds,
        after(machine.initial, _START * parts.count("^")),
        {state: [after(state, each) for each in symbols] for state in machine.states},
        frozenset(
            each for each in machine.states if after(each, ending) in machine.finals
        ),
    )


@contextmanager
def _bounded() -> Iterator[None]:
    """greenery has no limit of its own. Each automaton it builds goes through `crawl`."""
    from greenery import fsm

    crawl, work = fsm.crawl, 0

    def counted(
        alphabet: Any, initial: Any, final: Callable[[Any], bool], follow: Any
    ) -> Any:
        states = 0

        def visit(state: Any) -> bool:
            nonlocal states, work
            states, work = states + 1, work + 1
            if states > _MOST_STATES or work > _MOST_WORK:
                raise _TooLarge
            return final(state)

        return crawl(alphabet, initial, visit, follow)

    setattr(fsm, "crawl", counted)  # noqa: B010
    try:
        yield
    finally:
        setattr(fsm, "crawl", crawl)  # noqa: B010
