"""Follow paired types down to each place where they are spelled differently."""

from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import replace

from wirepact import model as m
from wirepact.compare.choices import in_choices
from wirepact.compare.conditions import in_refined
from wirepact.compare.differences import Pair
from wirepact.compare.directions import Direction, View
from wirepact.compare.goals import Found, Goal
from wirepact.compare.members import in_arrays, in_objects
from wirepact.compare.pairing import Pairing
from wirepact.compare.search import Search
from wirepact.compare.spots import Leads, Spot, Step, Suspect, resolved
from wirepact.shapes import alternatives


class Walk:
    """Visits each pair of nodes once, for the named pair that is nearest to it."""

    def __init__(
        self,
        pairs: Sequence[Pair],
        search: Search,
        ways: tuple[Direction, Direction],
        loosen: View,
    ) -> None:
        self._pairing = pairing = Pairing(pairs, search, ways, loosen)
        self.uses = pairing.uses
        self.is_alike = pairing.is_alike
        self._suspects: dict[Pair, list[Suspect]] = defaultdict(list)
        self._deeper: deque[Step] = deque()
        tops = [
            Step((pair[0].type, pair[1].type), Spot(pair))
            for pair in pairs
            if pairing.is_own_cause(pair)
        ]
        unlike = [each for each in tops if not self.is_alike(each.sides)]
        # A base is smaller than what extends it, and so reports the fields that it lends.
        for step in sorted(unlike, key=_size):
            self._follow(step, self._inside(step))
        while self._deeper:
            step = self._deeper.popleft()
            self._follow(step, self._visit(step))

    def suspects(self, pair: Pair) -> list[Suspect]:
        return self._suspects[pair]

    def _follow(self, step: Step, leads: Leads) -> None:
        for lead in leads:
            if isinstance(lead, Suspect):
                self._suspects[lead.spot.pair].append(self._despite_wider_arms(lead))
            elif lead.spot.path == step.spot.path:
                self._follow(lead, self._visit(lead))
            else:
                self._deeper.append(lead)

    def _visit(self, step: Step) -> Leads:
        pairing = self._pairing
        if pairing.is_alike(step.sides):
            return
        sides = pairing.as_named(step.sides)
        if pairing.are_strangers(sides) and any(
            pairing.is_refused(way, sides) for way in pairing.ways
        ):
            yield pairing.leaf(step.spot, "type", sides)
        elif pairing.claim(step.spot, resolved(sides)):
            yield from self._inside(step)

    def _inside(self, step: Step) -> Leads:
        left, right = resolved(step.sides)
        if isinstance(left, m.Refined) or isinstance(right, m.Refined):
            return in_refined(self._pairing, step)
        if isinstance(left, m.Object) and isinstance(right, m.Object):
            return in_objects(self._pairing, (left, right), step)
        if isinstance(left, m.Array) and isinstance(right, m.Array):
            return in_arrays(self._pairing, (left, right), step.spot)
        # A literal object or array is compared as the shape that the right side can state.
        arms = alternatives(left)
        loose = [self._pairing.loosen(e) if isinstance(e, m.Enum) else e for e in arms]
        if loose != arms:
            step = replace(
                step, sides=(m.Union(tuple(loose), at=left.at), step.sides[1])
            )
        return in_choices(self._pairing, step)

    def _despite_wider_arms(self, suspect: Suspect) -> Suspect:
        """An open arm may accept what a sibling's edit sends, which does not excuse it."""
        spot, ways = suspect.spot, self._pairing.ways
        if suspect.is_evident or not spot.undeclared:
            return suspect
        for way in ways:
            if part := suspect.focus(way):
                goal = Goal((spot.undeclared_with(way, part),))
                if isinstance(self._pairing.search.ask(goal), Found):
                    return replace(
                        suspect,
                        focus=lambda each: suspect.focus(ways[each.writer]),
                        is_evident=True,
                        is_exact=True,
                    )
        return suspect


def _size(step: Step) -> int:
    arms = (arm for side in step.sides for arm in alternatives(side))
    return sum(1 + len(arm.fields) for arm in arms if isinstance(arm, m.Object))
