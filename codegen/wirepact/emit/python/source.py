"""Spell Python source: literals and docstrings that stay text, in black's style."""

import inspect
import textwrap
import unicodedata
from collections.abc import Iterable

from wirepact.model import Json

WIDTH = 88
_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"}


def _escape(character: str) -> str:
    # The old table gives the same answer in every Python version; `isprintable` does not.
    if character == " " or unicodedata.ucd_3_2_0.category(character)[0] not in "CZ":
        return character
    code = ord(character)
    if code < 0x100:
        return f"\\x{code:02x}"
    return f"\\u{code:04x}" if code < 0x10000 else f"\\U{code:08x}"


def _is_plain(text: str) -> bool:
    return (
        text.isascii() and text.isprintable() and "\\" not in text and '"' not in text
    )


def literal(value: Json) -> str:
    if isinstance(value, str):
        if _is_plain(value):
            return f'"{value}"'
        if '"' in value and "'" not in value:
            parts = ('"' if c == '"' else _ESCAPES.get(c) or _escape(c) for c in value)
            return f"'{''.join(parts)}'"
        return f'"{"".join(_ESCAPES.get(c) or _escape(c) for c in value)}"'
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, dict):
        members = (f"{literal(key)}: {literal(each)}" for key, each in value.items())
        return f"{{{', '.join(members)}}}"
    return repr(value).replace("e+", "e") if isinstance(value, float) else repr(value)


def docstring(text: str, indent: str = "") -> list[str]:
    lines: list[str] = []
    for line in inspect.cleandoc("\n".join(text.splitlines())).strip().split("\n"):
        if not _is_plain(line):
            # Python cannot hold a lone surrogate in a docstring.
            line = line.encode("utf-8", "replace").decode()
            line = "".join("\\\\" if c == "\\" else _escape(c) for c in line)
            line = line.replace('"""', '\\"\\"\\"')
        margin = line[: len(line) - len(line.lstrip())][:20]
        lines += textwrap.wrap(
            line.rstrip(),
            # A first line that stands alone has quotes at both ends.
            WIDTH - len(indent) - (0 if lines else 7),
            subsequent_indent=margin,
            break_long_words=False,
            break_on_hyphens=False,
        ) or [""]
    if not lines[0]:
        return []
    head = f'{indent}"""{" " * lines[0].startswith(chr(34))}{lines[0]}'
    closed = f'{head}{" " * head.endswith(chr(34))}"""'
    if len(lines) == 1:
        return [closed]
    return [head, *(line and indent + line for line in lines[1:]), f'{indent}"""']


def bracketed(
    opening: str, items: Iterable[str], closing: str, indent: int = 0
) -> list[str]:
    """On one line if that fits, else one item a line."""
    items = list(items)
    comma = "," if len(items) == 1 and opening.endswith(" (") else ""
    line = f"{opening}{', '.join(items)}{comma}{closing}"
    if indent + len(line) <= WIDTH or not items:
        return [line]
    return [opening, *(f"    {item}," for item in items), closing]


def import_from(module: str, names: Iterable[str]) -> list[str]:
    names = sorted(names, key=import_order)
    if len(line := f"from {module} import {', '.join(names)}") <= WIDTH:
        return [line] if names else []
    return [f"from {module} import (", *(f"    {name}," for name in names), ")"]


def import_order(name: str) -> tuple[int, str, str]:
    """isort's order: constants, classes, then the rest."""
    group = 0 if name.isupper() and len(name) > 1 else 1 if name[0].isupper() else 2
    return group, name.lower(), name


def indented(lines: Iterable[str]) -> list[str]:
    return [line and f"    {line}" for line in lines]


def returning(lines: list[str], value: str) -> list[str]:
    """The statements, and then the return of their variable."""
    if lines and lines[-1].startswith(lead := f"{value} = "):
        return [*lines[:-1], f"return {lines[-1].removeprefix(lead)}"]
    return [*lines, f"return {value}"]


def formatted(block: list[str]) -> str:
    """One top-level statement as black leaves it.

    The emitters write black's style, apart from breaking lines. So black sees only
    the blocks that may need it, which is several times as fast as whole files.
    """
    text = "\n".join(block)
    if text.isascii() and '\\"' not in text and max(map(len, block)) <= WIDTH:
        return text
    import black
    from black.mode import TargetVersion

    mode = black.Mode(target_versions={TargetVersion.PY311})
    return black.format_str(text + "\n", mode=mode).rstrip("\n")


def module(head: Iterable[list[str]], body: Iterable[list[str]]) -> str:
    """A file from its docstring and import groups, and then its statements."""
    text = "\n\n".join(formatted(block) for block in head if block)
    parts, after_suite = [text], False
    for block in body:
        is_suite = block[0].startswith(("def ", "@"))
        parts += ["\n\n\n" if is_suite or after_suite else "\n\n", formatted(block)]
        after_suite = is_suite
    return "".join(parts) + "\n"
