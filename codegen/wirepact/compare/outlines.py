"""Tell cheaply that two types share no value, so that big unions stay near-linear."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import TypeAlias

from wirepact import model as m
from wirepact import shapes

Literals: TypeAlias = Mapping[Hashable, m.Json]  # Each value by its `json_key`.

_OBJECTS = frozenset({"object"})


@dataclass(frozen=True, eq=False)
class Outline:
    """What holds for every value of a type. The last three speak of its objects."""

    kinds: frozenset[shapes.Kind] = frozenset(shapes.KINDS)
    literals: Literals | None = None
    tags: Mapping[str, Literals] = field(default_factory=dict)
    required: frozenset[str] = frozenset()
    allowed: frozenset[str] | None = None

    def __and__(self, other: Outline) -> Outline:
        if self.excludes(other):
            return Outline(frozenset())
        literals = self.literals if other.literals is None else other.literals
        if self.literals and other.literals:
            literals = common(self.literals, other.literals)
        tags = {**self.tags, **other.tags}
        for key, values in self.tags.items():
            if key in other.tags:
                tags[key] = common(values, other.tags[key])
        allowed = self.allowed if other.allowed is None else other.allowed
        required = self.required | other.required
        return Outline(self.kinds & other.kinds, literals, tags, required, allowed)

    def excludes(self, other: Outline) -> bool:
        """True only where no value has both outlines."""
        kinds = self.kinds & other.kinds
        if self.literals and other.literals:
            return not common(self.literals, other.literals)
        if kinds != _OBJECTS:
            return not kinds
        return (
            (self.allowed is not None and not other.required <= self.allowed)
            or (other.allowed is not None and not self.required <= other.allowed)
            or self.conflicts(other)
        )

    def conflicts(self, other: Outline) -> bool:
        """Whether a tag tells the two apart."""
        return any(
            key in other.tags and not common(values, other.tags[key])
            for key, values in self.tags.items()
        )


def common(ours: Literals, theirs: Literals) -> Literals:
    small, large = sorted((ours, theirs), key=len)
    return {key: value for key, value in small.items() if key in large}


def keyed(values: Iterable[m.Json]) -> Literals:
    return {shapes.json_key(value): value for value in values}


class ArmIndex:
    """Finds the arms that may share a value with an outline."""

    def __init__(self, outlines: Sequence[Outline]) -> None:
        self._outlines = outlines
        objects = {i: each for i, each in enumerate(outlines) if "object" in each.kinds}
        tag_uses = Counter(key for each in objects.values() for key in each.tags)
        self.tags = [key for key, uses in tag_uses.items() if 2 * uses > len(objects)]
        key_uses = Counter(key for each in objects.values() for key in each.required)
        # An arm is filed under each value that it may have, or under None for any.
        self._by_literal: dict[Hashable, list[int]] = defaultdict(list)
        self._by_tag: dict[tuple[str, Hashable], list[int]] = defaultdict(list)
        self._by_rarest_key: dict[str | None, list[int]] = defaultdict(list)
        for i, each in enumerate(outlines):
            for value in each.literals or [None]:
                self._by_literal[value].append(i)
        for i, each in objects.items():
            for key in self.tags:
                for value in each.tags.get(key, [None]):
                    self._by_tag[key, value].append(i)
            rarest = min(sorted(each.required), key=key_uses.__getitem__, default=None)
            self._by_rarest_key[rarest].append(i)

    def overlapping(self, outline: Outline) -> list[int]:
        pools: list[Sequence[Sequence[int]]] = [[range(len(self._outlines))]]
        if outline.literals:
            pools.append([self._by_literal[each] for each in (None, *outline.literals)])
        if outline.kinds == _OBJECTS:
            pools += [
                [self._by_tag[key, each] for each in (None, *outline.tags[key])]
                for key in self.tags
                if key in outline.tags
            ]
            if outline.allowed is not None:
                pools.append([self._by_rarest_key[k] for k in (None, *outline.allowed)])
        pool = min(pools, key=lambda parts: sum(map(len, parts)))
        near = sorted(set(chain.from_iterable(pool)))
        return [i for i in near if not outline.excludes(self._outlines[i])]


class Outlines:
    """Works out each node's outline, and each union's index, once."""

    def __init__(self) -> None:
        self._outlines: dict[m.Type, Outline] = {}
        self._indexes: dict[m.Union, ArmIndex] = {}

    def of(self, node: m.Type) -> Outline:
        if node not in self._outlines:
            self._outlines[node] = self._work_out(node)
        return self._outlines[node]

    def index(self, union: m.Union) -> ArmIndex:
        if union not in self._indexes:
            self._indexes[union] = ArmIndex([self.of(arm) for arm in union.arms])
        return self._indexes[union]

    def _work_out(self, node: m.Type) -> Outline:
        if (base := shapes.static(node)) is not node:
            return self.of(base)
        if isinstance(node, m.Object):
            return _object_outline(node)
        kinds = shapes.kinds(node)
        if literals := shapes.literals(node):
            return Outline(kinds, keyed(literals))
        arms = map(self.of, node.arms if isinstance(node, m.Union) else ())
        objects = [arm for arm in arms if "object" in arm.kinds]
        if not objects:
            return Outline(kinds)
        tags = {
            key: dict(chain.from_iterable(arm.tags[key].items() for arm in objects))
            for key in objects[0].tags
            if all(key in arm.tags for arm in objects)
        }
        required = frozenset.intersection(*(arm.required for arm in objects))
        return Outline(kinds, tags=tags, required=required)


def _object_outline(node: m.Object) -> Outline:
    required = [each for each in node.fields if each.required]
    closed = any(
        extra.pattern is None
        and not extra.unless
        and isinstance(shapes.resolve(extra.type), m.Nothing)
        for extra in node.extras
    )
    return Outline(
        frozenset({"object"}),
        tags={
            each.key: keyed(values)
            for each in required
            if (values := shapes.literals(each.type))
        },
        required=frozenset(each.key for each in required),
        allowed=frozenset(each.key for each in node.fields) if closed else None,
    )
