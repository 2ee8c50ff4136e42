"""Which nodes of the two sides belong together, and which named pair reports on them."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from functools import cache

from wirepact import model as m
from wirepact.compare.differences import Cause, Pair
from wirepact.compare.directions import Direction, View, unchanged
from wirepact.compare.goals import Goal
from wirepact.compare.respelling import Respelling
from wirepact.compare.search import Search
from wirepact.compare.spots import Sides, Spot, Suspect, refused, resolved
from wirepact.compare.texts import told_apart, type_text
from wirepact.shapes import children, resolve, static


class Pairing:
    def __init__(
        self,
        pairs: Sequence[Pair],
        search: Search,
        ways: tuple[Direction, Direction],
        loosen: View,
    ) -> None:
        self.search = search
        self.ways = ways
        self.loosen = cache(loosen)
        self._same = search.same if loosen is unchanged else Respelling(self.loosen)
        self.uses: dict[Pair, dict[Pair, None]] = defaultdict(dict)
        self.partners: dict[m.Type, list[m.Type]] = defaultdict(list)
        self._named = {each for pair in pairs for each in pair}
        self._by_right = {pair[1]: pair for pair in pairs}
        self._owners: dict[Hashable, Pair] = {}
        # An alias comes after the type that it names.
        for pair in sorted(pairs, key=lambda each: isinstance(each[0].type, m.Ref)):
            left, right = (resolve(each.type) for each in pair)
            self._owners.setdefault((left, right), pair)
            self.partners[left].append(right)

    def is_own_cause(self, pair: Pair) -> bool:
        """Whether the pair is more than a second name for another."""
        owner = self._owners[resolve(pair[0].type), resolve(pair[1].type)]
        if owner != pair:
            self.uses[pair][owner] = None
        return owner == pair

    def claim(self, spot: Spot, *marks: Hashable) -> bool:
        """Whether this is the first visit to what has any of these marks."""
        owner = next(filter(None, map(self._owners.get, marks)), None)
        if owner:
            self.uses[spot.pair][owner] = None
        for mark in marks:
            self._owners.setdefault(mark, owner or spot.pair)
        return not owner

    def as_named(self, sides: Sides) -> Sides:
        """The left side may spell out just the named type that the right refers to."""
        left, right = sides
        if isinstance(right, m.Ref) and (pair := self._by_right.get(right.definition)):
            if resolved(sides) not in self._owners and self.search.same(
                left, pair[0].type
            ):
                return m.Ref(pair[0], at=left.at), right
        return sides

    def is_alike(self, sides: Sides) -> bool:
        return self._same(*sides)

    def differ_only_in_names(
        self, sides: Sides, spot: Spot, *, inside: bool = False
    ) -> bool:
        """Whether they are spelled alike down to named pairs, which the spot then uses.

        `inside` looks into the sides even if they are a named pair themselves.
        """
        same = self.search.same
        named: list[Hashable] = []
        pending = [resolved(sides)]
        seen = set(pending)
        for left, right in pending:
            if same(left, right):
                continue
            is_opened = inside and (left, right) == pending[0]
            if right in self.partners.get(left, ()) and not is_opened:
                named.append((left, right))
            elif same.label(left) != same.label(right):
                return False
            else:
                below = zip(_in_order(left), _in_order(right), strict=True)
                new = [each for each in map(resolved, below) if each not in seen]
                seen.update(new)
                pending += new
        for each in named:
            self.claim(spot, each)
        return True

    def are_strangers(self, sides: Sides) -> bool:
        """Whether each is a named type that is compared with some other one."""
        return resolved(sides) not in self._owners and all(
            isinstance(each, m.Ref) and each.definition in self._named for each in sides
        )

    def is_refused(self, way: Direction, sides: Sides) -> bool:
        goal = Goal((way.sent(sides[way.writer]),), (way.accepted(sides[way.reader]),))
        return self.search.ask(goal) is not None

    def takes_all(self, node: m.Type, side: int) -> bool:
        return not self.search.ask(Goal((), (self.ways[1 - side].accepted(node),)))

    def leaf(self, spot: Spot, cause: Cause, sides: Sides) -> Suspect:
        """The two types as wholes."""
        left, right = map(self.written, sides)
        names = (type_text(left), type_text(right))
        if names[0] == names[1]:
            names = told_apart(static(left), static(right))
        return Suspect(spot, cause, (left.at, right.at), names, refused(sides))

    def written(self, node: m.Type) -> m.Type:
        """Where it is written out, short of a type that is compared by itself."""
        while isinstance(node, m.Ref) and node.definition not in self._named:
            node = node.definition.type
        return node


def _in_order(node: m.Type) -> Iterable[m.Type]:
    if isinstance(node, m.Object):
        node = replace(node, fields=tuple(sorted(node.fields, key=lambda f: f.key)))
    return children(node)
