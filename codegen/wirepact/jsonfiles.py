"""Read a hand-written JSON file, and remember the line of everything in it."""

import json
import math
import os
import re
from dataclasses import dataclass
from pathlib import Path

from wirepact.errors import WirepactError
from wirepact.model import Json, Location
from wirepact.textfiles import read_text

MAX_FILE_BYTES = 32 * 1024 * 1024
MAX_FILE_DEPTH = 200
_UNREAD = (".schema.yaml", ".schema.yml", ".schema.jsonc", ".schema.json5")

Pointer = tuple[str | int, ...]

_TOKEN = re.compile(
    r'("[^"\\]*(?:\\.[^"\\]*)*")([ \t\n]*:)?|[{}\[\]\n]|[^\s,:{}\[\]"]+'
)


@dataclass(frozen=True)
class JsonFile:
    path: Path
    contents: Json
    lines: dict[Pointer, int]

    def at(self, pointer: Pointer = ()) -> Location:
        """Where the member stands, or else the nearest thing that holds it."""
        while pointer not in self.lines:
            pointer = pointer[:-1]
        return Location(str(self.path), self.lines[pointer])

    def error(self, pointer: Pointer, cause: str, remedy: str) -> WirepactError:
        line = self.at(pointer).line
        return WirepactError(cause, remedy=remedy, file=self.path, line=line)


def json_files(folder: Path) -> list[Path]:
    """The files under a contract's folder that may be part of it, in a fixed order."""
    visible = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [n for n in folders if n[0] != "." and n != "node_modules"]
        visible += [Path(parent, name) for name in names if name[0] != "."]
    # By parts, since Windows would compare whole paths without their case.
    visible.sort(key=lambda path: path.parts)
    for path in visible:
        if path.name.endswith(_UNREAD) and not path.with_suffix(".json").exists():
            raise WirepactError(
                "This schema would be skipped, since only JSON is read.",
                remedy=f"Convert it to {path.stem}.json.",
                file=path,
            )
    return [path for path in visible if path.suffix == ".json"]


def read_json(path: Path) -> JsonFile:
    if path.is_file() and path.stat().st_size > MAX_FILE_BYTES:
        raise WirepactError(
            f"The file is over the limit of {MAX_FILE_BYTES >> 20} MiB.",
            remedy="Split it by topic.",
            file=path,
        )
    text = read_text(path)
    try:
        contents = json.loads(text)
    except json.JSONDecodeError as error:
        raise WirepactError(
            f"This is not JSON: {error.msg.lower()} (column {error.colno}).",
            remedy=_remedy(text[error.pos :] if text.strip() else None),
            file=path,
            line=error.lineno,
        ) from None
    except (RecursionError, ValueError):
        contents = None  # Too deep, or too long a number: the scan says where.
    return JsonFile(path, contents, member_lines(text, path))


def _remedy(rest: str | None) -> str:
    if rest is None:
        return "The file is empty: fill it in, or remove it."
    if rest.startswith(("//", "/*")):
        return "JSON has no comments. In a schema, use `$comment`."
    return "Look for a missing or extra comma, quote or bracket."


def member_lines(text: str, path: Path) -> dict[Pointer, int]:
    """Find each member's line, and refuse what `json.loads` lets through."""

    def refuse(cause: str, remedy: str) -> WirepactError:
        return WirepactError(cause, remedy=remedy, file=path, line=line)

    lines: dict[Pointer, int] = {}
    pointer: list[str | int] = []
    line = 1
    for match in _TOKEN.finditer(text):
        token = match[0]
        if token == "\n":
            line += 1
        elif match[2]:
            pointer[-1] = json.loads(match[1]) if "\\" in token else match[1][1:-1]
            if (place := tuple(pointer)) in lines:
                raise refuse(
                    f"The key {match[1]} is a duplicate of the one on line {lines[place]}.",
                    "Merge the two, or remove one.",
                )
            lines[place] = line
            line += match[2].count("\n")
        elif token in "]}":
            pointer.pop()
        else:
            if pointer and isinstance(pointer[-1], int):
                pointer[-1] += 1
            lines.setdefault(tuple(pointer), line)
            if token in "[{":
                pointer.append(-1 if token == "[" else "")
                if len(pointer) > MAX_FILE_DEPTH:
                    raise refuse(
                        f"The file nests deeper than the limit of {MAX_FILE_DEPTH}.",
                        "Move inner parts to `$defs`.",
                    )
            elif token[0] not in '"tfn' and not math.isfinite(float(token)):
                raise refuse(
                    f"{token[:40]} is not a finite JSON number.",
                    "Write one, or remove it.",
                )
    return lines
