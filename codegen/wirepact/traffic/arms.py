"""Tell which arms of a union a valid value takes, and name them for people."""

from collections.abc import Callable, Sequence

from wirepact import model as m
from wirepact import shapes
from wirepact.emit.dispatch import Dispatch, Plan, Trial
from wirepact.traffic.log import quoted

Chooser = Callable[[m.Json], Sequence[m.Type]]
Fits = Callable[[m.Type, m.Json], bool]

_EXAMPLE_OF_EACH_CLASS: tuple[m.Json, ...] = ({}, [], "", 0, 0.0, False, None)


def chooser(union: m.Union, fits: Fits) -> Chooser:
    """Narrow by the value's kind, then by tags. `fits` settles what is left."""
    kinds = {arm: shapes.kinds(arm) for arm in union.arms}
    of_kind = {k: [arm for arm in kinds if k in kinds[arm]] for k in shapes.KINDS}
    by_class = {
        type(example): _among(of_kind[shapes.kind_of(example)], fits)
        for example in _EXAMPLE_OF_EACH_CLASS
    }
    # The codecs' plan keeps the arms of an exclusive union apart, unless they are literals.
    objects = of_kind["object"]
    if objects and not any(isinstance(shapes.resolve(arm), m.Enum) for arm in objects):
        plans = Dispatch().plans(m.Union(tuple(objects), exclusive=True))
        by_class[dict] = _by_plan(plans["object"], fits)
    if all(each == {"object"} for each in kinds.values()):
        return by_class[dict]
    return lambda value: by_class[type(value)](value)


def arm_name(arm: m.Type) -> str:
    match arm:
        case m.Ref():
            return arm.definition.name
        case m.Refined():
            return arm_name(arm.base)
        case m.Enum():
            return " | ".join(map(quoted, arm.values))
        case m.Array():
            return f"array of {arm_name(arm.items)}"
        case m.Number(integer=True):
            return "integer"
        case m.Anything():
            return "any value"
    return " | ".join(kind for kind in shapes.KINDS if kind in shapes.kinds(arm))


def _among(arms: Sequence[m.Type], fits: Fits) -> Chooser:
    if len(arms) < 2:
        return lambda value: arms
    return lambda value: [arm for arm in arms if fits(arm, value)]


def _by_plan(plan: Plan, fits: Fits) -> Chooser:
    if isinstance(plan, Trial):
        return _among(plan.arms, fits)
    key, otherwise = plan.key, _by_plan(plan.otherwise, fits)
    cases = {
        tag if type(tag) is str else shapes.json_key(tag): _by_plan(case, fits)
        for tag, case in plan.cases
    }

    def choose(value: m.Json) -> Sequence[m.Type]:
        if key not in value:
            return otherwise(value)
        tag = value[key]
        return cases.get(tag if type(tag) is str else shapes.json_key(tag), otherwise)(
            value
        )

    return choose
