"""Turn a declaration's doc comment into notes."""

import inspect
import re

from wirepact.model import NO_NOTES, Notes
from wirepact.typescript.syntax import Node

_COMMENT = re.compile(r"//[^\r\n]*|/\*\*(?!/)(.*?)\*/|/\*.*?\*/", re.DOTALL)
_MARGIN = re.compile(r"(?<=\n)[ \t]*\* ?")
_LINK = re.compile(r"\{@link(?:code|plain)?\s+([^\s|}]+)[\s|]*([^}]*)\}")
_DEPRECATED = re.compile(r"(?<!\S)@deprecated\b[ \t]*(\S?)")


def notes_of(declaration: Node) -> Notes:
    comments = list(filter(None, _COMMENT.findall(declaration.trivia)))
    if not comments:
        return NO_NOTES
    text = _MARGIN.sub("", "\n".join(comments[-1].splitlines()))
    text = _LINK.sub(_link_text, inspect.cleandoc(text))
    text, deprecations = _DEPRECATED.subn(
        lambda found: found[1] and f"Deprecated: {found[1]}", text
    )
    return Notes(text.strip(), deprecated=bool(deprecations))


def _link_text(link: re.Match[str]) -> str:
    target, label = link[1], link[2].strip()
    if "://" in target:
        return f"[{label or target}]({target})"
    return label or f"`{target}`"
