import itertools
import random

import pytest

from wirepact import model as m
from wirepact.compare.goals import Found, Goal, Unproven
from wirepact.compare.search import Search
from wirepact.compare.strings import string_fits

PATTERNS = [
    r"^a",
    r"b$",
    r"ab",
    r"^[ab]*$",
    r"^(ab)+$",
    r"^a{2,3}$",
    r"(^|0)b(a|$)",
    r"^[^a]+?$",
    r"^\d*$",
    r"$^",
    r"^(^a|b)0?$",
    r".",
    r"[]",
    r"^$",
    r"a||b",
    r"^(?!b)",
]
TEXTS = [
    "".join(each)
    for size in range(5)
    for each in itertools.product("ab0\n", repeat=size)
]


def ask(fits, *avoids):
    return Search().ask(Goal((fits,), avoids))


def matching(pattern):
    return m.String(patterns=(pattern,))


def test_answers_agree_with_trying_every_short_string():
    rng = random.Random(0)

    def some_type():
        chosen = tuple(rng.sample(PATTERNS, rng.randint(0, 2)))
        return m.String(rng.choice([0, 0, 2]), rng.choice([None, None, 1, 3]), chosen)

    kinds = set()
    for _ in range(400):
        held, shunned, taken = some_type(), some_type(), rng.sample(TEXTS[:21], 3)
        outcome = ask(held, shunned, m.Enum(tuple(taken)))
        kinds.add(type(outcome))
        texts = [outcome.value] if isinstance(outcome, Found) else TEXTS
        wanted = [
            t
            for t in texts
            if string_fits(t, held) and not string_fits(t, shunned) and t not in taken
        ]
        if isinstance(outcome, Unproven):
            assert "^(?!b)" in held.patterns + shunned.patterns
        else:
            assert bool(wanted) == isinstance(outcome, Found), (held, shunned, taken)
    assert {Found, type(None)} <= kinds


@pytest.mark.parametrize(
    ("ours", "theirs", "outcome"),
    [
        (matching(r"^\d{2}$"), matching("^[0-9][0-9]$"), None),
        (matching("^[a-z0-9][a-z0-9_.]{0,47}$"), m.String(max_length=48), None),
        (matching("^[a-z0-9]+$"), matching("^[a-z]+$"), Found("0")),
        (matching("^(ab)+$"), m.String(max_length=10_000), Found("ab" * 5001)),
        (m.String(1, None, (r"^\p{L}+$",)), matching(r"^\p{L}+$"), None),
    ],
    ids=range(5),
)
def test_inclusion(ours, theirs, outcome):
    assert ask(ours, theirs) == outcome


def test_a_pattern_with_an_exponential_automaton_is_unproven():
    assert isinstance(ask(matching("a[ab]{30}$"), matching("a[ab]{29}[ab]$")), Unproven)
