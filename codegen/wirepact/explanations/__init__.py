"""What each rule means. Each check keeps its rules in a TOML file beside this one."""

import tomllib
from functools import cache
from pathlib import Path


@cache
def explanations(check: str = "*") -> dict[str, str]:
    """The text of each rule by its id, for one check or for all."""
    found: dict[str, str] = {}
    for path in sorted(Path(__file__).parent.glob(f"{check}.toml")):
        found |= tomllib.loads(path.read_text(encoding="utf-8"))
    return found
