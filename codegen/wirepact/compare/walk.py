"""Settle each place where paired types are spelled differently."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache

from wirepact import model as m
from wirepact.compare.confirmation import Confirmation
from wirepact.compare.differences import Difference, Gap, Mode, Pair, Place
from wirepact.compare.directions import Direction, View, directions, unchanged
from wirepact.compare.goals import Goal, Outcome, Unproven
from wirepact.compare.search import Search
from wirepact.compare.spots import Spot, Suspect
from wirepact.compare.suspects import Walk
from wirepact.compare.texts import told_apart
from wirepact.recursion import deep_recursion
from wirepact.shapes import static

_Gaps = list[Gap | None]


def pair_by_name(
    left: m.Contract, right: m.Contract, names: Mapping[str, str] | None = None
) -> list[Pair]:
    """The named types of both sides. `names` maps a left name to a right one."""
    pairs = []
    for name, ours in left.definitions.items():
        theirs = right.definitions.get((names or {}).get(name, name))
        if theirs and not ours.inline and not theirs.inline:
            pairs.append((ours, theirs))
    return pairs


def compare(
    pairs: Sequence[Pair], mode: Mode, *, loosen: View | None = None
) -> list[Difference]:
    """Each cause of a difference between the pairs, in their order."""
    with deep_recursion():
        return _Comparison(list(dict.fromkeys(pairs)), mode, loosen or unchanged).run()


class _Comparison:
    def __init__(self, pairs: list[Pair], mode: Mode, loosen: View) -> None:
        self._pairs = pairs
        self._search = Search()
        self._lists_users = mode != "mirror"
        self._ways = directions(self._search, mode, loosen)
        self._walk = Walk(pairs, self._search, self._ways, loosen)
        self._found: dict[Pair, list[tuple[Suspect, _Gaps]]] = defaultdict(list)
        self._users: dict[Pair, list[Pair]] = defaultdict(list)
        # For each direction, the pairs that hold a cause or use a pair that does.
        self._explained: tuple[set[Pair], set[Pair]] = (set(), set())
        self._whole = cache(self._outcome)
        self._confirm = Confirmation(pairs)

    def run(self) -> list[Difference]:
        # A base goes first, so that it is the one to report an inherited field.
        for pair in sorted(self._pairs, key=lambda each: _generation(each[0].type)):
            for suspect in self._walk.suspects(pair):
                gaps = [self._gap(suspect, way) for way in self._ways]
                if any(gaps) or suspect.is_evident:
                    self._found[pair].append((suspect, gaps))
        for user, used in self._walk.uses.items():
            for each in used:
                self._users[each].append(user)
        for pair, found in self._found.items():
            for suspect, gaps in found:
                self._explain(pair, gaps, suspect.cause == "unsendable")
        seen: set[Pair] = set()
        for pair in self._pairs:
            self._account_for(pair, seen)
        return [
            self._difference(suspect, gaps)
            for pair in self._pairs
            for suspect, gaps in self._found[pair]
        ]

    def _outcome(self, pair: Pair, way: Direction, *also: m.Type) -> Outcome:
        own, accepted = pair[way.writer].type, way.accepted(pair[way.reader].type)
        # A side accepts all that it sends, and what it accepts is the simpler to judge.
        superset = self._ways[way.reader].accepted(own)
        if not also and not self._search.ask(Goal((superset,), (accepted,))):
            return None
        return self._search.ask(Goal((*also, way.sent(own)), (accepted,)))

    def _gap(self, suspect: Suspect, way: Direction) -> Gap | None:
        pair = suspect.spot.pair
        if suspect.is_exact:
            way = replace(way, accepted=unchanged) if way.writer else way
        elif not self._whole(pair, way):
            return None
        if not (part := suspect.focus(way)):
            return None
        outcome = self._outcome(pair, way, suspect.spot.whole(way, part))
        return self._checked(outcome, pair, way)

    def _checked(self, outcome: Outcome, pair: Pair, way: Direction) -> Gap | None:
        if outcome is None:
            return None
        if isinstance(outcome, Unproven):
            return Gap(unproven=outcome.reason)
        if self._confirm(outcome.value, pair, way):
            return Gap((outcome.value,))
        return Gap(
            unproven="a validator did not confirm the value that the search found"
        )

    def _explain(self, pair: Pair, gaps: _Gaps, either_way: bool = False) -> None:
        for gap, explained in zip(gaps, self._explained, strict=True):
            if gap or either_way:
                explained.update(self._reaching([pair], explained))

    def _reaching(self, pairs: Iterable[Pair], known: set[Pair]) -> dict[Pair, None]:
        """These pairs and all their users, short of those that are known."""
        found: dict[Pair, None] = {}
        pending = list(pairs)
        for each in pending:
            if each not in found and each not in known:
                found[each] = None
                pending += self._users[each]
        return found

    def _account_for(self, pair: Pair, seen: set[Pair]) -> None:
        """The walk only says where. A gap that it could not place is still reported."""
        sides = (pair[0].type, pair[1].type)
        if pair in seen or self._walk.is_alike(sides):
            return
        seen.add(pair)
        for each in self._walk.uses[pair]:
            self._account_for(each, seen)
        gaps = [
            None if pair in known else self._checked(self._whole(pair, way), pair, way)
            for way, known in zip(self._ways, self._explained, strict=True)
        ]
        if any(gaps):
            at = (pair[0].at, pair[1].at)
            said = told_apart(*sides)
            suspect = Suspect(Spot(pair), "type", at, said, lambda way: None)
            self._found[pair].append((suspect, gaps))
            self._explain(pair, gaps)

    def _difference(self, suspect: Suspect, gaps: _Gaps) -> Difference:
        spot = suspect.spot
        places = []
        for side, (way, gap) in enumerate(zip(self._ways, gaps, strict=True)):
            if gap and self._lists_users:
                users = self._reaching(self._users[spot.pair], {spot.pair})
                names = (each[0].name for each in users if self._whole(each, way))
                gap = replace(gap, reaches=tuple(names))
            places.append(
                Place(spot.pair[side], suspect.at[side], suspect.texts[side], gap)
            )
        path = spot.path if suspect.key is None else spot.path_to(suspect.key)
        return Difference(suspect.cause, path, places[0], places[1], spot.arm)


def _generation(node: m.Type) -> int:
    node = static(node)
    bases = node.bases if isinstance(node, m.Object) else ()
    return 1 + _generation(bases[0]) if bases else 0
