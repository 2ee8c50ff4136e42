"""Lower the schema graph to the model.

The unit of work is a conjunction: all the schemas that one value must fit. Merging
is then no special case. A property's type is the lowering of whatever each member
says about that key, and a union is lowered once for each arm, with the rest added.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

from wirepact import model as m
from wirepact import names, shapes
from wirepact.schema import keywords, naming
from wirepact.schema.conjunctions import Conjunction, Conjunctions, Part
from wirepact.schema.graph import Schema, self_contained
from wirepact.schema.leftovers import Leftovers
from wirepact.schema.limits import at_least, at_most, number_of, string_of, type_of
from wirepact.schema.naming import Hint
from wirepact.schema.unevaluated import restated

# Multiplying unions out takes exponential time. Past these bounds the further parts
# stay conditions, which accept the same values under a wider static type.
_MOST_ARMS = 64
_SPARE_MERGES = 300


@dataclass
class _Slot:
    """One conjunction's result. A `definition` closes a cycle that meets it unfinished."""

    hint: Hint
    type: m.Type | None = None
    definition: m.Definition | None = None


def notes_of(schemas: list[Schema]) -> m.Notes:
    """The notes of these schemas, a later one's before an earlier one's."""
    members = {k: v for each in schemas for k, v in each.place.members.items()}
    return m.Notes(
        description=members.get("description", ""),
        examples=tuple(members.get("examples", ())),
        default=(members["default"],) if "default" in members else (),
        deprecated=members.get("deprecated") is True,
    )


