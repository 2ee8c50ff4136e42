"""Turn each view into a card. Nothing here knows the name of any tool."""

import difflib
import json
import posixpath
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath, PureWindowsPath
from typing import assert_never

from screen import Card

from agent_contracts import presentation as p

Blocks = Sequence[p.ContentBlock]

SPECIAL_CARDS = ("terminal", "diff", "search", "read", "web")


@dataclass
class Renderer:
    workspace: str
    cards: Collection[str] = SPECIAL_CARDS  # Any other falls back to the generic card.

    def pending(self, call: p.ToolCallView) -> Card:
        match call:
            case p.GenericCallView():
                body = [*_input(call), *_blocks(call.content or []), *_places(call)]
                return Card(f"[{call.kind or 'other'}] {call.title}", body)
            case p.TerminalCallView():
                return Card(call.title, self._folder(call), call.description)
            case p.DiffCallView():
                diffs = _diffs(call.diffs) if "diff" in self.cards else []
                return Card(call.title, [*diffs, *_places(call)])
            case _:
                assert_never(call)

    def finished(
        self, call: p.ToolCallView, result: p.ToolResultView | None, raw: Blocks
    ) -> Card:
        """`raw` is what the tool gave the model. `result` is None if it gave no view."""
        title = call.title if result is None or result.title is None else result.title
        if result is None or result.card not in self.cards:
            card = Card(title, [*_fallback(result, raw)])
        else:
            card = Card(title, [*self._body(result, raw)])
        if isinstance(call, p.TerminalCallView):
            card.caption = call.description
            card.body[:0] = self._folder(call)
        return card

    def _body(self, result: p.ToolResultView, raw: Blocks) -> Iterator[str]:
        match result:
            case p.GenericResultView():
                yield from _fallback(result, raw)
            case p.TerminalResultView():
                yield from _lines(result.output or "")
                if result.signal is not None:
                    yield f"(killed by {result.signal})"
                if result.exit_code is not None:
                    yield f"(exit {result.exit_code})"
            case p.DiffResultView():
                yield from _diffs(result.diffs)
            case p.SearchMatchesResultView():
                for file in result.files:
                    yield file.path
                    yield from (f"{m.line_number:>5}  {m.line}" for m in file.matches)
                if result.truncated:
                    shown = sum(len(file.matches) for file in result.files)
                    yield f"(showing {shown} of {result.total} matches)"
            case p.SearchPathsResultView():
                yield from result.paths
                if result.truncated:
                    yield f"(showing {len(result.paths)} of {result.total} paths)"
            case p.ReadResultView():
                yield self._short(result.path) + _aside(result.lang)
                yield from (f"{line.number:>5}  {line.text}" for line in result.lines)
                count = f"{len(result.lines)} of {result.total_lines}"
                yield f"(showing {count} lines, from line {result.offset})"
            case p.WebSearchResultView():
                yield from _lines(result.answer or "")
                for number, source in enumerate(result.sources, 1):
                    name = f"{source.title} - " if source.title else ""
                    yield f"[{number}] {name}{source.url}{_aside(source.published_at)}"
                    yield from (f"    {line}" for line in _lines(source.snippet or ""))
                if result.truncated:
                    yield "(more sources were left out)"
            case p.WebFetchResultView():
                yield f"HTTP {result.status_code} {result.url}"
                if result.truncated:
                    yield "(the page was cut short)"
            case _:
                assert_never(result)

    def _folder(self, call: p.TerminalCallView) -> list[str]:
        if "terminal" not in self.cards:
            return []
        cwd = call.cwd or "."
        # The tool may run on Windows even where we do not.
        if not (posixpath.isabs(cwd) or PureWindowsPath(cwd).is_absolute()):
            cwd = posixpath.normpath(posixpath.join(self.workspace, cwd))
        return [f"in {cwd}"]

    def _short(self, path: str) -> str:
        whole = PurePosixPath(posixpath.normpath(path))
        inside = whole.is_relative_to(self.workspace)
        return str(whole.relative_to(self.workspace)) if inside else path


def _fallback(result: p.ToolResultView | None, raw: Blocks) -> Iterator[str]:
    match result:
        case p.TerminalResultView(output=str(output)):
            # Longer than any run of backticks inside, so the output cannot close it.
            fence = max(["``", *re.findall("`+", output)], key=len) + "`"
            yield from [f"{fence}console", *_lines(output), fence]
        case p.GenericResultView() | p.ReadResultView() if result.content is not None:
            yield from _blocks(result.content)
        case _:
            yield from _blocks(raw)


def _blocks(blocks: Blocks) -> Iterator[str]:
    for block in blocks:
        match block:
            case p.TextBlock():
                yield from _lines(block.text)
            case p.ReasoningBlock():
                yield from (f"(thinking) {line}" for line in _lines(block.text))
            case p.ImageBlock(attachment=image):
                size = f"{image.width}x{image.height}"
                yield f"{image.media_type} {size}{_aside(image.name)}"
            case p.ToolCallBlock():
                yield f"call {block.name} {block.arguments}"
            case p.ToolResultBlock():
                yield "error:" if block.is_error else "result:"
                yield from (f"  {line}" for line in _blocks(block.content))
            case _:
                assert_never(block)


def _input(call: p.GenericCallView) -> list[str]:
    if isinstance(call.raw_input, p.Unset):
        return []
    if isinstance(call.raw_input, str):
        return _lines(call.raw_input)
    return _lines(json.dumps(call.raw_input, indent=2, ensure_ascii=False))


def _places(call: p.GenericCallView | p.DiffCallView) -> Iterator[str]:
    for place in call.locations or []:
        yield f"at {place.path}" + (f":{place.line}" if place.line else "")


def _diffs(diffs: Sequence[p.FileDiff]) -> Iterator[str]:
    for diff in diffs:
        yield diff.path + _aside("whole file" if diff.old_text is None else None)
        old, new = _lines(diff.old_text or ""), _lines(diff.new_text)
        # The texts may be hunks, so difflib's file headers and line numbers would lie.
        for line in list(difflib.unified_diff(old, new))[3:]:
            yield "..." if line.startswith("@@") else line


def _lines(text: str) -> list[str]:
    lines = re.split(r"\r?\n", text)
    return lines if lines[-1] else lines[:-1]


def _aside(text: str | None) -> str:
    return f" ({text})" if text else ""
