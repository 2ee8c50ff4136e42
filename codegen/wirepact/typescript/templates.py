"""The patterns of template literal types, and of the keys of index signatures."""

import re

from wirepact.typescript.protocol import Type, TypeFlag
from wirepact.typescript.survey import Same, Survey

_ANY_TEXT = r"[\s\S]*"
_INTEGER = "-?[0-9]+"
_NUMBER = r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_SPECIAL = re.compile(r"[\^$\\.*+?()[\]{}|]")


def pattern_of(type: Type, survey: Survey) -> str | None:
    """What the text of such a value matches. None where any text will do."""
    body = _body(type, survey)
    if not body.replace(_ANY_TEXT, ""):
        return None
    return f"^{body}$".removeprefix(f"^{_ANY_TEXT}").removesuffix(f"{_ANY_TEXT}$")


def _body(type: Type, survey: Survey) -> str:
    if isinstance(branded := survey.structures.get(type.id), Same):
        return _body(branded.type, survey)
    if type.flags & TypeFlag.TEMPLATE:
        holes = [_body(each, survey) for each in survey.members[type.id]]
        texts = [_SPECIAL.sub(r"\\\g<0>", each) for each in type.texts]
        return "".join(
            text + hole for text, hole in zip(texts, [*holes, ""], strict=True)
        )
    if type.flags & TypeFlag.NUMBER:
        return _NUMBER
    return _INTEGER if type.flags & TypeFlag.BIGINT else _ANY_TEXT
