"""Write each type as the schema that the guards hand to Ajv.

Two keywords of `runtime.ts` stand beside the standard ones: `x-type` refers to another
entry, and `x-dispatch` sends a value straight to the arms of a union that it may fit.
"""

from collections.abc import Iterable

from wirepact import model as m
from wirepact.emit.dispatch import Dispatch, Plan, Trial
from wirepact.emit.typescript.ajv_repairs import for_ajv
from wirepact.schema.dump import SchemaWriter


def guard_schemas(contract: m.Contract) -> dict[str, m.Json]:
    """The schema of each named type, and of each part that those refer to."""
    return _Writer(list(contract.definitions.values())).write_all()


class _Writer(SchemaWriter):
    def __init__(self, definitions: list[m.Definition]) -> None:
        super().__init__(self._refer, notes=False)
        self._dispatch = Dispatch()
        self._keys = {each: each.name for each in definitions}
        self._pending = definitions
        self._entries: dict[str, m.Json] = {}
        self._open: set[m.Union] = set()
        self._recursive: dict[m.Union, m.Definition] = {}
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
        # A named union is opened into its arms, which may lead back here with no reference.
        if union in self._open:
            part = self._recursive.setdefault(union, m.Definition("", union))
            return self._refer(part)
        self._open.add(union)
        cases = self._cases(self._dispatch.plans(union).items(), union)
        self._open.remove(union)
        if len(cases) < 2:
            return cases[0][1] if cases else False
        return {"x-dispatch": {"cases": cases}}

    def _cases(
        self, plans: Iterable[tuple[m.Json, Plan]], union: m.Union
    ) -> list[m.Json]:
        """Each plan as a schema, after all the choices that lead to it."""
        grouped: dict[object, tuple[list[m.Json], Plan]] = {}
        for choice, plan in plans:
            same = plan.arms if isinstance(plan, Trial) else plan
            grouped.setdefault(same, ([], plan))[0].append(choice)
        return [[each, self._follow(plan, union)] for each, plan in grouped.values()]

    def _follow(self, plan: Plan, union: m.Union) -> m.Json:
        if isinstance(plan, Trial):
            if len(plan.arms) == 1:
                return self.write(plan.arms[0])
            return super().write(m.Union(plan.arms, union.exclusive))
        dispatch = {"tag": plan.key, "cases": self._cases(plan.cases, union)}
        if (otherwise := self._follow(plan.otherwise, union)) is not False:
            dispatch["otherwise"] = otherwise
        return {"x-dispatch": dispatch}
