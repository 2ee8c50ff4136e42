"""Statements that send a value to the right arm of a union."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

from wirepact import model as m
from wirepact import shapes
from wirepact.emit.dispatch import ByTag, Plan, Trial
from wirepact.emit.python import quick, wording
from wirepact.emit.python.source import indented, literal, returning

if TYPE_CHECKING:
    from wirepact.emit.python.converters import Compiler, Direction

Branch = tuple[str, list[str]]  # A test, and the statements that it guards.


def union_statements(
    compiler: Compiler, node: m.Union, value: str, direction: Direction, returns: bool
) -> list[str]:
    arms = compiler.dispatch.arms(node)
    others = [arm for arm in arms if not isinstance(shapes.resolve(arm), m.Null)]
    if len(arms) == 1:
        lines = compiler.statements(arms[0], value, direction)
    elif len(arms) == 2 and len(others) == 1 and "null" not in shapes.kinds(others[0]):
        inner = compiler.statements(others[0], value, direction)
        lines = [f"if {value} is not None:", *indented(_or_null(inner, node, compiler))]
    elif direction == "read":
        lines = _read(compiler, node, value)
    else:
        lines = _write(compiler, node, value)
    return returning(lines, value) if returns else lines


def _or_null(lines: list[str], node: m.Union, compiler: Compiler) -> list[str]:
    """Make the arm's first refusal, that of a wrong kind, mention null too."""
    if len(lines) > 1 and lines[1].startswith('    raise wrong("a'):
        value = lines[1].rpartition(", ")[2]
        expected = compiler.program.text(wording.expected(node))
        return [lines[0], f"    raise wrong({expected}, {value}", *lines[2:]]
    return lines


def _chain(branches: list[Branch], otherwise: list[str]) -> list[str]:
    """An if statement, in which the branches with equal bodies are one."""
    tests = defaultdict(list)
    for test, body in branches:
        tests[tuple(body)].append(test)
    lines: list[str] = []
    for shared, each in tests.items():
        lines.append(f"{'elif' if lines else 'if'} {quick.any_of(each)}:")
        lines += indented(shared or ["pass"])
    return [*lines, "else:", *indented(otherwise)] if lines else otherwise


def _of_kind(
    compiler: Compiler, arm: m.Type, value: str, direction: Direction
) -> list[str]:
    """The arm's statements, for a value whose kind is known to be right."""
    if isinstance(inner := shapes.resolve(arm), m.Null | m.Boolean | m.String):
        if quick.whole_kind(inner):
            return []
    return compiler.statements(arm, value, direction)


def _read(compiler: Compiler, node: m.Union, value: str) -> list[str]:
    plans = compiler.dispatch.plans(node)
    branches = [
        (quick.is_kind(kind, value), _follow(compiler, node, plan, value))
        for kind, plan in plans.items()
    ]
    refusal = f"raise wrong({compiler.program.text(wording.expected(node))}, {value})"
    if len(branches) == 1:
        test, body = branches[0]
        negated = test.replace(" is ", " is not ").replace(" in ", " not in ")
        return [f"if {negated}:", f"    {refusal}", *body]
    return _chain(branches, [refusal])


def _follow(compiler: Compiler, node: m.Union, plan: Plan, value: str) -> list[str]:
    if isinstance(plan, ByTag):
        return _by_tag(compiler, node, plan, value)
    if len(plan.arms) == 1:
        return _of_kind(compiler, plan.arms[0], value, "read")
    if not node.exclusive and isinstance(shapes.resolve(plan.arms[0]), m.Null):
        return []
    program = compiler.program
    steps = [compiler.function(arm, "read") for arm in plan.arms]
    if node.exclusive:
        return [
            f"{value} = only_fit({program.table('arms', '(', steps, ')')}, {value})"
        ]
    if plan.in_order:
        return [
            f"{value} = first_fit({program.table('arms', '(', steps, ')')}, {value})"
        ]
    entries = [
        f"({step}, {', '.join(map(program.keys, _keys_of(arm)))})"
        for step, arm in zip(steps, plan.arms, strict=True)
    ]
    return [f"{value} = best_fit({program.table('arms', '(', entries, ')')}, {value})"]


