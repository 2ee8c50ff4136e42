"""ECMAScript patterns, as JSON Schema means them: Unicode mode, and a search."""

import re
from collections.abc import Callable, Iterable
from functools import cache

Ranges = list[tuple[int, int]]

_ESCAPE = (
    r"\\u\{\w+\}|\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|\\u\w{4}|\\x\w\w"
    r"|\\c[A-Za-z]|\\[pP]\{[^}]*\}|\\."
)
_TOKEN = re.compile(
    rf"\[(?:\\.|[^\]\\])*\]|{_ESCAPE}|\(\?<[=!]|\(\?<[^>]*>|\(\?[:=!]?|\{{\d+,?\d*\}}|.",
    re.DOTALL | re.ASCII,
)
_CLASS_ATOM = re.compile(rf"{_ESCAPE}|.", re.DOTALL | re.ASCII)
_LAST = 0x10FFFF
_SETS: dict[str, Ranges] = {
    "d": [(0x30, 0x39)],
    "w": [(0x30, 0x39), (0x41, 0x5A), (0x5F, 0x5F), (0x61, 0x7A)],
    "s": sorted(
        [(9, 13), (0x2000, 0x200A), (0x2028, 0x2029)]
        + [(c, c) for c in (0x20, 0xA0, 0x1680, 0x202F, 0x205F, 0x3000, 0xFEFF)]
    ),
}
_CONTROLS = {"b": 8, "t": 9, "n": 10, "v": 11, "f": 12, "r": 13, "0": 0}
_RESPELT = {
    "$": r"\Z",
    ".": "[^\\n\\r\u2028\u2029]",
    r"\b": r"(?a:\b)",
    r"\B": r"(?!(?a:\b))",
}


class _NoEquivalent(Exception):
    """`re` lacks this construct, or means something else by it."""


def _is_valid(pattern: str) -> bool:
    import regress

    from wirepact.runtime._json import hide_surrogates

    try:
        regress.Regex(hide_surrogates(pattern), "u")
    except regress.RegressError:
        return False
    return True


@cache
def to_unicode_mode(pattern: str) -> str:
    """The pattern as the `u` flag wants it. A ValueError says that it is no pattern.

    Real schemas hold `\\_`, `[\\w-.]` and a bare `}`. They are legal without the flag,
    and have one meaning, so they are respelt rather than refused.
    """
    if _is_valid(pattern):
        return pattern
    mended = "".join(map(_mend, _TOKEN.findall(pattern)))
    # These mean a class and a count in other dialects, but plain text in this one.
    if not _is_valid(mended) or re.search(r"\[:[a-z]+:\]|(?<!\\)\{,\d+\}", pattern):
        raise ValueError(pattern)
    return mended


def _mend(token: str) -> str:
    if token[0] == "[" and len(token) > 1:
        atoms = _CLASS_ATOM.findall(token[1:-1])
        for index, atom in enumerate(atoms):
            beside = atoms[max(index - 1, 0) : index + 2]
            if atom == "-" and any(re.match(r"\\[dwsDWS]", each) for each in beside):
                atoms[index] = r"\-"
        return f"[{''.join(map(_mend, atoms))}]"
    is_escaped_mark = len(token) == 2 and token[0] == "\\" and not token[1].isalnum()
    if is_escaped_mark or token in "{}]":
        mark = token[-1]
        return f"\\x{ord(mark):02x}" if mark.isascii() else mark
    return token


@cache
def to_python(pattern: str) -> str | None:
    """A pattern for `re.search` with the same matches, where there is one."""
    try:
        translated = "".join(map(_translate, _TOKEN.findall(to_unicode_mode(pattern))))
        re.compile(translated)
    except (_NoEquivalent, re.error, OverflowError):
        return None
    return translated


def _translate(token: str) -> str:
    if token in _RESPELT:
        return _RESPELT[token]
    if token in ("(?<=", "(?<!", "(?"):
        raise _NoEquivalent
    if token.startswith("(?<"):
        return "("
    if token[0] == "[":
        negated = token[1] == "^"
        return _spell(_class_ranges(token[1 + negated : -1]), negated)
    if token[0] == "\\":
        if token[1].lower() in _SETS:
            return _spell(_SETS[token[1].lower()], negated=token[1].isupper())
        return _character(_ranges(token)[0][0])
    return token


def regular_parts(pattern: str) -> list[str | tuple[Ranges, bool]] | None:
    """The pattern as operators, anchors and sets of characters (ranges, and negation).

    None where it has anything else, such as a look-around.
    """
    if to_python(pattern) is None:
        return None
    parts: list[str | tuple[Ranges, bool]] = []
    for token in _TOKEN.findall(to_unicode_mode(pattern)):
        if token in ("(?=", "(?!", r"\b", r"\B"):
            return None
        if token[0] in "()|*+?{^$":
            parts.append("(" if token[0] == "(" else token)
        elif token == "." or token[0] == "[":
            body = (_RESPELT[token] if token == "." else token)[1:-1]
            parts.append((_class_ranges(body.removeprefix("^")), body[:1] == "^"))
        else:
            parts.append((_ranges(token), False))
    return parts


def _class_ranges(body: str) -> Ranges:
    atoms = _CLASS_ATOM.findall(body)[::-1]
    ranges: Ranges = []
    while atoms:
        ranges += _ranges(atoms.pop())
        if len(atoms) > 1 and atoms[-1] == "-":
            atoms.pop()
            ranges[-1] = (ranges[-1][0], _ranges(atoms.pop())[0][0])
    return ranges


def _ranges(atom: str) -> Ranges:
    letter = atom[1:2]
    if letter.lower() in _SETS:
        ranges = _SETS[letter.lower()]
        if letter.islower():
            return ranges
        starts = [0, *(high + 1 for _, high in ranges)]
        return list(zip(starts, [*(low - 1 for low, _ in ranges), _LAST], strict=True))
    if letter in ("u", "x"):
        code, *second = (int(n, 16) for n in re.findall("[0-9a-fA-F]+", atom))
        for low in second:
            code = 0x10000 + ((code - 0xD800) << 10) + (low - 0xDC00)
    elif letter == "c":
        code = ord(atom[2]) % 32
    elif letter in _CONTROLS:
        code = _CONTROLS[letter]
    elif letter.isalnum():
        raise _NoEquivalent  # A Unicode property or a back-reference.
    else:
        code = ord(atom[-1])
    return [(code, code)]


def _spell(ranges: Iterable[tuple[int, int]], negated: bool) -> str:
    body = "".join(
        _character(low) + ("" if low == high else f"-{_character(high)}")
        for low, high in ranges
    )
    if not body:
        return _spell([(0, _LAST)], not negated)
    return f"[{'^' * negated}{body}]"


def _character(code: int) -> str:
    return f"\\x{code:02x}" if code <= 0x20 or code == 0x7F else re.escape(chr(code))


@cache
def _search(pattern: str) -> Callable[[str], object]:
    if (translated := to_python(pattern)) is not None:
        return re.compile(translated).search
    from wirepact.runtime._ecmascript import ecmascript

    return ecmascript(to_unicode_mode(pattern))


def matches(pattern: str, text: str) -> bool:
    return _search(pattern)(text) is not None
