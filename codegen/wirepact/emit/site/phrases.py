"""Say what a type accepts, in words that belong to no programming language."""

import json
from collections.abc import Iterable, Iterator, Mapping

from markupsafe import Markup

from wirepact import model as m
from wirepact import shapes

_WORDS: dict[type, str] = {
    m.Anything: "any value",
    m.Nothing: "no value",
    m.Null: "null",
    m.Boolean: "boolean",
    m.String: "string",
}
_SEE_SCHEMA = Markup("rules that only the schema states")


def code(text: object) -> Markup:
    return Markup("<code>{}</code>").format(text)


def literal(value: m.Json) -> Markup:
    text = json.dumps(value, ensure_ascii=False)
    return Markup('<code class="literal">{}</code>').format(text)


def link(definition: m.Definition) -> Markup:
    return Markup('<a class="ref" href="#{0}">{0}</a>').format(definition.name)


def _joined(parts: Iterable[Markup], word: str) -> Markup:
    return Markup(' <span class="word">{}</span> ').format(word).join(parts)


def _range(low: int, high: int | None, one: str, many: str) -> Iterator[Markup]:
    noun = one if (low if high is None else high) == 1 else many
    if low == high:
        yield Markup("exactly {:,} {}").format(low, noun)
    elif low and high is not None:
        yield Markup("{:,} to {:,} {}").format(low, high, noun)
    elif low:
        yield Markup("at least {:,} {}").format(low, noun)
    elif high is not None:
        yield Markup("at most {:,} {}").format(high, noun)


class Phrases:
    """Each of the `definitions` becomes a link within the contract's page."""

    def __init__(self, definitions: Mapping[str, m.Definition]) -> None:
        self.definitions = definitions
        self._spelled_out: set[m.Definition] = set()

    def kind(self, node: m.Type) -> Markup:
        """The type, less the constraints on the value itself."""
        match node:
            case m.Ref():
                return self._reference(node.definition)
            case m.Refined():
                return self.kind(node.base)
            case m.Enum():
                return _joined(map(literal, node.values), "or")
            case m.Number():
                return Markup("integer" if node.integer else "number")
            case m.Union():
                arms = _joined(map(self.whole, node.arms), "or")
                return (
                    Markup("exactly one of {}").format(arms)
                    if _overlaps(node)
                    else arms
                )
            case m.Array():
                return self._array(node)
            case m.Object():
                return self._object(node)
            case m.MaxBytes():
                return Markup("at most {:,} bytes as compact JSON").format(node.limit)
            case m.Not():
                return Markup("not {}").format(self._grouped(node.type))
            case m.Conditional():
                return self._conditional(node)
        return Markup(_WORDS.get(type(node), _SEE_SCHEMA))

    def constraints(self, node: m.Type) -> list[Markup]:
        """What else a value of `kind(node)` must satisfy."""
        match node:
            case m.Refined():
                kinds = shapes.kinds(node.base)
                conditions = (_narrowed(each, kinds) for each in node.conditions)
                return [*self.constraints(node.base), *map(self.whole, conditions)]
            case m.Number():
                return list(_number_constraints(node))
            case m.String():
                return list(_string_constraints(node))
            case m.Array():
                return list(self._array_constraints(node))
            case m.Object():
                return list(self._object_constraints(node))
        return []

    def whole(self, node: m.Type) -> Markup:
        """The type with its constraints, as one phrase."""
        kind = self.kind(node)
        if constraints := self.constraints(node):
            return Markup("{} ({})").format(kind, Markup("; ").join(constraints))
        return kind

    def _grouped(self, node: m.Type) -> Markup:
        has_choice = isinstance(node, m.Union | m.Conditional) or (
            isinstance(node, m.Enum) and len(node.values) > 1
        )
        return Markup("({})" if has_choice else "{}").format(self.whole(node))

    def _reference(self, definition: m.Definition) -> Markup:
        if self.definitions.get(definition.name) is definition:
            return link(definition)
        # It has no section to link to. Spelling it out once ends cycles and blow-ups.
        if definition in self._spelled_out:
            return _SEE_SCHEMA
        self._spelled_out.add(definition)
        return self._grouped(definition.type)

    def _array(self, node: m.Array) -> Markup:
        if not node.prefix:
            if isinstance(node.items, m.Nothing):
                return Markup("empty array")
            return Markup("array of {}").format(self._grouped(node.items))
        items = list(map(self.whole, node.prefix))
        if not isinstance(node.items, m.Nothing):
            items.append(Markup("…{}").format(self._grouped(node.items)))
        return Markup("array [{}]").format(Markup(", ").join(items))

    def _object(self, node: m.Object) -> Markup:
        if values := _map_values(node):
            return Markup("map of {}").format(self._grouped(values))
        if not node.fields:
            return Markup("object")
        return Markup("object with {}").format(
            _joined(map(self._field, node.fields), "and")
        )

    def _field(self, field: m.Field) -> Markup:
        key = code(field.key)
        if isinstance(field.type, m.Nothing):
            return Markup("no {}").format(key)
        if not field.required:
            key = Markup("optional {}").format(key)
        if isinstance(field.type, m.Anything):
            return key
        return Markup("{}: {}").format(key, self._grouped(field.type))

    def _conditional(self, node: m.Conditional) -> Markup:
        phrase = Markup("if {}, then {}").format(
            self.whole(node.test), self.whole(node.then)
        )
        if isinstance(node.otherwise, m.Anything):
            return phrase
        return Markup("{}; otherwise {}").format(phrase, self.whole(node.otherwise))

    def _array_constraints(self, node: m.Array) -> Iterator[Markup]:
        yield from _range(node.min_items, node.max_items, "item", "items")
        if node.unique:
            yield Markup("no two items equal")
        for each in node.contains:
            for count in _range(each.minimum, each.maximum, "item", "items"):
                yield Markup("{} of {}").format(count, self._grouped(each.type))

    def _object_constraints(self, node: m.Object) -> Iterator[Markup]:
        yield from _range(node.min_properties, node.max_properties, "key", "keys")
        if node.keys:
            yield Markup("each key: {}").format(self.whole(node.keys))
        for extra in () if _map_values(node) else node.extras:
            keys = Markup("other keys")
            if extra.pattern is not None:
                keys = Markup("keys that match {}").format(code(extra.pattern))
            if extra.unless:
                unless = _joined(map(code, extra.unless), "or")
                keys = Markup("{}, unless they match {}").format(keys, unless)
            if isinstance(extra.type, m.Nothing):
                yield Markup("no {}").format(keys)
            else:
                yield Markup("{}: {}").format(keys, self.whole(extra.type))


