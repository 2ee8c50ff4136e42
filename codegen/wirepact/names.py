"""Turn an author's text into identifiers that work in both languages."""

import keyword
import re
import unicodedata
import zlib
from collections.abc import Container, Iterable

# Python 3.11 knows an older Unicode than later versions do. This table is the same
# in all of them, so a name never depends on the interpreter.
_UNICODE = unicodedata.ucd_3_2_0
_LETTERS = ("Lu", "Ll", "Lt", "Lm", "Lo")
_NAME_PARTS = (*_LETTERS, "Mn", "Mc", "Nd")
_LONGEST = 100

# What generated modules import, define, or use in an annotation.
_TAKEN_IN_PYTHON = """
    Any Final Literal Never TypeAlias Codec ContractError UNSET Unset codecs operations
    annotations dataclass field bool dict float int list str tuple
"""
_TAKEN_IN_TYPESCRIPT = """
    any arguments as await bigint boolean break case catch class const continue debugger
    default delete do else enum eval export extends false finally for function if
    implements import in instanceof interface let never new null number object package
    private protected public return static string super switch symbol this throw true
    try typeof undefined unknown var void while with yield
"""
RESERVED_IN_PYTHON = frozenset((*keyword.kwlist, *_TAKEN_IN_PYTHON.split()))
RESERVED = RESERVED_IN_PYTHON | frozenset(_TAKEN_IN_TYPESCRIPT.split())


def _is_name_part(character: str) -> bool:
    return (
        _UNICODE.category(character) in _NAME_PARTS and f"a{character}".isidentifier()
    )


def _chunks(text: str) -> list[str]:
    """The runs of letters and digits, folded as Python folds identifiers."""
    if not text.isascii():
        folded = _UNICODE.normalize("NFKC", text)
        text = "".join(each if _is_name_part(each) else " " for each in folded)
    return re.findall("[0-9A-Za-z\x80-\U0010ffff]+", text)


def spelt_out(text: str) -> str:
    """The text with each sign as a word: `a-b` gives `a hyphen minus b`."""
    return "".join(
        (
            each
            if _is_name_part(each) and _UNICODE.normalize("NFKC", each) == each
            else f" {_UNICODE.name(each, f'u{ord(each):x}').lower().removesuffix(' sign')} "
        )
        for each in text
    )


def pascal_case(text: str) -> str:
    chunks = _chunks(text) or _chunks(spelt_out(text))
    if len(chunks) > 1 and text.isupper():
        chunks = [chunk.lower() for chunk in chunks]
    joined = "".join(chunk[0].upper() + chunk[1:] for chunk in chunks)
    return "".join(_chunks(joined))[:_LONGEST]


def snake_case(text: str) -> str:
    text = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-rt-z])", " ", text)
    chunks = _chunks(" ".join(_chunks(text)).lower()) or _chunks(spelt_out(text))
    return "_".join(chunks)[:_LONGEST]


def starts_with_letter(name: str) -> bool:
    return name[:1].isidentifier() and _UNICODE.category(name[0]) in _LETTERS


def is_portable(name: str) -> bool:
    """Whether both languages can use the name just as it is."""
    return (
        starts_with_letter(name)
        and "".join(_chunks(name)) == name.replace("_", "")
        and name not in RESERVED
    )


def type_name(text: str) -> str:
    name = text if is_portable(text) and not text[0].islower() else pascal_case(text)
    if not starts_with_letter(name):
        name = f"Type{name}"
    return f"{name}_" if name in RESERVED else name


def first_free(candidates: Iterable[str], taken: Container[str], identity: str) -> str:
    """The first candidate that is free, else the first one with a mark.

    The mark comes from what the thing is, not from a count, so it stays put as
    others come and go.
    """
    candidates = list(candidates)
    mark = zlib.crc32(identity.encode("utf-8", "backslashreplace"))
    while not (free := [each for each in candidates if each not in taken]):
        candidates.append(f"{candidates[0].rstrip('_')}_{mark % 0x10000:04x}")
        mark += 1
    return free[0]
