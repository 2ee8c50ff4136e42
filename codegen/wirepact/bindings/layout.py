"""Put rendered bindings in their places, and compare them with what is there."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from wirepact.bindings.cache import Rendered, rendered
from wirepact.config import Config, package_name
from wirepact.findings import Finding
from wirepact.output import Difference, Output, stamp
from wirepact.project import schema_path

_MOST_DIFF_LINES = 60
_MESSAGES = {
    "missing": "This generated file is missing",
    "changed": "This file differs from what the schema generates",
    "left-over": "The schema no longer generates this file",
}
_RULES = {
    "missing": "missing-file",
    "changed": "stale-file",
    "left-over": "left-over-file",
}


@dataclass(frozen=True)
class Bindings:
    output: Output
    files: dict[str, bytes]
    warnings: list[Finding]

    def stale_findings(self) -> list[Finding]:
        return [_finding(each) for each in self.output.differences(self.files)] + [
            Finding(
                rule="left-over-file",
                message="This is a copy of a generated file; delete it, or take out its first line.",
                file=str(path),
                line=1,
            )
            for path in self.output.copies(self.files)
        ]


def project_bindings(config: Config) -> Bindings:
    root = f"python/{config.settings.python.package}"
    texts = {
        f"{root}/__init__.py": '"""One package for each contract."""\n',
        f"{root}/py.typed": "",
    }
    names = config.settings.contracts
    parts = rendered(
        {name: schema_path(config, name) for name in names}, config.references
    )
    for name, part in zip(names, parts, strict=True):
        texts |= _placed(part, f"{root}/{package_name(name)}", f"typescript/{name}")
    return _bindings(
        Output(config.root / config.settings.out, "wirepact.toml"), texts, parts
    )


def schema_bindings(
    schema: Path, out: Path, package: str, references: Mapping[str, Path]
) -> Bindings:
    (part,) = rendered({package: schema}, references)
    texts = _placed(part, f"python/{package}", "typescript")
    texts[f"python/{package}/py.typed"] = ""
    return _bindings(Output(out.absolute(), f"--package {package}"), texts, [part])


def stale_findings(config: Config) -> list[Finding]:
    return project_bindings(config).stale_findings()


def _placed(part: Rendered, python: str, typescript: str) -> dict[str, str]:
    return {f"{python}/{path}": text for path, text in part.python.items()} | {
        f"{typescript}/{path}": text for path, text in part.typescript.items()
    }


def _bindings(output: Output, texts: dict[str, str], parts: list[Rendered]) -> Bindings:
    files = {}
    for path, text in sorted(texts.items()):
        comment = "//" if path.endswith(".ts") else "#"
        files[path] = f"{comment} {stamp(path)}\n{text}".encode()
    warnings = [
        Finding(
            rule="ignored-keyword",
            severity="warning",
            message=text,
            file=file,
            line=line,
        )
        for part in parts
        for file, line, text in part.warnings
    ]
    return Bindings(output, files, warnings)


def _finding(difference: Difference) -> Finding:
    import difflib

    found, wanted = (
        each.decode(errors="replace").splitlines()
        for each in (difference.found, difference.wanted)
    )
    same = 0
    while same < min(len(found), len(wanted)) and found[same] == wanted[same]:
        same += 1
    lines = []
    if difference.kind == "changed":
        # difflib is quadratic at worst, and only the start of the diff is shown.
        end = same + 10 * _MOST_DIFF_LINES
        diff = difflib.unified_diff(
            found[:end], wanted[:end], "on disk", "generated", lineterm=""
        )
        lines = list(diff) or ["Only the ends of lines differ."]
    if len(lines) > _MOST_DIFF_LINES:
        lines[_MOST_DIFF_LINES:] = ["(and more)"]
    return Finding(
        rule=_RULES[difference.kind],
        message=f"{_MESSAGES[difference.kind]}; run `wirepact generate`.",
        file=str(difference.path),
        line=min(same + 1, len(found)) or 1,
        detail="\n".join(lines),
    )
