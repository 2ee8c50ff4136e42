"""Turn a pattern into a finite automaton, with automata-lib.

The library builds the nondeterministic one. Its deterministic form can be exponentially
larger, so only the states that a search visits are worked out.
"""

import re
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from typing import Any, TypeAlias

from wirepact import patterns

State: TypeAlias = frozenset[int]
_Characters: TypeAlias = tuple[tuple[tuple[int, int], ...], bool]  # And their negation.

# The library knows no anchors and only listed characters, so each anchor and each set
# of characters is given to it as one symbol.
_START, _END, _FIRST_SYMBOL = "\u4e00", "\u4e01", 0x4E02
_MOST_SYMBOLS = 20_000  # Once every count is multiplied out.
_MATCHED: State = frozenset({-1})


class Automaton:
    """Decides whether a pattern matches somewhere in a text that is not empty."""

    def __init__(self, machine: Any, sets: Mapping[str, _Characters]) -> None:
        self._moves, self._final = machine.transitions, machine.final_states
        self._sets = sets
        self._initial = machine.initial_state
        ranges = [pair for listed, _ in sets.values() for pair in listed]
        # The code points at which its verdict on a character may change.
        self.bounds = {code for low, high in ranges for code in (low, high + 1)}
        self.start = self._closure([self._initial], _START)
        self.step = cache(self._step)
        self.accepts = cache(self._accepts)

    def _closure(self, states: Iterable[int], anchor: str = "") -> State:
        found, pending = set(states), list(states)
        for state in pending:
            moves = self._moves.get(state, {})
            new = {*moves.get("", ()), *moves.get(anchor, ())} - found
            found |= new
            pending += new
        return frozenset(found) if found.isdisjoint(self._final) else _MATCHED

    def _step(self, state: State, character: str) -> State:
        if state == _MATCHED:
            return state
        code = ord(character)
        symbols = {
            symbol
            for symbol, (listed, negated) in self._sets.items()
            if any(low <= code <= high for low, high in listed) != negated
        }
        moves = (move for each in state for move in self._moves.get(each, {}).items())
        after = [to for symbol, targets in moves if symbol in symbols for to in targets]
        # A match may also begin at the next character.
        return self._closure([*after, self._initial])

    def _accepts(self, state: State) -> bool:
        return _MATCHED in (state, self._closure(state, _END))


@lru_cache(maxsize=512)
def automaton(pattern: str) -> Automaton | None:
    """None for a pattern that is not regular, or whose counts are too large."""
    parts = patterns.regular_parts(pattern)
    if parts is None or not 0 < _size(parts) <= _MOST_SYMBOLS:
        return None
    symbols: dict[_Characters, str] = {}

    def spell(part: str | tuple[patterns.Ranges, bool]) -> str:
        if isinstance(part, str):
            return {"^": _START, "$": _END}.get(part, part)
        key = (tuple(part[0]), part[1])
        return symbols.setdefault(key, chr(_FIRST_SYMBOL + len(symbols)))

    text = f"({''.join(map(spell, parts))})"
    text = re.sub(r"([*+?}])\?", r"\1", text)  # Laziness changes no verdict.
    text = re.sub(r"\{(\d+)\}", r"{\1,\1}", text)
    text = re.sub(r"(?<=[(|])(?=\|)|(?<=\|)(?=\))", "()", text)

    from automata.fa.nfa import NFA

    machine = NFA.from_regex(text, input_symbols={_START, _END, *symbols.values()})
    return Automaton(machine, {symbol: key for key, symbol in symbols.items()})


def _size(parts: list[str | tuple[patterns.Ranges, bool]]) -> int:
    """About how many symbols the automaton has; 0 for `{0}`, which the library misreads."""
    totals, last = [1], 0
    for part in parts:
        if part == "(":
            totals.append(1)
            continue
        if isinstance(part, str) and part[0] == "{":
            count = max(map(int, re.findall(r"\d+", part)))
            if not count and not part.endswith(",}"):
                return 0
            last *= max(count - 1, 0)
        else:
            last = totals.pop() if part == ")" else 1
        totals[-1] += last
    return totals[0]
