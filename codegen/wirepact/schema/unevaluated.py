"""Restate an `unevaluated*` keyword that depends on the value, in the model's own terms.

A codec hands such a keyword to a library validator. A validator cannot find a value or
prove that none exists, so the comparison reads this form instead.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import islice
from typing import TypeAlias

from wirepact import model as m
from wirepact.patterns import matches
from wirepact.schema.conjunctions import CHOICES, Conjunctions
from wirepact.schema.graph import Schema

Lower: TypeAlias = Callable[[Schema], m.Type]
# A schema that may evaluate keys or items, and what a value must fit for it to count.
_Branch: TypeAlias = tuple[Schema, tuple[m.Type, ...]]

_MOST_BRANCHES = 5_000
_MOST_PATTERNED_BRANCHES = 4  # Each doubles the cases.
_ANY = m.Anything()


def restated(schema: Schema, conjunctions: Conjunctions, lower: Lower) -> m.Type | None:
    """What the keywords add to the rest of `schema`. None where that is too intricate."""
    found = _branches(schema, (), conjunctions, lower)
    branches = list(islice(found, _MOST_BRANCHES))
    if next(found, None):
        return None
    rules = []
    for word, takes_all, kind, restate in (
        ("unevaluatedProperties", "additionalProperties", m.Object(), _other_keys),
        ("unevaluatedItems", "items", m.Array(_ANY), _other_items),
    ):
        if word in schema.words:
            if not (rule := restate(branches, lower(schema.words[word]))):
                return None
            excused = [
                _all(guards)
                for each, guards in branches
                if takes_all in each.words
                or (word in each.words and each is not schema)
            ]
            rules.append(m.Conditional(kind, m.Union((rule, *excused)), _ANY))
    return _all(tuple(rules))


def _branches(
    schema: Schema, guards: tuple[m.Type, ...], conjunctions: Conjunctions, lower: Lower
) -> Iterator[_Branch]:
    for member in conjunctions.of(schema).members:
        yield member, guards
        words = member.words
        below = [(arm, lower(arm)) for word in CHOICES for arm in words.get(word, ())]
        if "if" in words:
            test = lower(words["if"])
            cases = {"if": test, "then": test, "else": m.Not(test)}
            below += [(words[w], guard) for w, guard in cases.items() if w in words]
        for key, each in words.get("dependentSchemas", {}).items():
            below.append((each, m.Object((m.Field(key, _ANY, True),))))
        for each, guard in below:
            yield from _branches(each, (*guards, guard), conjunctions, lower)


def _all(types: tuple[m.Type, ...]) -> m.Type:
    return m.Refined(_ANY, types) if len(types) != 1 else types[0]


def _other_keys(branches: list[_Branch], rest: m.Type) -> m.Type | None:
    declaring: dict[str, list[m.Type]] = defaultdict(list)
    patterned = []
    for schema, guards in branches:
        for key in schema.words.get("properties", ()):
            declaring[key].append(_all(guards))
        if keyed := tuple(schema.words.get("patternProperties", ())):
            patterned.append((keyed, _all(guards)))
    if len(patterned) > _MOST_PATTERNED_BRANCHES:
        return None

    def unmatched(settled: int, unless: tuple[str, ...]) -> m.Type:
        if settled < len(patterned):
            keyed, guard = patterned[settled]
            cases = (unmatched(settled + 1, each) for each in (unless + keyed, unless))
            return m.Conditional(guard, *cases)
        fields = tuple(m.Field(key, _ANY, False) for key in declaring)
        return m.Object(fields, (m.Extra(rest, unless=unless),))

    rules = [unmatched(0, ())]
    for key, excuses in declaring.items():
        excuses += [g for keyed, g in patterned if any(matches(p, key) for p in keyed)]
        rules.append(m.Union((m.Object((m.Field(key, rest, False),)), *excuses)))
    return _all(tuple(rules))


def _other_items(branches: list[_Branch], rest: m.Type) -> m.Type | None:
    if any("contains" in schema.words for schema, _ in branches):
        return None
    arms = (
        _all(
            (m.Array(rest, (_ANY,) * len(schema.words.get("prefixItems", ()))), *guards)
        )
        for schema, guards in branches
    )
    return m.Union(tuple(arms))
