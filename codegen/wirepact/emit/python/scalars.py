"""Statements that check a value which holds no other value."""

from wirepact import model as m
from wirepact.emit.python import wording
from wirepact.emit.python.program import Program
from wirepact.emit.python.source import literal

Scalar = m.Nothing | m.Null | m.Boolean | m.Enum | m.Number | m.String


def _refusal(program: Program, test: str, expected: str, value: str) -> list[str]:
    return [f"if {test}:", f"    raise wrong({program.text(expected)}, {value})"]


def _not_a_number(value: str, writes: bool) -> str:
    # Parsed JSON is finite. For NaN and the infinities, `x - x` is NaN, which is true.
    test = f"type({value}) is not float"
    test = f"({test} or {value} - {value})" if writes else test
    return f"{test} and type({value}) is not int"


def doubt(node: m.Type, value: str, writes: bool) -> str | None:
    """A test that is false only for a value which is right just as it is."""
    match node:
        case m.Boolean():
            return f"type({value}) is not bool"
        case m.String(0, None, ()):
            return f"type({value}) is not str"
        case m.Number(whole, None, None, None, None, ()):
            return (
                f"type({value}) is not int" if whole else _not_a_number(value, writes)
            )
    return None


def statements(program: Program, node: Scalar, value: str, writes: bool) -> list[str]:
    match node:
        case m.Nothing():
            return [f"nothing({value})"]
        case m.Null():
            return _refusal(program, f"{value} is not None", "null", value)
        case m.Boolean():
            return _refusal(program, f"type({value}) is not bool", "a boolean", value)
        case m.Enum():
            return _enum(program, node, value, writes)
        case m.Number():
            return _number(program, node, value, writes)
    lines = _refusal(program, f"type({value}) is not str", "a string", value)
    lines += count_checks(program, value, node.min_length, node.max_length, "character")
    for pattern in node.patterns:
        test = f"{program.search(pattern)}({value}) is None"
        lines += _refusal(program, test, f"a string that matches {pattern}", value)
    return lines


def count_checks(
    program: Program, value: str, least: int, most: int | None, noun: str
) -> list[str]:
    lines = []
    for sign, words, bound in (
        ("<", "at least", least or None),
        (">", "at most", most),
    ):
        if bound is not None:
            expected = f"{words} {bound} {noun}{'s' * (bound != 1)}"
            lines += _refusal(program, f"len({value}) {sign} {bound}", expected, value)
    return lines


def _number(program: Program, node: m.Number, value: str, writes: bool) -> list[str]:
    if node.integer:
        lines = [f"if type({value}) is not int:", f"    {value} = as_integer({value})"]
    else:
        lines = _refusal(program, _not_a_number(value, writes), "a number", value)
    for sign, words, bound in (
        ("<", "at least", node.minimum),
        (">", "at most", node.maximum),
        ("<=", "more than", node.exclusive_minimum),
        (">=", "less than", node.exclusive_maximum),
    ):
        if bound is not None:
            test = f"{value} {sign} {literal(bound)}"
            lines += _refusal(program, test, f"{words} {bound}", value)
    for step in node.multiple_of:
        test = f"not is_multiple({value}, {literal(step)})"
        lines += _refusal(program, test, f"a multiple of {step}", value)
    return lines


def _enum(program: Program, node: m.Enum, value: str, writes: bool) -> list[str]:
    expected = wording.values(node.values)
    if all(isinstance(each, str) for each in node.values):
        not_text = f"type({value}) is not str or "
        if len(node.values) == 1:
            test = f"{not_text * writes}{value} != {literal(node.values[0])}"
        else:
            test = f"{not_text}{value} not in {program.keys(node.values)}"
        return _refusal(program, test, expected, value)
    table = program.table("values", "literals(", map(literal, node.values), ")")
    checked = f"copy_json({value})" if writes else value
    slowly = f"{value} = one_of({checked}, {table}, {program.text(expected)})"
    if not all(type(each) is int for each in node.values):
        return [slowly]
    numbers = program.table("numbers", "{", map(literal, node.values), "}")
    return [
        f"if type({value}) is not int or {value} not in {numbers}:",
        f"    {slowly}",
    ]
