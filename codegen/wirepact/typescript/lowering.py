"""Say what each surveyed type means as JSON.

The checker's type always decides the meaning. The syntax beside it is a hint, which
gives names, lines and order, and is used only where it has that very type.
"""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from wirepact import model as m
from wirepact.shapes import json_key
from wirepact.typescript.comments import notes_of
from wirepact.typescript.definitions import Definitions
from wirepact.typescript.exports import Export
from wirepact.typescript.origins import indexed_member, queried_variable, strings_in
from wirepact.typescript.protocol import ElementFlag, Type, TypeFlag
from wirepact.typescript.survey import (
    Behaviour,
    Items,
    Property,
    Record,
    Same,
    Survey,
    identity_of,
)
from wirepact.typescript.syntax import TYPE_KINDS, Kind, Node
from wirepact.typescript.templates import pattern_of

_BRAND_KEY = re.compile("_{1,2}(?:brand|flavou?r)_{0,2}", re.IGNORECASE)
_ELEMENT_WRAPPERS = (Kind.NAMED_TUPLE_MEMBER, Kind.OPTIONAL_TYPE, Kind.REST_TYPE)
_UNSENDABLE = {
    TypeFlag.BIGINT: "A bigint is not JSON: JSON.stringify throws on it.",
    TypeFlag.SYMBOL: "A symbol is not JSON: JSON.stringify leaves it out.",
}
_FUNCTION = "A function is not JSON: JSON.stringify leaves it out."


def lower_exports(
    survey: Survey, exports: Mapping[Export, Node]
) -> dict[str, m.Definition]:
    """The definitions of those exports that are data, by name."""
    data = {
        export: node
        for export, node in exports.items()
        if not _is_code(survey.reach.types[node], survey)
    }
    definitions = Definitions(data)
    lowering = _Lowering(survey, definitions, data.values())
    for definition, node, declaration in definitions.unfilled:
        definition.type = lowering.declared(node, declaration)
        arguments = (node.part("type") or node).listed("arguments")
        sources = (definitions.known(survey.reach.names.get(e)) for e in arguments)
        definition.merged = tuple(filter(None, sources))
    return definitions.exported


def _is_code(type: Type, survey: Survey) -> bool:
    """Whether it is a function, or an interface of nothing but functions."""

    def is_function(type: Type) -> bool:
        arms = survey.arms(type).types
        return bool(arms) and all(
            survey.structures.get(e.id) == Behaviour() for e in arms
        )

    record = survey.structures.get(type.id)
    if isinstance(record, Record) and record.properties and not record.indexes:
        return all(is_function(each.type) for each in record.properties)
    return is_function(type)


@dataclass
class _InProgress:
    definition: m.Definition | None = None


