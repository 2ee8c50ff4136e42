"""Pair the named types of two editions, and report those that came and went."""

import difflib
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from wirepact import model as m
from wirepact.breaking.changes import SOURCE, Change
from wirepact.compare import Pair
from wirepact.compare.sameness import Sameness


@dataclass(frozen=True)
class Pairing:
    pairs: list[Pair]
    changes: list[Change]


def pair_types(old: m.Contract, new: m.Contract, are_copies: bool) -> Pairing:
    """`are_copies`: the files' own names, such as old.json and new.json, mean nothing."""
    pairs: list[Pair] = []
    changes: list[Change] = []
    before, after = _root(old), _root(new)
    if before and after and before.name != after.name:
        is_unnamed = are_copies and not (_is_titled(old) and _is_titled(new))
        if is_unnamed or before.name not in new.definitions:
            pairs.append((before, after))
            changes += [] if is_unnamed else [_renamed(before, after)]
    # A root that was named after its file may share that name with a definition.
    taken = {each for pair in pairs for each in pair if each.pointer == ()}
    same = Sameness()
    for name, ours in old.definitions.items():
        theirs = new.definitions.get(name)
        if theirs and not {ours, theirs} & taken:
            named = _is_named(ours) + _is_named(theirs)
            # A derived name may be an unrelated definition's on the other side.
            if named == 2 or (named and same(ours.type, theirs.type)):
                pairs.append((ours, theirs))
    paired = {each for pair in pairs for each in pair}
    gone, come = (
        [e for e in side.definitions.values() if _is_named(e) and e not in paired]
        for side in (old, new)
    )
    renamed = dict(_renamings(gone, come, same))
    for each in gone:
        changes.append(
            _renamed(each, renamed[each]) if each in renamed else _removed(each)
        )
    successors = set(renamed.values())
    changes += [
        Change(subject=each.name, message="This type was added.", at=each.at)
        for each in come
        if each not in successors
    ]
    return Pairing([*dict.fromkeys(pairs), *renamed.items()], changes)


def _is_named(definition: m.Definition) -> bool:
    """Whether the schema gives its name, in `$defs` or with `x-name`."""
    return not definition.inline or bool(definition.declared_name)


def _root(contract: m.Contract) -> m.Definition | None:
    """The type of a contract that is one file, if the file's top is a type."""
    if not contract.is_one_file:
        return None
    document = contract.documents[0]
    own = [e for e in contract.definitions.values() if e.at.file == str(document.path)]
    # A top that only points at its namesake has no definition of its own.
    written = document.contents.get("$ref") if type(document.contents) is dict else None
    wanted = [(), tuple(str(written).split("/")[1:])]
    return next((e for pointer in wanted for e in own if e.pointer == pointer), None)


def _is_titled(contract: m.Contract) -> bool:
    contents = contract.documents[0].contents
    return isinstance(contents, dict) and bool(contents.keys() & {"title", "x-name"})


def _renamings(
    gone: Sequence[m.Definition], come: Sequence[m.Definition], same: Sameness
) -> Iterator[Pair]:
    """Each type that is spelled just as a new one is, with the likeliest of those."""
    waiting: dict[Hashable, dict[str, m.Definition]] = defaultdict(dict)
    for each in come:
        waiting[same.label(each.type)][each.name] = each
    for each in gone:
        near = waiting[same.label(each.type)]
        twins = (name for name, other in near.items() if same(each.type, other.type))
        # A mass renaming keeps the order, so the first few hold the right one.
        first = list(islice(twins, 20))
        for name in difflib.get_close_matches(each.name, first, 1, 0):
            yield each, near.pop(name)


def _renamed(before: m.Definition, after: m.Definition) -> Change:
    return Change(
        rule="type-renamed",
        subject=before.name,
        message=f"This type is now called {after.name}.",
        effects=SOURCE,
        at=after.at,
    )


def _removed(definition: m.Definition) -> Change:
    return Change(
        rule="type-removed",
        subject=definition.name,
        message="This type was removed.",
        effects=SOURCE,
        was_at=definition.at,
    )
