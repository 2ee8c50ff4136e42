"""Find the changes in a contract's constants."""

from collections.abc import Iterator

from wirepact import model as m
from wirepact.breaking.changes import SOURCE, Change
from wirepact.compare.texts import quoted
from wirepact.shapes import json_key


def constant_changes(old: m.Contract, new: m.Contract) -> Iterator[Change]:
    for name, before in old.constants.items():
        if not (after := new.constants.get(name)):
            yield Change(
                rule="constant-removed",
                subject=name,
                message="This constant was removed.",
                effects=SOURCE,
                was_at=before.at,
            )
        elif json_key(before.value) != json_key(after.value):
            was, now = quoted(before.value), quoted(after.value)
            yield Change(
                rule="constant-changed",
                subject=name,
                message=f"This constant is now {now}, and was {was}.",
                effects=SOURCE,
                at=after.at,
            )
    for name, after in new.constants.items():
        if name not in old.constants:
            yield Change(subject=name, message="This constant was added.", at=after.at)
