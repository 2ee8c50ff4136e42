"""Narrow a type to the values whose keys its schema declares.

Where it is not plain which keys are declared, a part keeps all its values. That may
report a change that no writer would show, but it hides none.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import combinations

from wirepact import model as m
from wirepact.compare.goals import ANYTHING, NOTHING, Found, Goal
from wirepact.compare.objects import key_patterns, member_types
from wirepact.compare.search import Search
from wirepact.shapes import children, resolve, shape_children, static, walk

_MOST_BLENDED_ARMS = 8


def declared_only(node: m.Type, search: Search, blends: bool) -> m.Type:
    """Narrows this node alone. With `blends`, a value may use two arms of an `anyOf`."""
    match node:
        case m.Object() if _is_silent(node) and node.min_properties <= len(node.fields):
            rest = m.Extra(NOTHING, unless=tuple(key_patterns([node])))
            return replace(node, extras=(*node.extras, rest))
        case m.Array() if _speak_of_keys(each.type for each in node.contains):
            return _whole(node)
        case m.Union(exclusive=True):
            # A value must still fit only one of the arms as they were written.
            arms = m.Union(node.arms)
            return m.Refined(arms, (node,)) if may_overlap(node, search) else arms
        case m.Union() if blends:
            return replace(node, arms=(*node.arms, *_blends(node, search)))
        case m.Refined():
            return m.Refined(
                _beside(node.base, node.conditions, search), node.conditions
            )
    return node


def sparing(
    node: m.Type, search: Search, narrowed: Callable[[m.Type], m.Type]
) -> m.Type:
    """The node, less the narrowing of each part that it would leave with no value.

    Such a part, like an object that must not be empty, plainly has keys of its own.
    With no value, it would make every change to the types around it look safe.
    """

    def has_values(part: m.Type, *also: m.Type) -> bool:
        return isinstance(search.ask(Goal((narrowed(part), *also))), Found)

    match node:
        case m.Union(exclusive=True) if may_overlap(node, search):
            arms = (a if has_values(a, node) else _whole(a) for a in node.arms)
            return replace(node, arms=tuple(arms))
        case m.Refined() | m.Array(unique=True) if not has_values(node):
            return _whole(node)
        case m.Object() if node.min_properties and not has_values(node):
            return _whole(node)
    return node


def may_overlap(union: m.Union, search: Search) -> bool:
    index = search.outlines.index(union)
    return any(len(index.overlapping(search.outlines.of(a))) > 1 for a in union.arms)


def keys_of(nodes: Iterable[m.Type]) -> list[str]:
    """The keys that these types or conditions name in the value itself."""
    objects = (each for each in _on_one_value(nodes) if isinstance(each, m.Object))
    return list(dict.fromkeys(field.key for each in objects for field in each.fields))


def _on_one_value(nodes: Iterable[m.Type]) -> Iterator[m.Type]:
    def below(node: m.Type) -> Iterable[m.Type]:
        if isinstance(node, m.Opaque):
            return (node.restated.type,)
        return () if isinstance(node, m.Object | m.Array) else children(node)

    return walk(nodes, below)


def _is_silent(node: m.Object) -> bool:
    """Whether it says nothing of other keys. `propertyNames` makes it a map."""
    return not node.keys and all(each.pattern is not None for each in node.extras)


def _whole(node: m.Type) -> m.Type:
    """Out of the narrowing's reach, since that leaves conditions as they are."""
    return m.Refined(ANYTHING, (node,))


def _speak_of_keys(nodes: Iterable[m.Type]) -> bool:
    return any(
        isinstance(each, m.Opaque)
        or (isinstance(each, m.Object) and bool(each.fields or each.extras))
        for each in walk(nodes)
    )


def _blends(union: m.Union, search: Search) -> Iterator[m.Type]:
    outline = search.outlines.of
    objects = [each for each in union.arms if isinstance(static(each), m.Object)]
    for ours, theirs in (
        combinations(objects, 2) if len(objects) <= _MOST_BLENDED_ARMS else ()
    ):
        if not outline(ours).excludes(outline(theirs)):
            yield m.Refined(ours, (theirs,))


def _beside(base: m.Type, conditions: tuple[m.Type, ...], search: Search) -> m.Type:
    """The same values, with what the conditions declare made part of the base."""
    parts = list(_on_one_value(conditions))
    if any(isinstance(e, m.Opaque) and e.restated.type is e for e in parts):
        return _whole(base)
    objects = [each for each in parts if isinstance(each, m.Object)]
    items = [c for each in parts if isinstance(each, m.Array) for c in children(each)]
    extras = [e.type for each in objects for e in each.extras]
    admits_more = any(not isinstance(resolve(each), m.Nothing) for each in extras)
    keys = keys_of(objects)

    def joined(own: m.Type, said: Iterable[m.Type]) -> m.Type:
        """A part's type, given all that the conditions say of that part."""
        others = tuple(
            e for e in said if _speak_of_keys([e]) and not search.same(e, own)
        )
        if not others or _speak_of_keys([own]):
            return _whole(own) if others else own
        return m.Refined(m.Union((*others, _whole(m.Not(m.Union(others))))), (own,))

    def declaring_object(node: m.Object) -> m.Object:
        new = [m.Field(k, ANYTHING, False) for k in keys if not member_types(node, k)]
        fields = (
            replace(
                f,
                type=joined(
                    f.type, (t for e in objects for t in member_types(e, f.key))
                ),
            )
            for f in (*node.fields, *new)
        )
        said = [c for each in objects for c in shape_children(each)]
        rules = [replace(e, type=joined(e.type, said)) for e in node.extras]
        rules += [m.Extra(ANYTHING)] * (admits_more and _is_silent(node))
        return replace(node, fields=tuple(fields), extras=tuple(rules))

    def declaring(node: m.Type) -> m.Type:
        match body := resolve(node):
            case m.Array():
                prefix = tuple(joined(each, items) for each in body.prefix)
                return replace(body, prefix=prefix, items=joined(body.items, items))
            case m.Object():
                return declaring_object(body)
            case m.Union():
                return replace(body, arms=tuple(map(declaring, body.arms)))
            case m.Refined():
                return replace(body, base=declaring(body.base))
        return node

    if not (keys or items or admits_more):
        return base
    # Behind a reference, since the base may hold this very node.
    return m.Ref(m.Definition("Declared", declaring(base)))
