"""The fast path for a mirror, which orders and groups a union's arms in its own way."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

from wirepact import model as m
from wirepact.compare.directions import View
from wirepact.compare.goals import ANYTHING, NOTHING
from wirepact.compare.sameness import Sameness
from wirepact.shapes import json_key, literals, resolve

# A larger union stays whole inside another, or each of its users would pay for its size.
_MOST_OPENED = 64


class Respelling(Sameness):
    """Whether two types are spelled alike once the left is loosened and both are tidied."""

    def __init__(self, loosen: View) -> None:
        super().__init__()
        self._loosen = loosen
        self._tidied: dict[m.Type, m.Type] = {}
        self._on_the_left: set[m.Type] = set()

    def __call__(self, left: m.Type, right: m.Type) -> bool:
        return super().__call__(self._tidy(left, True), self._tidy(right, False))

    def _parts_of(self, node: m.Type) -> tuple[Hashable, Sequence[m.Type]]:
        if node not in self._parts:
            label, below = super()._parts_of(node)
            # What a condition refuses must not be loosened, so it is taken as it stands.
            if isinstance(node, m.Object | m.Array | m.Union):
                is_left = node in self._on_the_left
                self._parts[node] = label, [self._tidy(e, is_left) for e in below]
        return self._parts[node]

    def _tidy(self, node: m.Type, is_left: bool) -> m.Type:
        node = resolve(node)
        if not (tidy := self._tidied.get(node)):
            tidy = self._loosen(node) if is_left else node
            match tidy:
                case m.Ref():
                    tidy = self._tidy(tidy, is_left)
                case m.Anything():
                    tidy = ANYTHING
                case m.Object(extras=[extra]) if _is_free(extra):
                    tidy = replace(tidy, extras=())
                case m.Array(m.Nothing()) if tidy.max_items == len(tidy.prefix):
                    tidy = replace(tidy, max_items=None)
                case m.Union(exclusive=False):
                    tidy = _joined([self._tidy(arm, is_left) for arm in tidy.arms])
                case m.Boolean() | m.Null():
                    tidy = m.Enum(tuple(literals(tidy) or ()))
            self._tidied[node] = self._tidied[tidy] = tidy
            if is_left:
                self._on_the_left.add(tidy)
        return tidy


def _is_free(extra: m.Extra) -> bool:
    return isinstance(resolve(extra.type), m.Anything)


def _joined(parts: list[m.Type]) -> m.Type:
    """Their union, flat and in order, with all its literals as one arm."""
    arms = [arm for part in parts for arm in _opened(part)]
    if ANYTHING in arms:
        return ANYTHING
    values = {json_key(v): v for e in arms if isinstance(e, m.Enum) for v in e.values}
    others = {e: None for e in arms if not isinstance(e, m.Enum | m.Nothing)}
    found: list[m.Type] = sorted(others, key=_rank)
    if values:
        found.append(m.Enum(tuple(values.values())))
    if len(found) > 1:
        return m.Union(tuple(found))
    return found[0] if found else NOTHING


def _opened(node: m.Type) -> Sequence[m.Type]:
    if isinstance(node, m.Union) and not node.exclusive:
        return node.arms if len(node.arms) <= _MOST_OPENED else [node]
    return [node]


def _rank(arm: m.Type) -> tuple[str, list[tuple[str, str]]]:
    """Equal for arms that are alike, and seldom for others."""
    fields = arm.fields if isinstance(arm, m.Object) else ()
    return type(arm).__name__, sorted((each.key, _tag(each.type)) for each in fields)


def _tag(node: m.Type) -> str:
    node = resolve(node)
    return repr(node.values) if isinstance(node, m.Enum) and not node.values[1:] else ""