def _keys_of(arm: m.Type) -> tuple[list[str], list[str]]:
    """The keys that the arm's objects all require, and those that any declares."""
    bodies = [
        each for each in shapes.alternatives(arm) if "object" in shapes.kinds(each)
    ]
    fields = [each.fields if isinstance(each, m.Object) else () for each in bodies]
    required = set.intersection(
        *({f.key for f in each if f.required} for each in fields)
    )
    declared = list(dict.fromkeys(f.key for each in fields for f in each))
    return [key for key in declared if key in required], declared


def _step(compiler: Compiler, node: m.Union, plan: Plan) -> str:
    if isinstance(plan, Trial) and len(plan.arms) == 1:
        return compiler.function(plan.arms[0], "read")
    body = returning(_follow(compiler, node, plan, "value"), "value")
    return compiler.program.function("choose", body)


def _by_tag(compiler: Compiler, node: m.Union, plan: ByTag, value: str) -> list[str]:
    tags = [tag for tag, _ in plan.cases]
    # A dict would take True for 1, so only text is looked up as it is.
    form = "{}" if all(isinstance(tag, str) for tag in tags) else "json_key({})"
    entries = [
        f"{form.format(literal(tag))}: {_step(compiler, node, each)}"
        for tag, each in plan.cases
    ]
    table = compiler.program.table("tags", "{", entries, "}")
    key = literal(plan.key)
    if isinstance(plan.otherwise, Trial) and not plan.otherwise.arms:
        expected = compiler.program.text(wording.values(tags))
        otherwise = f"raise wrong_tag({value}, {key}, {expected}) from None"
    else:
        otherwise = f"step = {_step(compiler, node, plan.otherwise)}"
    return [
        "try:",
        f"    step = {table}[{form.format(f'{value}[{key}]')}]",
        "except no_entry:",
        f"    {otherwise}",
        f"{value} = step({value})",
    ]


def _write(compiler: Compiler, node: m.Union, value: str) -> list[str]:
    by_class: dict[m.Definition, dict[m.Type, None]] = defaultdict(dict)
    by_kind: dict[str, dict[m.Type, None]] = defaultdict(dict)
    for arm in compiler.dispatch.arms(node):
        for each in shapes.alternatives(arm):
            if isinstance(each, m.Object) and each in compiler.forms.classes:
                by_class[compiler.forms.classes[each]][arm] = None
            else:
                for kind in shapes.kinds(each):
                    by_kind[kind][arm] = None
    tests = {
        "object": f"isinstance({value}, dict)",
        "array": f"isinstance({value}, sequence)",
    }
    branches = [
        (
            tests.get(kind) or quick.is_kind(kind, value),
            _write_any(compiler, [*by_kind[kind]], value),
        )
        for kind in shapes.KINDS
        if kind in by_kind
    ]
    program = compiler.program
    options = [each.name for each in by_class]
    if by_kind:
        plain = [arm for arms in by_kind.values() for arm in arms]
        options.append(wording.expected(m.Union(tuple(plain))))
    expected = program.text(wording.either(options))
    otherwise = [f"raise wrong({expected}, {value})"]
    if by_class:
        program.classes.update(by_class)
        entries = [
            f"{each.name}: {_writer(compiler, [*arms])}"
            for each, arms in by_class.items()
        ]
        table = program.table("classes", "{", entries, "}")
        branches.insert(
            0, (f"step := {table}.get(type({value}))", [f"{value} = step({value})"])
        )
        otherwise = [f"{value} = by_base_class({table}, {value}, {expected})"]
    lines = _chain(branches, otherwise)
    if node.exclusive and compiler.dispatch.has_trials(node):
        # What one arm wrote may fit another too.
        lines.append(f"{compiler.function(node, 'read')}({value})")
    return lines


def _write_any(compiler: Compiler, arms: Sequence[m.Type], value: str) -> list[str]:
    if len(arms) == 1:
        return _of_kind(compiler, arms[0], value, "write")
    steps = [compiler.function(arm, "write") for arm in arms]
    return [
        f"{value} = first_fit({compiler.program.table('arms', '(', steps, ')')}, {value})"
    ]


def _writer(compiler: Compiler, arms: Sequence[m.Type]) -> str:
    if len(arms) == 1:
        return compiler.function(arms[0], "write")
    body = returning(_write_any(compiler, arms, "value"), "value")
    return compiler.program.function("choose", body)
