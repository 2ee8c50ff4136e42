"""Find the changes in what paired types accept."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from wirepact import model as m
from wirepact.breaking.changes import Breaks, Change, Effect, Role
from wirepact.breaking.wording import rule_and_message
from wirepact.compare import Difference, Gap, Mode, Pair, compare


def meaning_changes(
    pairs: Sequence[Pair], mode: Mode, writers: Mapping[m.Definition, set[Role]]
) -> list[Change]:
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

    def change(difference: Difference) -> Change:
        old, new = difference.left, difference.right
        gaps: dict[Breaks, Gap | None] = {"new-reader": old.gap, "old-reader": new.gap}
        rule, message = rule_and_message(difference)
        return Change(
            rule=rule,
            subject=new.definition.name,
            path=difference.path,
            message=_within_arm(message, difference),
            effects=tuple(effect(b, g, old.definition) for b, g in gaps.items() if g),
            at=new.at if new.at.line else new.definition.at,
        )

    found = [change(each) for each in compare(pairs, mode)]
    if mode == "exact":
        return found
    # A map that was written as a bare object is narrowed in no other way.
    shown = {(each.subject, each.path) for each in found if each.effects}
    hidden = {
        place: _assuming_declared_keys(change(each))
        for each in compare(pairs, "exact")
        if each.cause in ("extra-keys", "constraint") and not each.unproven
        if (place := (each.right.definition.name, each.path)) not in shown
    }
    others = (each for each in found if (each.subject, each.path) not in hidden)
    return [*others, *hidden.values()]


def _assuming_declared_keys(change: Change) -> Change:
    effects = (replace(each, needs_undeclared_keys=True) for each in change.effects)
    return replace(change, effects=tuple(effects))


def _within_arm(message: str, difference: Difference) -> str:
    where = difference.arm and f", in the arm with {difference.arm}"
    return f"{message}{where}."
