"""The one place where a card becomes terminal text, and so the one that escapes it."""

import unicodedata
from dataclasses import dataclass, field

# Controls, lone surrogates, line separators, and format characters such as those that
# reverse the direction of text. The two joiners are harmless, and some scripts need them.
_UNSAFE = {"Cc", "Cs", "Zl", "Zp", "Cf"}
_JOINERS = "\u200c\u200d"


@dataclass
class Card:
    title: str
    body: list[str] = field(default_factory=list)
    caption: str | None = None  # Goes above the card.


def draw(card: Card) -> str:
    """Each line starts with our own mark, so a tool cannot forge a card's edge."""
    caption = [f"# {card.caption}"] if card.caption else []
    lines = [*caption, f"┌ {card.title}", *(f"│ {line}" for line in card.body), "└"]
    return "\n".join("".join(map(_visible, line)) for line in lines)


def _visible(character: str) -> str:
    if character == "\t":
        return "    "
    if unicodedata.category(character) in _UNSAFE and character not in _JOINERS:
        return character.encode("unicode_escape").decode()
    return character