def _overlaps(node: m.Union) -> bool:
    """Whether "exactly one" may say more than "or" does."""
    kinds = [kind for arm in node.arms for kind in shapes.kinds(arm)]
    return node.exclusive and len(kinds) > len(set(kinds))


def _narrowed(node: m.Type, kinds: frozenset[shapes.Kind]) -> m.Type:
    """A condition without the arms for kinds of value that never reach it."""
    match node:
        case m.Not():
            return m.Not(_narrowed(node.type, kinds))
        case m.Conditional():
            parts = (node.test, node.then, node.otherwise)
            return m.Conditional(*(_narrowed(each, kinds) for each in parts))
        case m.Union():
            arms = [_narrowed(a, kinds) for a in node.arms if shapes.kinds(a) & kinds]
            if len(arms) > 1:
                return m.Union(tuple(arms), node.exclusive)
            return arms[0] if arms else m.Nothing()
    return node


def _map_values(node: m.Object) -> m.Type | None:
    """The type of every value, where the object is a plain map."""
    match node:
        case m.Object(fields=(), extras=(m.Extra(pattern=None, unless=()) as extra,)):
            return None if isinstance(extra.type, m.Nothing) else extra.type
    return None


def _number_constraints(node: m.Number) -> Iterator[Markup]:
    bounds = [
        ("at least", node.minimum),
        ("above", node.exclusive_minimum),
        ("at most", node.maximum),
        ("below", node.exclusive_maximum),
        *(("a multiple of", each) for each in node.multiple_of),
    ]
    for words, bound in bounds:
        if bound is not None:
            yield Markup("{} {}").format(words, bound)


def _string_constraints(node: m.String) -> Iterator[Markup]:
    yield from _range(node.min_length, node.max_length, "character", "characters")
    for pattern in node.patterns:
        yield Markup("matches {}").format(code(pattern))
    if node.format:
        yield Markup("format {}, not checked").format(code(node.format))