class _Lowering:
    def __init__(
        self, survey: Survey, definitions: Definitions, exported: Iterable[Node]
    ) -> None:
        self._survey = survey
        self._types = survey.reach.types
        self._definitions = definitions
        self._done: dict[tuple[int, Node | None], m.Type] = {}
        self._fields: dict[tuple[Node, str, int, bool], m.Field] = {}
        self._open: dict[int, _InProgress] = {}
        # For a type that comes with no syntax, as from `z.infer` or a type argument.
        self._declaration_of: dict[frozenset[int], Node] = {}
        named = dict.fromkeys([*exported, *survey.reach.names.values()])
        for node in sorted(named, key=self._is_second_name):
            type = self._types[node]
            if type.id in survey.structures or type.id in survey.members:
                arms = survey.arms(type).types
                if self._deserves_a_name(arms):
                    self._declaration_of.setdefault(identity_of(arms), node)

    def _is_second_name(self, declaration: Node) -> bool:
        if not (written := declaration.part("type")):
            return False
        return (
            written in self._survey.reach.names or written.kind == Kind.INDEXED_ACCESS
        )

    def _deserves_a_name(self, arms: Sequence[Type]) -> bool:
        """Whether a type that equals a named one is likely to have come from it."""
        if len(arms) == 1:
            record = self._survey.structures.get(arms[0].id)
            return isinstance(record, Record) and bool(record.properties)
        common = (
            TypeFlag.STRING | TypeFlag.NUMBER | TypeFlag.BOOLEAN_LITERAL | TypeFlag.NULL
        )
        return sum(not each.flags & common for each in arms) > 1

    def declared(self, node: Node, declaration: Node) -> m.Type:
        """The body of a named type. The nodes differ for a generic one at its defaults."""
        if node is not declaration:
            arms = self._survey.arms(self._types[node]).types
            return self._unnamed(arms, None, declaration)
        return self._written(node.part("type") or node)

    def _lower(self, type: Type, hints: Iterable[Node | None], near: Node) -> m.Type:
        """Its JSON values, of which `undefined` is none."""
        identity = self._survey.arms(type).identity
        if hint := next((each for each in hints if self._fits(each, identity)), None):
            return self._written(hint)
        arms = self._survey.arms(type).types
        # `T | null` is a new union, so look for the name of `T` too.
        nulls = [each for each in arms if each.flags & TypeFlag.NULL]
        others = [each for each in arms if not each.flags & TypeFlag.NULL]
        for core, rest in ((arms, []), (others, nulls)):
            if declaration := self._declaration_of.get(identity_of(core)):
                named = m.Ref(self._definitions.of(declaration), at=near.at)
                return _union([named, *(m.Null(at=near.at) for _ in rest)], near)
        return self._unnamed(arms, None, near)

    def _fits(self, hint: Node | None, identity: frozenset[int]) -> bool:
        written = self._types.get(hint) if hint else None
        if not written or (
            written.flags & TypeFlag.UNION and written.id not in self._survey.members
        ):
            return False
        its = self._survey.arms(written).identity
        return its is identity or its == identity

    def _written(self, node: Node) -> m.Type:
        type = self._types[node]
        if declaration := self._survey.reach.names.get(node):
            return m.Ref(self._definitions.of(declaration), at=node.at)
        if node.kind == Kind.PARENTHESIZED_TYPE:
            return self._written(node.children()[0])
        # `unknown` and `any` swallow the arms beside them.
        is_top = type.flags & (TypeFlag.ANY | TypeFlag.UNKNOWN)
        if node.kind == Kind.UNION_TYPE and not is_top:
            return _union([self._written(each) for each in node.children()], node)
        if node.kind == Kind.ENUM and self._lists_every_member(node):
            return _union(
                [self._written(each) for each in node.listed("members")], node
            )
        # The checker's replies spoil a lone surrogate, which the syntax keeps.
        if node.kind == Kind.LITERAL_TYPE and type.flags & TypeFlag.STRING_LITERAL:
            return m.Enum((node.children()[0].text,), at=node.at)
        arms = self._survey.arms(type)
        member = indexed_member(node, self._survey.reach.names)
        if (origin := member and member.part("type")) and self._fits(
            origin, arms.identity
        ):
            return self._written(origin)
        return self._listed(arms.types, node) or self._unnamed(arms.types, node, node)

    def _listed(self, arms: list[Type], node: Node) -> m.Type | None:
        """Strings that a variable lists, each at its line there."""
        if len(arms) < 2 or not all(e.flags & TypeFlag.STRING_LITERAL for e in arms):
            return None
        variable = queried_variable(node, self._survey.reach.variables)
        places = strings_in(variable) if variable else {}
        if not variable or not all(each.value in places for each in arms):
            return None
        values = sorted((each.value for each in arms), key=lambda v: places[v].pos)
        return _union([m.Enum((v,), at=places[v].at) for v in values], variable)

    def _lists_every_member(self, enum: Node) -> bool:
        members = [self._types[each] for each in enum.listed("members")]
        return self._fits(enum, identity_of(members))

    def _unnamed(self, arms: list[Type], hint: Node | None, near: Node) -> m.Type:
        if len(arms) == 1:
            return self._single(arms[0], hint, near)
        truths = [each for each in arms if each.flags & TypeFlag.BOOLEAN_LITERAL]
        if len({each.value for each in truths}) == 2:
            arms = [each for each in arms if not each.flags & TypeFlag.BOOLEAN_LITERAL]
            return _union([m.Boolean(at=near.at), *self._each(arms, near)], near)
        return _union(self._each(arms, near), near)

    def _each(self, arms: list[Type], near: Node) -> list[m.Type]:
        nulls_last = sorted(arms, key=lambda each: each.flags & TypeFlag.NULL)
        return [
            self._lower(each, (), self._tag_of(each) or near) for each in nulls_last
        ]

    def _tag_of(self, arm: Type) -> Node | None:
        """Where an arm with no syntax and no name of its own is told from the others."""
        record = self._survey.structures.get(arm.id)
        if (
            isinstance(record, Record)
            and identity_of([arm]) not in self._declaration_of
        ):
            for each in record.properties:
                if each.type.flags & TypeFlag.LITERAL and each.declarations:
                    return each.declarations[-1]
        return None

    def _single(self, type: Type, hint: Node | None, near: Node) -> m.Type:
        structure = self._survey.structures.get(type.id)
        match structure:
            case None:
                return self._simple(type, near.at)
            case Same(core) if core.flags & TypeFlag.TEMPLATE:
                return self._text(self._survey.members[type.id], near.at)
            case Same(core):
                return self._single(core, None, near)
            case Behaviour():
                return m.Unsendable(_reason(structure), at=near.at)
        if done := self._done.get((type.id, hint)):
            return done
        if cycle := self._open.get(type.id):
            cycle.definition = cycle.definition or self._definitions.inner(
                _cycle_name(near), near
            )
            return m.Ref(cycle.definition, at=near.at)
        progress = self._open[type.id] = _InProgress()
        if isinstance(structure, Items):
            lowered: m.Type = self._array(structure, hint, near)
        else:
            lowered = self._object(type, structure, hint, near)
        del self._open[type.id]
        if progress.definition:
            progress.definition.type = lowered
            lowered = m.Ref(progress.definition, at=near.at)
        self._done[type.id, hint] = lowered
        return lowered

    def _simple(self, type: Type, at: m.Location) -> m.Type:
        flags = type.flags
        if flags & TypeFlag.NUMBER_LITERAL and not math.isfinite(float(type.value)):
            return m.Unsendable(f"{type.value} is not JSON: it is sent as null.", at=at)
        if flags & TypeFlag.LITERAL:
            return m.Enum((type.value,), at=at)
        if flags & (TypeFlag.STRING | TypeFlag.TEMPLATE):
            return self._text([type], at)
        if flags & (TypeFlag.ANY | TypeFlag.UNKNOWN):
            return m.Anything(unchecked=bool(flags & TypeFlag.ANY), at=at)
        for flag, node in _PLAIN.items():
            if flags & flag:
                return node(at=at)
        reasons = (reason for flag, reason in _UNSENDABLE.items() if flags & flag)
        return m.Unsendable(
            next(reasons, "An open type parameter has no JSON form."), at=at
        )

    def _text(self, types: Iterable[Type], at: m.Location) -> m.String:
        templates = (each for each in types if each.flags & TypeFlag.TEMPLATE)
        patterns = (pattern_of(each, self._survey) for each in templates)
        return m.String(patterns=tuple(filter(None, patterns)), at=at)

    def _array(self, items: Items, hint: Node | None, near: Node) -> m.Array:
        hints = _inner_hints(hint)
        lowered = []
        for place, type in enumerate(items.types):
            flag = items.flags[place] if items.flags else 0
            element = self._lower(type, hints[place : place + 1], near)
            # JSON.stringify writes an undefined item as null.
            if (
                self._survey.arms(type).may_be_undefined
                and flag != ElementFlag.OPTIONAL
            ):
                element = _union([element, m.Null(at=near.at)], near)
            lowered.append(element)
        fixed = (ElementFlag.REQUIRED, ElementFlag.OPTIONAL)
        length = next((i for i, f in enumerate([*items.flags, 0]) if f not in fixed))
        return m.Array(
            _union(lowered[length:], near),
            prefix=tuple(lowered[:length]),
            min_items=items.flags.count(ElementFlag.REQUIRED),
            max_items=None if lowered[length:] else length,
            at=near.at,
        )

    def _object(
        self, type: Type, record: Record, hint: Node | None, near: Node
    ) -> m.Object:
        arguments = list(_last_arguments(hint))
        is_meet = type.flags & TypeFlag.INTERSECTION
        fields = [
            self._field(each, arguments, near)
            for each in record.properties
            if not (is_meet and _BRAND_KEY.fullmatch(each.key))
        ]
        extras = []
        for index in record.indexes:
            place = index.declaration or near
            value = self._lower(index.type, [place.part("type"), *arguments], place)
            extras.append(
                m.Extra(value, pattern_of(index.key, self._survey), at=place.at)
            )
        bases = [
            m.Ref(self._definitions.of(each), at=near.at)
            for each in self._bases(type, hint)
        ]
        return m.Object(tuple(fields), tuple(extras), bases=tuple(bases), at=near.at)

    def _bases(self, type: Type, hint: Node | None) -> Iterable[Node]:
        """The named types that an interface extends, or an intersection joins."""
        if hint and hint.kind == Kind.INTERFACE:
            written = (
                n for clause in hint.listed("heritage") for n in clause.children()
            )
            found = map(self._survey.reach.names.get, written)
            return (
                each
                for each in found
                if each and self._types[each].id in self._survey.structures
            )
        members = self._survey.members.get(type.id, ())
        return filter(
            None, (self._declaration_of.get(identity_of([e])) for e in members)
        )

    def _field(self, member: Property, arguments: list[Node], near: Node) -> m.Field:
        # An intersection's member has several declarations; the narrowest one counts.
        arms = self._survey.arms(member.type)
        declarations = member.declarations[::-1]
        fitting = (
            each
            for each in declarations
            if self._fits(each.part("type"), arms.identity)
        )
        declaration = next(fitting, declarations[0] if declarations else None)
        place = declaration or near
        # An inherited field is the very node that its base holds.
        identity = (place, member.key, member.type.id, member.optional)
        if identity in self._fields:
            return self._fields[identity]
        name = declaration and declaration.part("name")
        hints = [declaration.part("type")] if declaration else [*arguments]
        is_spoilt = "\ufffd" in member.key and name and name.kind == Kind.STRING
        field = m.Field(
            name.text if name and is_spoilt else member.key,
            self._lower(member.type, hints, place),
            required=not (member.optional or arms.may_be_undefined),
            notes=notes_of(declaration) if declaration else m.NO_NOTES,
            at=(name or place).at,
        )
        self._fields[identity] = field
        return field


