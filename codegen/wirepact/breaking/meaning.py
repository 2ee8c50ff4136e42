"""Find the changes in what paired types accept."""

from collections.abc import Iterator, Mapping, Sequence

from wirepact import model as m
from wirepact.breaking.changes import Breaks, Change, Effect, Role
from wirepact.breaking.wording import rule_and_message
from wirepact.compare import Difference, Gap, Mode, Pair, compare
from wirepact.shapes import json_key, static


def meaning_changes(
    pairs: Sequence[Pair], mode: Mode, writers: Mapping[m.Definition, set[Role]]
) -> Iterator[Change]:
    new_names = {old.name: new.name for old, new in pairs}
    roles = {
        old.name: writers.get(old, set()) | writers.get(new, set())
        for old, new in pairs
    }

    def effect(breaks: Breaks, gap: Gap, holder: m.Definition) -> Effect:
        stated = [roles[each] for each in (holder.name, *gap.reaches)]
        return Effect(
            breaks,
            # One affected type that anyone may write leaves no order safe.
            frozenset().union(*stated) if all(stated) else frozenset(),
            gap.witness,
            gap.unproven,
            tuple(new_names[each] for each in gap.reaches),
        )

    for difference in compare(pairs, mode):
        old, new = difference.left, difference.right
        gaps: dict[Breaks, Gap | None] = {"new-reader": old.gap, "old-reader": new.gap}
        rule, message = rule_and_message(difference)
        yield Change(
            rule=rule,
            subject=new.definition.name,
            path=difference.path,
            message=_within_arm(message, difference),
            effects=tuple(effect(b, g, old.definition) for b, g in gaps.items() if g),
            at=new.at if new.at.line else new.definition.at,
        )


def _within_arm(message: str, difference: Difference) -> str:
    where = difference.arm and f", in the arm with {difference.arm}"
    return f"{message}{where}."


def documentation_changes(pairs: Sequence[Pair]) -> Iterator[Change]:
    for old, new in pairs:
        before, after = _notes(old), _notes(new)
        for key in (key for key in after if key in before):
            was, now = before[key], after[key]
            is_deprecated = now.deprecated and not was.deprecated
            if is_deprecated or _words(was) != _words(now):
                yield Change(
                    subject=new.name,
                    path=key,
                    message=(
                        "It is now deprecated."
                        if is_deprecated
                        else "Its documentation changed."
                    ),
                    at=new.at,
                    is_documentation=not is_deprecated,
                )


def _notes(definition: m.Definition) -> dict[str, m.Notes]:
    node = (
        definition.type
        if isinstance(definition.type, m.Ref)
        else static(definition.type)
    )
    fields = node.fields if isinstance(node, m.Object) else ()
    return {each.key: each.notes for each in fields} | {"": definition.notes}


def _words(notes: m.Notes) -> object:
    values = json_key([list(notes.examples), list(notes.default)])
    return notes.description, notes.deprecated, values
