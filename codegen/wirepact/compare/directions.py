"""What one side sends and what the other accepts, as types that the search can take."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

from wirepact import model as m
from wirepact.compare.declared import declared_only, sparing
from wirepact.compare.differences import Mode
from wirepact.compare.goals import ANYTHING
from wirepact.compare.search import Search

View = Callable[[m.Type], m.Type]


@dataclass(frozen=True, eq=False)
class Direction:
    writer: int  # 0 is the left side, and 1 the right.
    sent: View
    accepted: View

    @property
    def reader(self) -> int:
        return 1 - self.writer


def unchanged(node: m.Type) -> m.Type:
    return node


def directions(search: Search, mode: Mode, loosen: View) -> tuple[Direction, Direction]:
    """From left to right, and back."""
    if mode == "exact" and loosen is unchanged:
        return Direction(0, unchanged, unchanged), Direction(1, unchanged, unchanged)
    left = unchanged if loosen is unchanged else _Rewriting(loosen)
    right = _Rewriting(_sendable) if mode == "mirror" else unchanged

    def sent(accepted: View) -> View:
        if mode == "exact":
            return unchanged

        def narrow(node: m.Type) -> m.Type:
            return declared_only(_sendable(node), search, blends=mode == "declared")

        plainly = _Rewriting(narrow)
        rewriting = _Rewriting(lambda node: narrow(sparing(node, search, plainly)))

        def bound(node: m.Type, result: m.Type) -> None:
            search.supersets[result] = accepted(node)

        rewriting.on_result = bound
        return rewriting

    return Direction(0, sent(left), right), Direction(1, sent(right), left)


class _Rewriting:
    """Applies a change to each node of a type's shape. Conditions stay as they are."""

    def __init__(self, change: View) -> None:
        self.on_result: Callable[[m.Type, m.Type], None] = lambda node, result: None
        self._change = change
        self._copies: dict[m.Definition, m.Definition] = {}
        self._unfilled: list[m.Definition] = []
        self._rewrite = cache(self._rewritten)

    def __call__(self, node: m.Type) -> m.Type:
        result = self._rewrite(node)
        while self._unfilled:
            definition = self._unfilled.pop()
            self._copies[definition].type = self._rewrite(definition.type)
        return result

    def _rewritten(self, original: m.Type) -> m.Type:
        node, below = self._change(original), self._rewrite
        match node:
            case m.Ref(definition):
                if definition not in self._copies:
                    self._copies[definition] = m.Definition(definition.name)
                    self._unfilled.append(definition)
                return m.Ref(self._copies[definition])
            case m.Array():
                prefix = tuple(map(below, node.prefix))
                node = replace(node, items=below(node.items), prefix=prefix)
            case m.Object():
                fields = (
                    m.Field(f.key, below(f.type), f.required) for f in node.fields
                )
                extras = (
                    m.Extra(below(e.type), e.pattern, e.unless) for e in node.extras
                )
                node = replace(node, fields=tuple(fields), extras=tuple(extras))
            case m.Union():
                node = m.Union(tuple(map(below, node.arms)), node.exclusive)
            case m.Refined():
                node = m.Refined(below(node.base), node.conditions)
            case _:
                return node
        self.on_result(original, node)
        return node


def _sendable(node: m.Type) -> m.Type:
    """An unsendable part is a cause of its own, which must not hide the others."""
    return ANYTHING if isinstance(node, m.Unsendable) else node
