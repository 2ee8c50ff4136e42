"""Learn the structure of every type that the contract reaches, a level at a time."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from wirepact.typescript.origins import indexed_member
from wirepact.typescript.program import Program
from wirepact.typescript.protocol import Symbol, SymbolFlag, Type, TypeFlag
from wirepact.typescript.reach import Reach
from wirepact.typescript.syntax import Kind, Node, error_at
from wirepact.typescript.unresolved import unresolved

# An endless type passes one member again and again, in ever new instances. The first
# limit stops one that only deepens, and the second one that also branches.
MAX_SELF_NESTING = 50
_MAX_INSTANCES_NESTED_THRICE = 2000

_COMPOUND = TypeFlag.UNION | TypeFlag.INTERSECTION | TypeFlag.TEMPLATE
_TRANSPARENT = (
    Kind.UNION_TYPE,
    Kind.PARENTHESIZED_TYPE,
    Kind.ARRAY_TYPE,
    Kind.ENUM,
)
_NOT_SERIALIZED = (Kind.METHOD, Kind.GETTER, Kind.SETTER)


@dataclass(frozen=True)
class Property:
    key: str
    type: Type
    optional: bool
    declarations: Sequence[Node]


@dataclass(frozen=True)
class Index:
    key: Type
    type: Type
    declaration: Node | None


@dataclass(frozen=True)
class Record:
    properties: Sequence[Property]
    indexes: Sequence[Index]


@dataclass(frozen=True)
class Items:
    """An array has one type and no flags; a tuple has a flag for each type."""

    types: Sequence[Type]
    flags: Sequence[int] = ()


@dataclass(frozen=True)
class Behaviour:
    """A function, or an instance that is more than its data."""

    name: str = ""  # Of the instance's type.
    has_to_json: bool = False


@dataclass(frozen=True)
class Same:
    """An intersection that means what one other type does."""

    type: Type


Structure = Record | Items | Behaviour | Same


@dataclass(frozen=True)
class Arms:
    """The members of a union, or else the type itself, with `undefined` set apart."""

    types: list[Type]
    identity: frozenset[int]
    may_be_undefined: bool


def identity_of(types: Iterable[Type]) -> frozenset[int]:
    """Equal for the same members, whichever union they came in."""
    return frozenset(each.regular_type or each.id for each in types)


@dataclass(frozen=True)
class _Visit:
    type: Type
    near: Node  # The syntax to blame.
    trail: tuple[str, ...] = ()  # The members that led here from a written type.

    def through(self, step: str, type: Type, near: Node | None = None) -> _Visit:
        kept = filter(None, self.trail) if step else self.trail
        return _Visit(type, near or self.near, (*kept, step))


class Survey:
    def __init__(
        self, program: Program, roots: Collection[Node], others: Iterable[Node]
    ) -> None:
        """`roots` declare the types to survey. `others` only have to be sound."""
        self._program = program
        self.reach = Reach(program)
        self.members: dict[int, list[Type]] = {}
        self.structures: dict[int, Structure] = {}
        self._seen: set[int] = set()
        self._nested: Counter[str] = Counter()
        self._arms: dict[int, Arms] = {}
        self._written: set[Node] = set()
        self.reach.extend([*others, *roots])
        visits = [visit for root in roots for visit in self._as_written(root)]
        while visits:
            visits = self._level(visits)
        self.reach.require_well_formed()

    def arms(self, type: Type) -> Arms:
        if not (arms := self._arms.get(type.id)):
            members = self.members[type.id] if type.flags & TypeFlag.UNION else [type]
            defined = [each for each in members if not each.flags & TypeFlag.UNDEFINED]
            arms = Arms(defined, identity_of(defined), len(defined) < len(members))
            self._arms[type.id] = arms
        return arms

    def _as_written(self, root: Node | None) -> list[_Visit]:
        """The types that the syntax names, which a union may have swallowed."""
        visits = []
        stack = [root] if root else []
        while stack:
            node = stack.pop()
            if node in self._written or node not in self.reach.types:
                continue
            self._written.add(node)
            visits.append(_Visit(self.reach.types[node], node))
            stack += filter(None, [self.reach.names.get(node), node.part("type")])
            stack += (
                n
                for clause in node.listed("heritage")
                for n in clause.children()
                if n in self.reach.names
            )
            if member := indexed_member(node, self.reach.names):
                stack += filter(None, [member.part("type")])
            if node.kind in _TRANSPARENT:
                stack += node.children()
        return visits

    def _level(self, visits: list[_Visit]) -> list[_Visit]:
        fresh = []
        for visit in sorted(visits, key=lambda each: len(each.trail)):
            if visit.type.id not in self._seen:
                self._seen.add(visit.type.id)
                self._require_finite(visit)
                fresh.append(visit)
                if visit.type.is_error:
                    raise unresolved(self._program, visit.near)
        below = self._expand_compounds(_having(_COMPOUND, fresh))
        objects = _having(TypeFlag.OBJECT | TypeFlag.INTERSECTION, fresh)
        objects = [each for each in objects if each.type.id not in self.structures]
        verdicts = self._program.are_arrays(_types(objects))
        arrays = [each for each, yes in zip(objects, verdicts, strict=True) if yes]
        others = [each for each, yes in zip(objects, verdicts, strict=True) if not yes]
        return below + self._expand_arrays(arrays) + self._expand_records(others)

    def _require_finite(self, visit: _Visit) -> None:
        depth = visit.trail.count(visit.trail[-1]) if visit.trail else 0
        if depth >= 3:
            self._nested[visit.trail[-1]] += 1
            count = self._nested[visit.trail[-1]]
            if depth > MAX_SELF_NESTING or count > _MAX_INSTANCES_NESTED_THRICE:
                raise error_at(
                    visit.near,
                    "This type expands without end: each level holds a new instance of the same generic type.",
                    "Make it refer to itself with unchanged type arguments, or exclude the exports that reach it.",
                )

    def _expand_compounds(self, visits: list[_Visit]) -> list[_Visit]:
        self._learn_members(_types(visits))
        below = [
            _Visit(each, visit.near, visit.trail)
            for visit in visits
            if not visit.type.flags & TypeFlag.INTERSECTION
            for each in self.members[visit.type.id]
        ]
        meets = _having(TypeFlag.INTERSECTION, visits)
        for visit, reduced in zip(
            meets, self._program.reduced(_types(meets)), strict=True
        ):
            members = self.members[visit.type.id]
            # An object beside a primitive or a tuple is a brand, which no value carries.
            cores = [
                e for e in members if e.flags & TypeFlag.PRIMITIVE or e.is_tuple_type
            ]
            if reduced.flags & TypeFlag.NEVER:
                cores = [reduced]
            if cores:
                self.structures[visit.type.id] = Same(cores[0])
                below += [_Visit(each, visit.near, visit.trail) for each in cores]
        return below

    def _learn_members(self, types: Iterable[Type]) -> None:
        new = {each.id: each for each in types if each.id not in self.members}
        members = self._program.members(list(new.values()))
        self.members.update(zip(new, members, strict=True))

    def _expand_arrays(self, visits: list[_Visit]) -> list[_Visit]:
        program = self._program
        tuples = [each for each in visits if each.type.is_tuple_type]
        lists = [each for each in visits if not each.type.is_tuple_type]
        layouts = program.tuple_layouts(_types(tuples))
        found = [
            Items(types[: len(layout.element_flags)], layout.element_flags)
            for types, layout in zip(
                program.arguments(_types(tuples)), layouts, strict=True
            )
        ] + [
            Items([i.value_type for i in indexes if i.key_type.flags & TypeFlag.NUMBER])
            for indexes in program.indexes(_types(lists))
        ]
        below = []
        for visit, items in zip(tuples + lists, found, strict=True):
            self.structures[visit.type.id] = items
            below += [visit.through("", each) for each in items.types]
        return below

    def _expand_records(self, visits: list[_Visit]) -> list[_Visit]:
        program = self._program
        types = _types(visits)
        data: list[tuple[_Visit, list[Symbol]]] = []
        answers = zip(
            program.properties(types), program.are_callable(types), strict=True
        )
        for visit, (symbols, is_callable) in zip(visits, answers, strict=True):
            if behaviour := self._behaviour(visit.type, symbols, is_callable):
                self.structures[visit.type.id] = behaviour
            else:
                data.append((visit, [s for s in symbols if self._is_serialized(s)]))
        symbol_types = iter(program.types_of([s for _, each in data for s in each]))
        all_indexes = program.indexes([visit.type for visit, _ in data])
        below = []
        declarations: list[Node] = []
        spellings: list[tuple[Node, Type]] = []
        for (visit, symbols), infos in zip(data, all_indexes, strict=True):
            properties = []
            for symbol in symbols:
                nodes = program.nodes(symbol.declarations)
                optional = bool(symbol.flags & SymbolFlag.OPTIONAL)
                member = Property(symbol.spelling, next(symbol_types), optional, nodes)
                properties.append(member)
                declarations += nodes
                spellings += ((each, member.type) for each in nodes)
                step = nodes[0].handle if nodes else f".{member.key}"
                below.append(visit.through(step, member.type, _first(nodes)))
            indexes = [
                Index(
                    each.key_type,
                    each.value_type,
                    _first(program.nodes([each.declaration])),
                )
                for each in infos
                if not each.key_type.flags & TypeFlag.SYMBOL
            ]
            for index in indexes:
                below += [
                    visit.through("", t, index.declaration)
                    for t in (index.key, index.type)
                ]
                if index.declaration and (value := index.declaration.part("type")):
                    declarations.append(value)
                    spellings.append((index.declaration, index.type))
            self.structures[visit.type.id] = Record(properties, indexes)
        self.reach.extend(declarations)
        return self._written_hints(spellings) + below

    def _written_hints(self, members: list[tuple[Node, Type]]) -> list[_Visit]:
        """What each declaration writes, unless its member has some other type.

        In a mapped type it may: a `z.infer` field is declared as a whole zod class.
        """
        self._learn_members(t for _, t in members if t.flags & TypeFlag.UNION)
        visits = []
        for declaration, type in members:
            node = declaration.part("type")
            if node and (written := self.reach.types.get(node)):
                is_union = written.flags & TypeFlag.UNION
                if is_union or self.arms(written).identity == self.arms(type).identity:
                    visits += self._as_written(node)
        return visits

    def _behaviour(
        self, type: Type, symbols: list[Symbol], is_callable: bool
    ) -> Behaviour | None:
        if is_callable:
            return Behaviour()
        has_to_json = any(
            each.name == "toJSON" and each.flags & SymbolFlag.METHOD for each in symbols
        )
        # An Error has no method of its own, but JSON.stringify skips its properties.
        if has_to_json or any(
            self._program.is_built_in(each.declarations[0])
            for each in symbols
            if each.declarations
            and (each.flags & SymbolFlag.METHOD or each.name == "stack")
        ):
            return Behaviour(self._program.spelling(type), has_to_json)
        return None

    def _is_serialized(self, symbol: Symbol) -> bool:
        """Whether JSON.stringify sees it: no symbol key, `#private` or class method."""
        if symbol.name.startswith(("__@", "__#")):
            return False
        return not any(
            node.kind in _NOT_SERIALIZED and next(node.ancestors()).kind == Kind.CLASS
            for node in self._program.nodes(symbol.declarations)
        )


def _having(flags: int, visits: list[_Visit]) -> list[_Visit]:
    return [each for each in visits if each.type.flags & flags]


def _types(visits: list[_Visit]) -> list[Type]:
    return [each.type for each in visits]


def _first(nodes: Sequence[Node]) -> Node | None:
    return nodes[0] if nodes else None
