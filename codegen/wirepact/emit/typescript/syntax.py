"""Put a schema's text into TypeScript so that it stays text."""

import json
import re
import textwrap
from collections.abc import Iterable, Iterator

from wirepact.model import Json

LINE_WIDTH = 100
_PROSE = textwrap.TextWrapper(
    LINE_WIDTH - len("  /**  */"), break_long_words=False, break_on_hyphens=False
)

# Controls, line separators, marks that reorder text, and what UTF-8 cannot hold.
_UNSAFE = re.compile(
    "[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffd-\uffff]"
)


def _escaped(text: str) -> str:
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def literal(value: Json) -> str:
    """The value as an expression."""
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, dict):
        # Written plainly, `__proto__` would set the prototype instead of a member.
        members = ", ".join(
            f"{f'[{literal(key)}]' if key == '__proto__' else property_name(key)}"
            f": {literal(item)}"
            for key, item in value.items()
        )
        return f"{{ {members} }}" if members else "{}"
    return _escaped(json.dumps(value, ensure_ascii=False))


def json_text(value: Json) -> str:
    """A string literal that holds the value as JSON."""
    text = json.dumps(value, separators=(",", ":"))
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"


def property_name(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z_$][A-Za-z0-9_$]*", key) else literal(key)


def doc_comment(text: str, tags: Iterable[tuple[str, str]] = ()) -> list[str]:
    """The lines of a comment, or none where there is nothing to say."""
    lines = list(_wrapped(map(_prose, text.strip().splitlines())))
    tagged = [f"@{name} {_prose(value)}".rstrip() for name, value in tags]
    lines += [""] * bool(lines and tagged) + tagged
    if len(lines) > 1:
        return ["/**", *(f" * {each}".rstrip() for each in lines), " */"]
    return [f"/** {each} */" for each in lines]


def _wrapped(lines: Iterable[str]) -> Iterator[str]:
    """Break long lines, but not those of Markdown's code blocks and tables."""
    in_fence = False
    for line in lines:
        in_fence ^= line.lstrip().startswith("```")
        if len(line) <= _PROSE.width or in_fence or line[0] in " |#":
            yield line
        else:
            yield from _PROSE.wrap(line)


def _prose(line: str) -> str:
    # The compiler obeys words such as @ts-ignore, and editors read others as tags.
    line = re.sub(r"(?<![\w`\"'{])@", r"\\@", _escaped(line.expandtabs(4).rstrip()))
    return line.replace("*/", "*\\/")


def indented(lines: Iterable[str]) -> list[str]:
    return [f"  {each}" for each in lines]
