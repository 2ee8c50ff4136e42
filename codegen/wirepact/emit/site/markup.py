"""Turn Markdown and source code into HTML in which a user's text stays text."""

import re
from collections.abc import Container, Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape
from pygments import token as kinds
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name

_SAFE_LINK = re.compile(r"https?:|mailto:|[^:]*([/?#]|\Z)", re.IGNORECASE)
_CSS_CLASSES = {
    kinds.Comment: "c",
    kinds.String.Doc: "c",
    kinds.String: "s",
    kinds.Number: "s",
    kinds.Name.Tag: "",
    kinds.Keyword.Type: "",
    kinds.Keyword: "k",
}


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return bool(_SAFE_LINK.match(url))


def _code_span(
    _: object, tokens: Sequence[Token], index: int, __: object, env: dict[str, Any]
) -> str:
    text = tokens[index].content
    span = Markup("<code>{}</code>").format(text)
    # A level above 0 may be the inside of a link, and links do not nest.
    if text in env["anchors"] and not tokens[index].level:
        span = Markup('<a href="#{}">{}</a>').format(text, span)
    return str(span)


# With images off, one becomes a link, so a page never loads from another host.
_MARKDOWN = _Markdown("js-default", {"html": False}).disable("image")
_MARKDOWN.add_render_rule("code_inline", _code_span)


def markdown(text: str, anchors: Container[str] = (), *, under: int = 3) -> Markup:
    """`under` is the level of the heading that the text stands under."""
    tokens = _MARKDOWN.parse(text)
    headings = [each for each in tokens if each.type.startswith("heading_")]
    top = min((int(each.tag[1]) for each in headings), default=0)
    for each in headings:
        each.tag = f"h{min(int(each.tag[1]) - top + under + 1, 6)}"
    env = {"anchors": anchors}
    return Markup(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, env))


def summary(text: str) -> str:
    """The first sentence of some Markdown, as plain text."""
    blocks = (each.children for each in _MARKDOWN.parse(text) if each.children)
    plain = "".join(
        " " if each.type.endswith("break") else each.content
        for each in next(blocks, [])
    )
    return re.split(r"(?<=[.!?])\s+(?=[A-Z])", plain, maxsplit=1)[0]


def highlighted(source: str, language: str, anchors: Container[str] = ()) -> Markup:
    """The source in colour, with each name among `anchors` as a link."""

    def spans() -> Iterator[str]:
        tokens = _lexer(language).get_tokens(source)
        for css_class, run in groupby(tokens, lambda each: _css_class(each[0])):
            texts = [text for _, text in run]
            if css_class:
                yield f'<span class="{css_class}">{escape("".join(texts))}</span>'
                continue
            for text in texts:
                safe = escape(text)
                yield f'<a href="#{safe}">{safe}</a>' if text in anchors else safe

    return Markup("".join(spans()))


@cache
def _lexer(language: str) -> Lexer:
    return get_lexer_by_name(language, ensurenl=False)


@cache
def _css_class(kind: Any) -> str:
    return next((name for each, name in _CSS_CLASSES.items() if kind in each), "")
