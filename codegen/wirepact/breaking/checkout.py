"""Copy the files that a git ref held into a folder, leaving the repository as it is."""

import os
import subprocess
from collections.abc import Callable
from pathlib import Path, PurePosixPath

from wirepact.errors import WirepactError

_SYMBOLIC_LINK = b"120000"


def git(
    folder: Path, *words: str, given: bytes = b"", index: Path | None = None
) -> bytes:
    result = subprocess.run(
        ["git", *words],
        cwd=folder,
        input=given,
        capture_output=True,
        env=os.environ | ({"GIT_INDEX_FILE": str(index)} if index else {}),
    )
    if result.returncode:
        said = result.stderr.decode(errors="replace").strip()
        raise WirepactError(f"`git {words[0]}` failed: {said}")
    return result.stdout


def repository_of(folder: Path) -> Path | None:
    folder = folder.resolve()
    return next((e for e in (folder, *folder.parents) if (e / ".git").exists()), None)


def tree_of(repository: Path, ref: str) -> str | None:
    """The id of the ref's tree, or None where git knows no such ref."""
    asked = os.fsencode(f"{ref}^{{tree}}\n")
    words = git(repository, "cat-file", "--batch-check", given=asked).split()
    return words[0].decode() if len(words) == 3 and words[1] == b"tree" else None


class Checkout:
    """Has an index of its own. `git archive` would skip files marked `export-ignore`."""

    def __init__(self, repository: Path, tree: str, scratch: Path) -> None:
        self.folder = scratch / "tree"
        self._repository, self._index = repository, scratch / "index"
        self._git("read-tree", tree)
        entries = self._git("ls-files", "--stage", "-z").split(b"\0")[:-1]
        self._left = {
            PurePosixPath(os.fsdecode(entry.split(b"\t", 1)[1])): entry[:6]
            for entry in entries
        }
        self.paths = list(self._left)

    def copy(self, is_wanted: Callable[[PurePosixPath], bool]) -> None:
        """Links come too, since any of them may lead to a wanted file."""
        chosen = [
            path
            for path, mode in self._left.items()
            if mode == _SYMBOLIC_LINK or is_wanted(path)
        ]
        for path in chosen:
            del self._left[path]
        listed = b"".join(os.fsencode(path) + b"\0" for path in chosen)
        prefix = f"--prefix={self.folder.as_posix()}/"
        self._git("checkout-index", prefix, "-z", "--stdin", given=listed)

    def _git(self, *words: str, given: bytes = b"") -> bytes:
        return git(self._repository, *words, given=given, index=self._index)