_PLAIN: dict[int, type[m.Number | m.Null | m.Object | m.Nothing]] = {
    TypeFlag.NUMBER: m.Number,
    TypeFlag.NULL: m.Null,
    TypeFlag.NON_PRIMITIVE: m.Object,
    TypeFlag.NEVER: m.Nothing,
}


def _reason(behaviour: Behaviour) -> str:
    if behaviour.name in ("", "Function"):
        return _FUNCTION
    if behaviour.has_to_json:
        fate = "it is sent as what its toJSON gives, and does not come back"
    else:
        fate = "JSON.stringify does not keep its contents"
    article = "An" if behaviour.name[0] in "AEIO" else "A"
    return f"{article} {behaviour.name} is not JSON: {fate}."


def _inner_hints(hint: Node | None) -> list[Node]:
    """The syntax of an array's item, or of each item of a tuple."""
    if not hint or hint.kind not in TYPE_KINDS:
        return []
    if hint.kind == Kind.TYPE_OPERATOR:
        return _inner_hints(hint.children()[0])
    if hint.kind not in (Kind.ARRAY_TYPE, Kind.TUPLE_TYPE):
        return hint.listed("arguments")
    hints = []
    for node in hint.children():
        is_rest = node.source.startswith("...")
        while node.kind in _ELEMENT_WRAPPERS:
            node = node.children()[-1]
        hints.append(next(iter(_inner_hints(node)), node) if is_rest else node)
    return hints


def _last_arguments(hint: Node | None) -> Iterator[Node]:
    """Where the value's syntax may be, as in `Readonly<Record<Key, Value>>`."""
    while hint and (arguments := hint.listed("arguments")):
        hint = arguments[-1]
        yield hint


def _cycle_name(near: Node) -> str:
    """Names a generic type's instance that holds itself, by the declaration around it."""
    names = [name.source for n in (near, *near.ancestors()) if (name := n.part("name"))]
    return f"{names[-1] if names else 'Nested'}Node"


def _union(arms: list[m.Type], near: Node) -> m.Type:
    """Literals that stand together on one line become one arm."""
    merged: list[m.Type] = []
    possible = (each for each in arms if not isinstance(each, m.Nothing))
    for at, run in groupby(possible, lambda each: isinstance(each, m.Enum) and each.at):
        if at:
            values = {
                json_key(v): v for e in run if isinstance(e, m.Enum) for v in e.values
            }
            merged.append(m.Enum(tuple(values.values()), at=at))
        else:
            merged += run
    if len(merged) == 1:
        return merged[0]
    return m.Union(tuple(merged), at=near.at) if merged else m.Nothing(at=near.at)
