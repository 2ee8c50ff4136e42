"""Read a user's text file."""

from pathlib import Path

from wirepact.errors import WirepactError


def read_text(path: Path) -> str:
    """The file as UTF-8, less any byte-order mark, with `\\n` for each line end."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise WirepactError(
            "The file is not UTF-8.", remedy="Save it as UTF-8.", file=path, line=line
        ) from None
    except OSError as error:
        raise WirepactError(
            f"The file cannot be read: {error.strerror}.",
            remedy="Check the path.",
            file=path,
        ) from None