class Lowering:
    def __init__(self, named: Mapping[Schema, m.Definition], size: int) -> None:
        self.hints: dict[m.Definition, Hint] = {}  # Of the inner parts that it names.
        self._named = named
        self._conjunctions = Conjunctions()
        self._leftovers = Leftovers(self._conjunctions)
        self._started: set[m.Definition] = set()
        self._slots: dict[tuple[frozenset[Part], m.Definition], _Slot] = {}
        # The types that each named type takes inner parts from, names and all.
        self._lenders: dict[m.Definition, dict[m.Definition, None]] = {}
        self._merges: Counter[m.Definition] = Counter()
        self._most_merges = size + _SPARE_MERGES
        self._opaque: dict[Schema, tuple[m.Opaque, Hint]] = {}

    def complete(self, schema: Schema) -> None:
        """Fill in the definition of a named schema."""
        definition = self._named[schema]
        if definition not in self._started:
            self._started.add(definition)
            self._lenders[definition] = {definition: None}
            whole = self._conjunctions.of(schema)
            definition.type = self._alias(whole, definition.at, schema) or self._build(
                whole, Hint(definition), definition.at
            )
            definition.merged = tuple(self._lenders[definition])[1:]

    def _alias(
        self, whole: Conjunction, at: m.Location, itself: Schema | None = None
    ) -> m.Ref | None:
        for member in whole.members:
            if member in self._named and member is not itself:
                if self._conjunctions.of(member).key == whole.key:
                    return m.Ref(self._named[member], at=at)
        return None

    def _lower(self, schemas: list[Schema], hint: Hint) -> m.Type:
        if not schemas:
            return m.Anything()
        whole = self._conjunctions.of_all(schemas)
        return self._inner(whole, hint, schemas)

    def _inner(
        self, whole: Conjunction, hint: Hint, written: list[Schema], arms: int = 1
    ) -> m.Type:
        """The type of an inner part, with a name of its own if it needs one."""
        at = written[-1].place.at()
        if alias := self._alias(whole, at):
            return alias
        for lender in self._lenders[hint.owner]:
            if slot := self._slots.get((whole.key, lender)):
                if slot.type:
                    return slot.type
                slot.definition = slot.definition or self._hoist(slot.hint, written)
                return m.Ref(slot.definition, at=at)
        self._merges[hint.owner] += len(whole.parts) > 1
        if len(written) > 1 and self._merges[hint.owner] > self._most_merges:
            first, *others = (self._lower([each], hint) for each in written)
            return m.Refined(first, tuple(others), at=at)
        slot = self._slots[whole.key, hint.owner] = _Slot(hint)
        result = self._build(whole, hint, at, arms)
        body = result.base if isinstance(result, m.Refined) else result
        # A merge of named types may be met many times over, so it is not spelt out.
        is_shared = isinstance(body, m.Array) and len(self._bases(whole)) > 1
        if slot.definition or _has_fields(body) or is_shared:
            slot.definition = slot.definition or self._hoist(hint, written)
            slot.definition.type = result
            result = m.Ref(slot.definition, at=at)
        slot.type = result
        return result

    def _hoist(self, hint: Hint, written: list[Schema]) -> m.Definition:
        definition = m.Definition(
            "",
            at=written[-1].place.at(),
            notes=notes_of(written),
            inline=True,
            module=hint.owner.module,
        )
        pinned = written[-1].place.members.get("x-name")
        definition.declared_name = pinned or ""
        self.hints[definition] = hint
        return definition

    def _bases(self, whole: Conjunction) -> list[Schema]:
        """The outermost named schemas that make up part of the conjunction."""
        bases: list[Schema] = []
        covered: set[Schema] = set()
        for member in whole.members:
            if member in self._named and member not in covered:
                part = self._conjunctions.of(member)
                if part.key != whole.key:
                    bases.append(member)
                    covered.update(part.members)
        return bases

    def _only_refined(self, whole: Conjunction) -> Schema | None:
        """The named type to which the conjunction adds nothing but conditions."""
        if len(bases := self._bases(whole)) != 1:
            return None
        for part in whole.key - self._conjunctions.of(bases[0]).key:
            adds_checks = not keywords.OF_ONE_KIND.isdisjoint(part.schema.words)
            if self._conjunctions.shapes_the_type(part) or (
                adds_checks and not part.choice
            ):
                return None
        return bases[0]

    def _build(
        self, whole: Conjunction, hint: Hint, at: m.Location, arms: int = 1
    ) -> m.Type:
        for base in self._bases(whole):
            self.complete(base)
            self._lenders[hint.owner] |= self._lenders[self._named[base]]
        base_type: m.Type | None = None
        if named := self._only_refined(whole):
            base_type = m.Ref(self._named[named], at=at)
            covered = self._conjunctions.of(named).key
            whole = Conjunction((p for p in whole.parts if p not in covered), ())
        choices = [part for part in whole.parts if part.choice]
        for choice in choices:
            fits = arms == 1 or arms * len(choice.arms) <= _MOST_ARMS
            if fits and self._conjunctions.shapes_the_type(choice):
                return self._distribute(whole, choice, hint, at, arms)
        conditions = [
            _union(
                [self._lower([arm], hint.then("Case")) for arm in each.arms], each, at
            )
            for each in choices
        ]
        if not base_type and whole.literals is not None:
            base_type = self._literals(whole, hint, at)
        elif not base_type:
            base_type = self._by_kind(whole, hint, at)
        for schema in whole.own:
            conditions += self._conditions(schema, hint.then("Condition"))
        if not conditions or isinstance(base_type, m.Nothing):
            return base_type
        return m.Refined(base_type, tuple(conditions), at=at)

    def _distribute(
        self, whole: Conjunction, choice: Part, hint: Hint, at: m.Location, arms: int
    ) -> m.Type:
        rest = Conjunction(
            (part for part in whole.parts if part != choice),
            (s for s in whole.members if choice not in self._conjunctions.of(s).key),
        )
        count = arms * len(choice.arms) if rest.parts else arms
        words = naming.arm_words(choice.arms, self._conjunctions)
        results = []
        for arm, word in zip(choice.arms, words, strict=True):
            own = self._conjunctions.of(arm)
            merged = Conjunction(
                [*rest.parts, *own.parts], [*own.members, *rest.members]
            )
            results.append(self._inner(merged, hint.then(word), [arm], count))
        return _union(results, choice, at)

    def _literals(self, whole: Conjunction, hint: Hint, at: m.Location) -> m.Type:
        values = [each for each in whole.literals or () if type_of(each) in whole.types]
        values = [int(each) if type_of(each) == "integer" else each for each in values]
        if not values:
            return m.Nothing(at=at)
        result = m.Null(at=at) if values == [None] else m.Enum(tuple(values), at=at)
        if any(not keywords.OF_ONE_KIND.isdisjoint(each.words) for each in whole.own):
            others = self._by_kind(whole, hint.then("Condition"), at)
            return m.Refined(result, (others,), at=at)
        return result

    def _by_kind(self, whole: Conjunction, hint: Hint, at: m.Location) -> m.Type:
        types = whole.types
        says_more = any(not keywords.OF_ONE_KIND.isdisjoint(s.words) for s in whole.own)
        if len(types) == 7 and not says_more:
            return m.Anything(at=at)
        arms: list[m.Type] = []
        if "object" in types:
            arms.append(self._object(whole, hint, at))
        if "array" in types:
            arms.append(self._array(whole, hint, at))
        if "string" in types:
            arms.append(string_of(whole, at))
        if "integer" in types:
            arms.append(number_of(whole, at))
        if "boolean" in types:
            arms.append(m.Boolean(at=at))
        if "null" in types:
            arms.append(m.Null(at=at))
        if len(arms) < 2:
            return arms[0] if arms else m.Nothing(at=at)
        if _has_fields(arms[0]):
            definition = self._hoist(hint, whole.own)
            definition.type = arms[0]
            arms[0] = m.Ref(definition, at=at)
        return m.Union(tuple(arms), at=at)

    def _object(self, whole: Conjunction, hint: Hint, at: m.Location) -> m.Object:
        rests = [
            rest for schema in whole.own for rest in self._leftovers.key_rules(schema)
        ]
        declared: dict[str, list[Schema]] = {}
        for properties in whole.values("properties"):
            for key, schema in properties.items():
                declared.setdefault(key, []).append(schema)
        required = {
            key: schema.place.at("required", index)
            for schema in whole.own
            for index, key in enumerate(schema.words.get("required", ()))
        }
        fields = []
        for key in {**declared, **required}:
            written = declared.get(key, [])
            schemas = [rest.schema for rest in rests if rest.takes(key)] + written
            fields.append(
                m.Field(
                    key,
                    self._lower(schemas, hint.then(names.pascal_case(key) or "Empty")),
                    key in required,
                    notes_of(written),
                    at=written[-1].place.at() if written else required[key],
                )
            )
        grouped: dict[tuple[str | None, tuple[str, ...]], list[Schema]] = {}
        for rest in rests:
            grouped.setdefault((rest.pattern, rest.unless), []).append(rest.schema)
        extras = [
            m.Extra(
                self._lower(each, hint.then("Value")), *rule, at=each[-1].place.at()
            )
            for rule, each in grouped.items()
        ]
        keys = whole.values("propertyNames")
        bases = [m.Ref(self._named[each], at=at) for each in self._bases(whole)]
        return m.Object(
            _reusing(fields, bases),
            tuple(extras),
            keys=self._lower(keys, hint.then("Key")) if keys else None,
            min_properties=at_least(whole, "minProperties"),
            max_properties=at_most(whole, "maxProperties"),
            bases=tuple(each for each in bases if _has_fields(each.definition.type)),
            at=at,
        )

    def _array(self, whole: Conjunction, hint: Hint, at: m.Location) -> m.Array:
        prefixes = whole.values("prefixItems")
        rests = [
            rule for schema in whole.own if (rule := self._leftovers.item_rule(schema))
        ]
        prefix = [
            self._lower(
                [rest for start, rest in rests if start <= index]
                + [each[index] for each in prefixes if index < len(each)],
                hint.then(naming.position_word(index)),
            )
            for index in range(max(map(len, prefixes), default=0))
        ]
        contains = [
            m.Contains(
                self._lower([words["contains"]], hint.then("Member")),
                int(words.get("minContains", 1)),
                int(words["maxContains"]) if "maxContains" in words else None,
            )
            for words in (each.words for each in whole.own)
            if "contains" in words
        ]
        return m.Array(
            self._lower([rest for _, rest in rests], hint.then("Item")),
            tuple(prefix),
            at_least(whole, "minItems"),
            at_most(whole, "maxItems"),
            unique=any(whole.values("uniqueItems")),
            contains=tuple(contains),
            at=at,
        )

    def _conditions(self, schema: Schema, hint: Hint) -> list[m.Type]:
        words, at = schema.words, schema.place.at

        def lower(word: str) -> m.Type:
            return self._lower([words[word]] if word in words else [], hint)

        found: list[m.Type] = []
        if "not" in words:
            found.append(m.Not(lower("not"), at=at("not")))
        if "if" in words and ("then" in words or "else" in words):
            found.append(
                m.Conditional(lower("if"), lower("then"), lower("else"), at=at("if"))
            )
        for word in ("dependentRequired", "dependentSchemas"):
            for key, each in words.get(word, {}).items():
                here = at(word, key)
                is_list = isinstance(each, list)
                then = _having(each, here) if is_list else self._lower([each], hint)
                found.append(
                    m.Conditional(_having([key], here), then, m.Anything(), at=here)
                )
        if "x-max-bytes" in words:
            found.append(m.MaxBytes(words["x-max-bytes"], at=at("x-max-bytes")))
        if keyword := self._leftovers.left_to_the_value(schema):
            if schema not in self._opaque:
                node = m.Opaque(
                    self_contained(schema), m.Definition(""), at=at(keyword)
                )
                self._opaque[schema] = node, hint
            found.append(self._opaque[schema][0])
        return found

    def restate_opaque_checks(self) -> None:
        """This comes last, so that no inner part takes its name from a condition."""
        done = 0
        while pending := list(self._opaque.items())[done:]:
            done += len(pending)
            for schema, (node, hint) in pending:
                lower = partial(self._lower_one, hint=hint)
                node.restated.type = restated(schema, self._conjunctions, lower) or node

    def _lower_one(self, schema: Schema, hint: Hint) -> m.Type:
        return self._lower([schema], hint)


def _union(arms: list[m.Type], choice: Part, at: m.Location) -> m.Type:
    arms = [arm for arm in arms if not isinstance(arm, m.Nothing)]
    if len(arms) < 2:
        return arms[0] if arms else m.Nothing(at=at)
    return m.Union(tuple(arms), exclusive=choice.choice == "oneOf", at=at)


def _reusing(fields: list[m.Field], bases: list[m.Ref]) -> tuple[m.Field, ...]:
    """The fields, each as the very node of the base that it is inherited from."""

    def identity(each: m.Field) -> tuple[object, ...]:
        target = each.type.definition if isinstance(each.type, m.Ref) else each.type
        return (each.key, each.at, each.required, target)

    bodies = (shapes.static(base) for base in bases)
    inherited = {
        identity(f): f
        for body in bodies
        if isinstance(body, m.Object)
        for f in body.fields
    }
    return tuple(inherited.get(identity(each), each) for each in fields)


def _has_fields(node: m.Type) -> bool:
    return isinstance(node, m.Object) and bool(node.fields)


def _having(keys: list[str], at: m.Location) -> m.Object:
    return m.Object(
        tuple(m.Field(key, m.Anything(), True, at=at) for key in keys), at=at
    )
