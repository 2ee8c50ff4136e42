"""The fast path: two types that are spelled alike, names and notes apart."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import TypeAlias

from wirepact import model as m
from wirepact.shapes import children, json_key, resolve

_Pair: TypeAlias = tuple[m.Type, m.Type]


class Sameness:
    """Remembers every pair that it meets, so all its answers together are linear."""

    def __init__(self) -> None:
        self._known: dict[_Pair, bool] = {}
        self._parts: dict[m.Type, tuple[Hashable, Sequence[m.Type]]] = {}

    def __call__(self, left: m.Type, right: m.Type) -> bool:
        pair = (resolve(left), resolve(right))
        if pair[0] is pair[1]:
            return True
        if type(pair[0]) is not type(pair[1]):
            return False
        if pair not in self._known:
            self._settle(pair)
        return self._known[pair]

    def label(self, node: m.Type) -> Hashable:
        """All that a node says by itself. Nodes that are the same have equal labels."""
        return self._parts_of(resolve(node))[0]

    def _parts_of(self, node: m.Type) -> tuple[Hashable, Sequence[m.Type]]:
        if node not in self._parts:
            label = (type(node).__name__, _own_words(node))
            self._parts[node] = (label, [resolve(each) for each in _in_order(node)])
        return self._parts[node]

    def _settle(self, start: _Pair) -> None:
        """Take each pair below as the same, then withdraw those above a mismatch."""
        above: dict[_Pair, list[_Pair]] = defaultdict(list)
        unlike = []
        self._known[start] = True
        stack = [start]
        while stack:
            pair = stack.pop()
            (label, ours), (other_label, theirs) = map(self._parts_of, pair)
            # Looking one level ahead keeps two unlike members of a long chain from
            # being followed to its end.
            if label != other_label or any(
                self.label(a) != self.label(b)
                for a, b in zip(ours, theirs, strict=True)
            ):
                unlike.append(pair)
                continue
            for below in zip(ours, theirs, strict=True):
                if below not in self._known:
                    self._known[below] = True
                    stack.append(below)
                elif not self._known[below]:
                    unlike.append(pair)
                above[below].append(pair)
        while unlike:
            pair = unlike.pop()
            self._known[pair] = False
            unlike += above.pop(pair, ())


def _in_order(node: m.Type) -> list[m.Type]:
    below = list(children(node))
    if isinstance(node, m.Object):
        fields = sorted(node.fields, key=lambda each: each.key)
        below[: len(fields)] = [each.type for each in fields]
    return below


def _own_words(node: m.Type) -> Hashable:
    match node:
        case m.Enum():
            return frozenset(map(json_key, node.values))
        case m.String():
            return (node.min_length, node.max_length, frozenset(node.patterns))
        case m.Array():
            counts = tuple((each.minimum, each.maximum) for each in node.contains)
            sizes = (len(node.prefix), node.min_items, node.max_items)
            return (sizes, node.unique, counts)
        case m.Object():
            return (
                frozenset((each.key, each.required) for each in node.fields),
                tuple((each.pattern, each.unless) for each in node.extras),
                (node.keys is None, node.min_properties, node.max_properties),
            )
        case m.Union():
            return (len(node.arms), node.exclusive)
        case m.Refined():
            return len(node.conditions)
        case m.Opaque():
            return json_key(node.schema)
        case m.Not() | m.Conditional():
            return None
    return tuple(value for key, value in vars(node).items() if key != "at")
