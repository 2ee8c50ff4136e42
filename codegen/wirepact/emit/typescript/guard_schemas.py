"""Write each type as the schema that the guards hand to Ajv.

Two keywords of `runtime.ts` stand beside the standard ones: `x-type` refers to another
entry, and `x-dispatch` sends a value straight to the arms of a union that it may fit.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from wirepact import model as m
from wirepact.emit.typescript.ajv_repairs import for_ajv
from wirepact.emit.typescript.stating import is_literal
from wirepact.schema.dump import SchemaWriter
from wirepact.shapes import KINDS, alternatives, json_key, kinds, literals

# An arm that lacks the tag is repeated under each of its values.
_MOST_UNTAGGED_ARMS = 3


def guard_schemas(contract: m.Contract) -> dict[str, m.Json]:
    """The schema of each named type, and of each part that those refer to."""
    return _Writer(list(contract.definitions.values())).write_all()


class _Writer(SchemaWriter):
    def __init__(self, definitions: list[m.Definition]) -> None:
        super().__init__(self._refer, notes=False)
        self._keys = {each: each.name for each in definitions}
        self._pending = definitions
        self._entries: dict[str, m.Json] = {}
        self._owner = ""
        self._parts = 0

    def write_all(self) -> dict[str, m.Json]:
        for definition in self._pending:
            self._owner, self._parts = self._keys[definition], 0
            self._entries[self._owner] = self.write(definition.type)
        return {key: for_ajv(each) for key, each in self._entries.items()}

    def _part_key(self) -> str:
        self._parts += 1
        return f"{self._owner}/{self._parts}"

    def _refer(self, definition: m.Definition) -> m.Json:
        if definition not in self._keys:
            self._keys[definition] = self._part_key()
            self._pending.append(definition)
        return {"x-type": self._keys[definition]}

    def write(self, node: m.Type) -> m.Json:
        if isinstance(node, m.Opaque):
            # Its references start from its own root.
            self._entries[key := self._part_key()] = node.schema
            return {"x-type": key}
        if isinstance(node, m.Union):
            return self._by_kind(node)
        return super().write(node)

    def _by_kind(self, union: m.Union) -> m.Json:
        possible = [(arm, kinds(arm)) for arm in union.arms]
        cases: dict[tuple[m.Type, ...], list[str]] = defaultdict(list)
        for kind in KINDS:
            if arms := tuple(arm for arm, its in possible if kind in its):
                cases[arms].append(kind)
        written = [
            [names, self._choice(arms, union, names == ["object"])]
            for arms, names in cases.items()
        ]
        if len(written) < 2:
            return written[0][1] if written else False
        return {"x-dispatch": {"cases": written}}

    def _choice(self, arms: Sequence[m.Type], union: m.Union, by_tag: bool) -> m.Json:
        if len(arms) == 1:
            return self.write(arms[0])
        # An arm that stands twice must count twice against `oneOf`.
        by_tag = by_tag and len(set(arms)) == len(arms)
        if by_tag and (dispatch := self._by_tag(arms, union)):
            return {"x-dispatch": dispatch}
        return super().write(m.Union(tuple(arms), union.exclusive))

    def _by_tag(self, arms: Sequence[m.Type], union: m.Union) -> m.Json:
        tags = {arm: _tags(arm) for arm in arms}
        best: m.Json = None
        largest_case = len(arms)
        candidates = arms[: _MOST_UNTAGGED_ARMS + 1]
        for key in dict.fromkeys(key for arm in candidates for key in tags[arm]):
            untagged = [arm for arm in arms if key not in tags[arm]]
            cases = _cases({arm: tags[arm].get(key, {}) for arm in arms})
            largest = len(untagged) + max(map(len, cases), default=len(arms))
            if len(untagged) <= _MOST_UNTAGGED_ARMS and largest < largest_case:
                best, largest_case = (key, cases, untagged), largest
        if best is None:
            return None
        key, cases, untagged = best
        written = [
            [values, self._choice([*tagged, *untagged], union, by_tag=True)]
            for tagged, values in cases.items()
        ]
        rest = {"otherwise": self._choice(untagged, union, False)} if untagged else {}
        return {"tag": key, "cases": written} | rest


def _tags(arm: m.Type) -> dict[str, dict[Hashable, m.Json]]:
    """The keys that each object of the arm must set to a literal, with the values."""
    objects = [each for each in alternatives(arm) if "object" in kinds(each)]
    found: dict[str, list[list[m.Json]]] = defaultdict(list)
    for each in objects:
        for field in each.fields if isinstance(each, m.Object) else ():
            values = literals(field.type) if field.required else None
            if values and all(map(is_literal, values)):
                found[field.key].append(values)
    return {
        key: {json_key(value): value for values in lists for value in values}
        for key, lists in found.items()
        if len(lists) == len(objects)
    }


def _cases(
    values_of: dict[m.Type, dict[Hashable, m.Json]],
) -> dict[tuple[m.Type, ...], list[m.Json]]:
    """Each set of arms that shares a tag's value, with all the values that it shares."""
    arms_of: dict[Hashable, list[m.Type]] = defaultdict(list)
    for arm, values in values_of.items():
        for key in values:
            arms_of[key].append(arm)
    cases: dict[tuple[m.Type, ...], list[m.Json]] = defaultdict(list)
    for key, arms in arms_of.items():
        cases[tuple(arms)].append(values_of[arms[0]][key])
    return cases
