"""Choose where the site serves each schema file."""

import json
import re
from collections.abc import Iterable
from itertools import count
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from wirepact import model as m
from wirepact.findings import Finding

# What no path segment may be or hold, on any system that the site is copied to.
_UNSAFE = re.compile(r'[\x00-\x1f\x7f\\/:*?"<>|\ud800-\udfff]|\A\.|[. ]\Z')
_MOST_BYTES = 200


class SchemaFiles:
    """Each document at the path of its `$id`, or under `schemas/` if it cannot be."""

    def __init__(self, contracts: Iterable[m.Contract], taken: Iterable[str]) -> None:
        self.files: dict[str, bytes] = {}
        self.paths: dict[str, str] = {}  # From a document's path on this machine.
        self.findings: list[Finding] = []
        # In lower case, since many file systems take `A` and `a` for one name.
        self._file_names: set[str] = set()
        self._folder_names: set[str] = set()
        for path in taken:
            self._claim(path.split("/"))
        pairs = [(each, document) for each in contracts for document in each.documents]
        for _, document in pairs:
            if (segments := _segments_of_id(document)) and all(map(_is_safe, segments)):
                self._serve(document, segments)
        for contract, document in pairs:
            if str(document.path) not in self.paths:
                self._serve_elsewhere(contract, document)

    def _serve(self, document: m.Document, segments: list[str]) -> bool:
        path = "/".join(segments)
        # The `$id` chooses the extension, so a host may serve the file as HTML.
        text = json.dumps(document.contents, indent=2).replace("<", "\\u003c")
        content = f"{text}\n".encode()
        if self.files.get(path) != content and not self._claim(segments):
            return False
        self.files[path] = content
        self.paths[str(document.path)] = path
        return True

    def _serve_elsewhere(self, contract: m.Contract, document: m.Document) -> None:
        parts = (contract.name, *PurePosixPath(document.relative_path).parts)
        segments = [_UNSAFE.sub("_", part) for part in parts]
        for attempt in count(1):
            folder = "schemas" if attempt == 1 else f"schemas-{attempt}"
            if self._serve(document, [folder, *segments]):
                break
        if _segments_of_id(document):
            self.findings.append(
                Finding(
                    rule="schema-not-served",
                    severity="warning",
                    message="The path of this file's `$id` is that of another file, or is not "
                    "safe on every host (such as a name that starts with a dot), so the "
                    f"site serves it at {self.paths[str(document.path)]}.",
                    file=str(document.path),
                    line=1,
                )
            )

    def _claim(self, segments: list[str]) -> bool:
        lower = [each.casefold() for each in segments]
        *folders, file = ("/".join(lower[: end + 1]) for end in range(len(lower)))
        if file in self._folder_names or self._file_names & {file, *folders}:
            return False
        self._file_names.add(file)
        self._folder_names.update(folders)
        return True


def _is_safe(segment: str) -> bool:
    return not _UNSAFE.search(segment) and 0 < len(segment.encode()) <= _MOST_BYTES


def _segments_of_id(document: m.Document) -> list[str]:
    """The path of the document's `$id`, where that is an address on the web."""
    parts = urlsplit(document.uri)
    if parts.scheme not in ("http", "https"):
        return []
    return [unquote(each) for each in parts.path.removeprefix("/").split("/")]
