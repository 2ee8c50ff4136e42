"""Find a number. All arithmetic is exact, on the decimals that the schema wrote."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import count, islice, pairwise

from wirepact import model as m
from wirepact.compare.goals import Found, Outcome, Unproven, first_found

_SPARE_TRIES = 200
# Whole numbers first, then halves, then ever longer decimals, down to the least float.
_GRIDS = (Fraction(1), Fraction(1, 2), *(Fraction(1, 10**n) for n in range(1, 325)))
_UNWRITABLE = Unproven("no number of double precision shows it")


def number_fits(value: float | Fraction, node: m.Number) -> bool:
    value = _exact(value)
    step = _step([node])
    return _in_range(value, node) and (step is None or value % step == 0)


def find_number(
    held: Sequence[m.Number], shunned: Sequence[m.Number], taken: Sequence[float]
) -> Outcome:
    """The simplest number in all of `held`, none of `shunned`, and not `taken`."""
    excluded = set(map(_exact, taken))
    step = _step(held)

    def is_wanted(value: Fraction) -> bool:
        return (
            value not in excluded
            and all(number_fits(value, node) for node in held)
            and not any(number_fits(value, node) for node in shunned)
        )

    def between(low: Fraction | None, high: Fraction | None) -> Outcome:
        # No bound lies inside, so one point tells which ranges cover all of it.
        inside = _inside(low, high)
        if not all(_in_range(inside, node) for node in held):
            return None
        for node in shunned:
            if _in_range(inside, node):
                other = _step([node])
                if other is None or (step and step % other == 0):
                    return None
        tries = len(excluded) + _SPARE_TRIES
        doubt: Outcome = None if step else _UNWRITABLE
        for grid in [step] if step else _GRIDS:
            for tried, value in enumerate(islice(_multiples(grid, low, high), tries)):
                if is_wanted(value):
                    if isinstance(written := _written(value), Found):
                        return written
                    doubt = written
                elif tried == tries - 1:
                    doubt = _UNWRITABLE
        return doubt

    cuts = sorted({_exact(cut) for node in (*held, *shunned) for cut in _bounds(node)})
    outcomes = [_written(cut) for cut in cuts if is_wanted(cut)]
    outcomes += [between(*ends) for ends in pairwise([None, *cuts, None])]
    found = [each for each in outcomes if isinstance(each, Found)]
    if not found:
        return first_found(outcomes)
    return min(found, key=lambda each: (len(str(each.value)), abs(each.value)))


def _exact(value: float | Fraction) -> Fraction:
    return Fraction(repr(value)) if isinstance(value, float) else Fraction(value)


def _written(value: Fraction) -> Outcome:
    if value.denominator == 1:
        return Found(value.numerator)
    if abs(value) < 2**53 and _exact(float(value)) == value:
        return Found(float(value))
    return _UNWRITABLE


def _bounds(node: m.Number) -> list[float]:
    bounds = (
        node.minimum,
        node.maximum,
        node.exclusive_minimum,
        node.exclusive_maximum,
    )
    return [bound for bound in bounds if bound is not None]


def _in_range(value: Fraction, node: m.Number) -> bool:
    return (
        (node.minimum is None or value >= _exact(node.minimum))
        and (node.maximum is None or value <= _exact(node.maximum))
        and (node.exclusive_minimum is None or value > _exact(node.exclusive_minimum))
        and (node.exclusive_maximum is None or value < _exact(node.exclusive_maximum))
    )


def _step(nodes: Sequence[m.Number]) -> Fraction | None:
    """The least number that is a multiple of all that the nodes demand."""
    steps = [_exact(each) for node in nodes for each in node.multiple_of]
    steps += [Fraction(1) for node in nodes if node.integer]
    if not steps:
        return None
    numerators, denominators = zip(*(s.as_integer_ratio() for s in steps), strict=True)
    return Fraction(math.lcm(*numerators), math.gcd(*denominators))


def _inside(low: Fraction | None, high: Fraction | None) -> Fraction:
    if low is None:
        return Fraction(0) if high is None else high - 1
    return low + 1 if high is None else (low + high) / 2


def _multiples(
    step: Fraction, low: Fraction | None, high: Fraction | None
) -> Iterator[Fraction]:
    """Those strictly between the ends, from the nearest to zero outward."""
    first = -math.inf if low is None else low // step + 1
    last = math.inf if high is None else -(-high // step) - 1
    start = int(max(first, min(last, 0)))
    for distance in count():
        near = dict.fromkeys((start + distance, start - distance))
        factors = [factor for factor in near if first <= factor <= last]
        if not factors:
            return
        yield from (factor * step for factor in factors)
