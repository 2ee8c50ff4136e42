"""The module of converters as it grows: its functions, its tables and its imports."""

import re
from collections import Counter
from collections.abc import Iterable

from wirepact import model as m
from wirepact import patterns
from wirepact.emit.python import source

_RUNTIME_NAMES = {
    "_ecmascript": "ecmascript",
    "_errors": "ContractError fits within wrong wrong_tag",
    "_json": "check_depth check_size copy_json json_key",
    "_library": "library_check",
    "_steps": """
        as_integer best_fit by_base_class by_position check_contains check_keys
        check_unique checked_extra each_item each_member each_value failure first_fit
        is_multiple key_test keys literals new no_entry nothing one_of only_fit
        remembered sequence unchanged undeclared
    """,
    "_unset": "UNSET",
    "_wire": "choice either free_depth list_of record struct tagged",
}
_TEXT = re.compile(r""""[^"\\]*(?:\\.[^"\\]*)*"|'[^'\\]*(?:\\.[^'\\]*)*'""")
_NAME = re.compile(r"(?<![.\w])[^\s.,:()\[\]{}=@-]+")


class Program:
    def __init__(self) -> None:
        self.owner = ""  # The type whose converter is being written.
        self.wires: dict[str, str] = {}  # Each type's shortcut, where it has one.
        self.classes: set[m.Definition] = set()
        self._functions: list[list[str]] = []
        self._tables: list[list[str]] = []
        self._known: dict[tuple[str, ...], str] = {}
        self._counts: Counter[tuple[str, str]] = Counter()

    def _new_name(self, word: str) -> str:
        # Counted within one type, so that a change to it leaves the others' text alone.
        self._counts[word, self.owner] += 1
        count = self._counts[word, self.owner]
        return f"{word}{count}_{self.owner}"

    def add(self, function: list[str]) -> None:
        self._functions.append(function)

    def define(
        self,
        name: str,
        body: list[str],
        remembered: bool = False,
        parameter: str = "value: Any",
    ) -> None:
        head = ["@remembered"] * remembered + [f"def {name}({parameter}) -> Any:"]
        self.add(head + source.indented(body))

    def function(
        self,
        word: str,
        body: list[str],
        remembered: bool = False,
        parameter: str = "value: Any",
    ) -> str:
        """The name of a function with this body."""
        if (key := (*body, str(remembered))) not in self._known:
            self._known[key] = self._new_name(word)
            self.define(self._known[key], body, remembered, parameter)
        return self._known[key]

    def table(self, word: str, opening: str, items: Iterable[str], closing: str) -> str:
        """The name of a value that is built once, after all the functions."""
        items = list(items)
        if (key := (opening, *items, closing)) not in self._known:
            name = self._known[key] = self._new_name(word)
            self._tables.append(
                source.bracketed(f"{name}: Any = {opening}", items, closing)
            )
        return self._known[key]

    def keys(self, names: Iterable[str]) -> str:
        return self.table("keys", "keys(", map(source.literal, names), ")")

    def text(self, words: str) -> str:
        """A message, in place if it is short."""
        spelt = source.literal(words)
        if len(spelt) <= 32:
            return spelt
        if (spelt,) not in self._known:
            name = self._known[spelt,] = self._new_name("text")
            line = f"{name} = {spelt}"
            wraps = len(line) > source.WIDTH >= len(spelt) + 4
            self._tables.append(
                [f"{name} = (", f"    {spelt}", ")"] if wraps else [line]
            )
        return self._known[spelt,]

    def search(self, pattern: str) -> str:
        if (translated := patterns.to_python(pattern)) is not None:
            return self.table(
                "search", "re.compile(", [source.literal(translated)], ").search"
            )
        respelt = source.literal(patterns.to_unicode_mode(pattern))
        return self.table("search", "ecmascript(", [respelt], ")")

    def module(self, home: dict[str, str]) -> tuple[str, list[str]]:
        """The text, and the runtime modules that it imports."""
        blocks = self._functions + self._tables
        code = _TEXT.sub("", "\n".join(line for block in blocks for line in block))
        used = set(_NAME.findall(code))
        wanted = {
            key: used.intersection(each.split()) for key, each in _RUNTIME_NAMES.items()
        }
        for definition in self.classes:
            wanted.setdefault(home[definition.name], set()).add(definition.name)
        head = [
            [
                '"""Straight-line converters between JSON data and the types. Use `codecs`."""'
            ],
            ["import re"] * ("re" in used) + ["from typing import Any"] * bool(blocks),
            [
                line
                for module in sorted(wanted)
                for line in source.import_from(f".{module}", wanted[module])
            ],
        ]
        return source.module(head, blocks), [
            key for key in _RUNTIME_NAMES if wanted[key]
        ]
