"""Find a string: walk the automata of all the patterns together, length by length."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice, pairwise
from string import ascii_lowercase, ascii_uppercase, digits, punctuation

from wirepact import model as m
from wirepact import patterns
from wirepact.compare.automata import State, automaton
from wirepact.compare.goals import (
    MAX_WITNESS_LENGTH,
    TOO_LONG,
    Finder,
    Found,
    Outcome,
    Unproven,
    least,
    within,
)

_READABLE = ascii_lowercase + digits + ascii_uppercase + punctuation + " "
# For the patterns that have no automaton, which can only be tried.
_GUESSES = [each * count for count in (1, 2, 3, 8) for each in "a0A-_. é日\n"] + [
    "Aa",
    "aA1",
    "Aa1!Aa1!",
]
_TRIES = 40
_IRREGULAR = Unproven(
    "a pattern is too large or has a look-around, a back-reference or a Unicode property"
)

# Each automaton's state, and the text so far while it may yet become a taken one.
_State = tuple[tuple[State, ...], str | None]


def string_fits(value: str, node: m.String) -> bool:
    return within(len(value), node.min_length, node.max_length) and all(
        patterns.matches(each, value) for each in node.patterns
    )


def find_string(
    finder: Finder,
    held: Sequence[m.String],
    shunned: Sequence[m.String],
    taken: Sequence[str],
) -> Outcome:
    """The shortest string in all of `held`, none of `shunned`, and not `taken`."""
    excluded = set(taken)

    def is_wanted(value: str) -> bool:
        return (
            value not in excluded
            and all(string_fits(value, node) for node in held)
            and not any(string_fits(value, node) for node in shunned)
        )

    if is_wanted(""):
        return Found("")
    doubt = None
    for candidate in islice(
        _Walk(finder, held, shunned, excluded).candidates(), _TRIES
    ):
        if isinstance(candidate, Unproven):
            return candidate
        if is_wanted(candidate):
            return Found(candidate)
        doubt = _IRREGULAR
    guesses = _guesses([each for node in (*held, *shunned) for each in node.patterns])
    return next(map(Found, filter(is_wanted, guesses)), doubt) if doubt else None


def _guesses(written: list[str]) -> Iterator[str]:
    """The usual ones, and the words that the patterns themselves hold."""
    yield from _GUESSES
    for pattern in written:
        for word in re.findall(r"(?:\\\W|[\w /@-])+", pattern):
            word = word.replace("\\", "")
            yield from (word, f"{word}a", f"a{word}", f"a{word}a")


class _Walk:
    """A pattern with no automaton counts in the goal's favour, so "none" is a proof."""

    def __init__(
        self,
        finder: Finder,
        held: Sequence[m.String],
        shunned: Sequence[m.String],
        taken: set[str],
    ) -> None:
        self._finder = finder
        self._held = held
        self._taken = taken
        self._prefixes = {text[:end] for text in taken for end in range(len(text) + 1)}
        self._needed = dict.fromkeys(each for node in held for each in node.patterns)
        # A pattern that must match cannot be the one that fails.
        self._shunned = [
            (node, [each for each in node.patterns if each not in self._needed])
            for node in shunned
        ]
        self._lengths = self._ranges_of_length()
        texts = chain(self._needed, *(own for _, own in self._shunned))
        built = {each: automaton(each) for each in texts} if self._lengths else {}
        self._automata = {text: each for text, each in built.items() if each}
        self._alphabet = self._one_character_of_each_sort()
        start = (
            tuple(each.start for each in self._automata.values()),
            "" if taken else None,
        )
        # The states at each length, each with the state and character that lead to it.
        self._layers: list[dict[_State, tuple[_State, str]]] = [{start: (start, "")}]
        self._first_seen: dict[frozenset[_State], int] = {}
        self._loop_start: int | None = None

    def _ranges_of_length(self) -> list[tuple[int, int | None]]:
        """The possible lengths, cut wherever some type's verdict may change."""
        shortest = max([1, *(node.min_length for node in self._held)])
        longest = least(node.max_length for node in self._held)
        cuts = {shortest}
        for node, _ in self._shunned:
            cuts |= {
                node.min_length,
                0 if node.max_length is None else node.max_length + 1,
            }
        starts = sorted(each for each in cuts if within(each, shortest, longest))
        ends = [each - 1 for each in starts[1:]]
        return [
            (start, end)
            for start, end in zip(starts, [*ends, longest], strict=False)
            if not any(
                within(start, node.min_length, node.max_length) and not own
                for node, own in self._shunned
            )
        ]

    def _one_character_of_each_sort(self) -> list[str]:
        bounds = {0, 0x110000}.union(*(each.bounds for each in self._automata.values()))
        bounds |= {
            ord(text[-1]) + step for text in self._prefixes if text for step in (0, 1)
        }
        found = []
        for low, high in pairwise(sorted(bounds)):
            options = chain(_READABLE, "é日\ue000", chr(low))
            found.append(next(each for each in options if low <= ord(each) < high))
        return sorted(found, key=lambda each: (_READABLE + each).index(each))

    def _position(self, length: int) -> int:
        """Which layer holds the states at a length. The layers repeat in the end."""
        while self._loop_start is None and len(self._layers) <= length:
            layer: dict[_State, tuple[_State, str]] = {}
            for state in self._layers[-1]:
                work = len(self._alphabet) * sum(map(len, state[0]))
                self._finder.spend(1 + work // 16)
                for character in self._alphabet:
                    layer.setdefault(self._step(state, character), (state, character))
            self._layers.append(layer)
            last = len(self._layers) - 1
            if (first := self._first_seen.setdefault(frozenset(layer), last)) != last:
                self._loop_start = first + 1
        if self._loop_start is None or length < len(self._layers):
            return length
        return self._loop_start + (length - self._loop_start) % (
            len(self._layers) - self._loop_start
        )

    def _step(self, state: _State, character: str) -> _State:
        each_state, text = state
        pairs = zip(self._automata.values(), each_state, strict=True)
        longer = None if text is None else text + character
        return (
            tuple(each.step(at, character) for each, at in pairs),
            longer if longer in self._prefixes else None,
        )

    def _may_end(self, state: _State, length: int) -> bool:
        pairs = zip(self._automata.items(), state[0], strict=True)
        matched = {text: each.accepts(at) for (text, each), at in pairs}
        return (
            state[1] not in self._taken
            and all(matched.get(each, True) for each in self._needed)
            and not any(
                within(length, node.min_length, node.max_length)
                and all(matched.get(each, False) for each in own)
                for node, own in self._shunned
            )
        )

    def candidates(self) -> Iterator[str | Unproven]:
        for length, longest in self._lengths:
            tried = set()
            while (
                within(length, 0, longest)
                and (at := self._position(length)) not in tried
            ):
                tried.add(at)
                for state in self._layers[at]:
                    if self._may_end(state, length):
                        yield self._text(state, length)
                length += 1

    def _text(self, state: _State, length: int) -> str | Unproven:
        if length > MAX_WITNESS_LENGTH:
            return TOO_LONG
        characters = []
        for place in range(length, 0, -1):
            state, character = self._layers[self._position(place)][state]
            characters.append(character)
        return "".join(reversed(characters))
