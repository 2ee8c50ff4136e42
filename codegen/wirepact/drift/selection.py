"""Decide which names are compared, and which name on one side is which on the other."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Generic, TypeVar

from wirepact import model as m
from wirepact.config import Mirror

Named = TypeVar("Named", m.Definition, m.Constant)


def spellings(member: m.Definition | m.Constant) -> list[str]:
    """The names that a user may know it by, the author's own first."""
    declared = member.declared_name if isinstance(member, m.Definition) else ""
    return [declared, member.name] if declared else [member.name]


@dataclass
class Matching(Generic[Named]):
    """The selected members of both sides."""

    pairs: list[tuple[Named, Named]]
    schema_only: list[Named]
    mirror_only: list[Named]

    @staticmethod
    def joined(parts: "list[Matching[Named]]") -> "Matching[Named]":
        pairs = [pair for part in parts for pair in part.pairs]
        paired = {ours for ours, _ in pairs}
        return Matching(
            pairs,
            [each for each in parts[0].schema_only if each not in paired],
            [each for part in parts for each in part.mirror_only],
        )


class Selection:
    """One mirror's `include`, `exclude` and `names`, and which of them have been of use."""

    def __init__(self, mirror: Mirror) -> None:
        self._mirror = mirror
        self._other_names: dict[str, list[str]] = {}
        for ours, theirs in mirror.names.items():
            self._other_names.setdefault(ours, []).append(theirs)
            self._other_names.setdefault(theirs, []).append(ours)
        self._used: set[tuple[str, str]] = set()

    def wants(self, *names: str) -> bool:
        """Whether the member with these spellings is compared."""
        known = [*names, *(n for e in names for n in self._other_names.get(e, ()))]
        included = self._matches("include", self._mirror.include, known)
        excluded = self._matches("exclude", self._mirror.exclude, known)
        return (included or not self._mirror.include) and not excluded

    def _matches(self, setting: str, patterns: list[str], names: list[str]) -> bool:
        # `NS.Member` in a mirror is `NS_Member` in a schema.
        found = {
            (setting, pattern)
            for pattern in patterns
            for each in names
            if fnmatchcase(each.replace(".", "_"), pattern.replace(".", "_"))
        }
        self._used |= found
        return bool(found)

    def match(
        self, schema: Mapping[str, Named], mirror: Mapping[str, Named]
    ) -> Matching[Named]:
        exports = _by_spelling(mirror.values())
        # An export that `names` assigns is not also the match of its namesake.
        assigned = {exports.get(each) for each in self._mirror.names.values()}
        result: Matching[Named] = Matching([], [], [])
        matched: set[Named] = set()
        for ours in schema.values():
            theirs = self._assigned_to(ours, exports) or next(
                (
                    exports[each]
                    for each in spellings(ours)
                    if each in exports and exports[each] not in assigned
                ),
                None,
            )
            if theirs:
                matched.add(theirs)
                if self.wants(*spellings(ours), *spellings(theirs)):
                    result.pairs.append((ours, theirs))
            elif self.wants(*spellings(ours)):
                result.schema_only.append(ours)
        result.mirror_only = [
            each
            for each in mirror.values()
            if each not in matched and self.wants(*spellings(each))
        ]
        return result

    def _assigned_to(self, ours: Named, exports: dict[str, Named]) -> Named | None:
        for name in spellings(ours):
            if theirs := exports.get(self._mirror.names.get(name, "")):
                self._used.add(("names", name))
                return theirs
        return None

    def unused(self) -> Iterator[tuple[str, str]]:
        """Each setting, with its pattern or name, that has matched nothing."""
        mirror = self._mirror
        for setting in ("include", "exclude", "names"):
            for each in getattr(mirror, setting):
                # An excluded export is not read, so its new name cannot be looked up.
                is_moot = setting == "names" and not self.wants(each)
                if (setting, each) not in self._used and not is_moot:
                    yield setting, each


def _by_spelling(members: Iterable[Named]) -> dict[str, Named]:
    return {name: each for each in members for name in spellings(each)}
