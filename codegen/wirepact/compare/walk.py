"""Follow paired types to each cause of a difference."""

from collections.abc import Callable, Mapping, Sequence

from wirepact import model as m
from wirepact.compare.differences import Difference, Mode, Pair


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
    pairs: Sequence[Pair],
    mode: Mode,
    *,
    loosen: Callable[[m.Type], m.Type] | None = None,
) -> list[Difference]:
    """Each cause of a difference between the pairs, in their order."""
    raise NotImplementedError
