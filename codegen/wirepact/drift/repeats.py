"""Gather the differences that one edit to a mirror would mend."""

from collections import defaultdict
from collections.abc import Hashable, Iterator

from wirepact.compare import Difference


def by_declaration(differences: list[Difference]) -> Iterator[list[Difference]]:
    """Those that one piece of the mirror causes, with the one nearest to it first.

    An alias, a generic or a mapped type may stand where the schema repeats itself.
    """
    # `Exclude<A, "x">` gains and loses the literals that `A` does.
    wholes = {
        (each.right.definition, _subject(each)): each
        for each in differences
        if each.cause == "literal" and not each.path
    }
    groups: dict[Hashable, list[Difference]] = defaultdict(list)
    for each in differences:
        sources = each.right.definition.merged if not each.path else ()
        found = (wholes.get((source, _subject(each))) for source in sources)
        first = next(filter(None, found), each)
        # Each piece of syntax has one Location object, though many may share a line.
        place = id(first.right.at) if first.right.at.line else id(first)
        groups[place, first.cause, _subject(first)].append(each)
    return (sorted(group, key=_distance) for group in groups.values())


def _subject(difference: Difference) -> Hashable:
    """What tells apart two differences of one kind at one piece of syntax."""
    ours, theirs = difference.left.text, difference.right.text
    if difference.cause == "field":
        return difference.path.rpartition(".")[2], bool(ours)
    is_whole = difference.cause in ("type", "unchecked", "unsendable")
    return theirs if is_whole else (ours, theirs)


def _distance(difference: Difference) -> tuple[int, ...]:
    at, holder = difference.right.at, difference.right.definition
    return (
        difference.unproven,
        bool(holder.merged) and not difference.path,
        at.file != holder.at.file or at.line < holder.at.line,
        abs(at.line - holder.at.line),
        len(difference.path),
    )
