"""Whole commands, timed by the wall clock."""

import json
import os
import shutil
import tempfile
from pathlib import Path

from benchmarks import validate as transcript
from benchmarks.inputs import (
    MODULES,
    OURS,
    PEERS,
    PROTOCOLS,
    SDK_SCHEMA,
    adopted,
    large_schemas,
    single_file,
)
from benchmarks.measure import (
    ROOT,
    SCRIPTS,
    WIREPACT,
    command,
    duration,
    header,
    row,
    run,
    versus,
    wall,
)
from benchmarks.messages import DELTA


def generate_anew(folder: Path, schema: Path) -> None:
    """With an empty cache and an empty output folder."""
    with tempfile.TemporaryDirectory(dir=folder) as fresh:
        environment = os.environ | {"WIREPACT_CACHE": f"{fresh}/cache"}
        run(
            WIREPACT,
            "generate",
            schema,
            "--out",
            fresh,
            "--package",
            "p",
            env=environment,
        )


def generate(folder: Path) -> None:
    header(
        "Schema",
        "Peers",
        "Never seen",
        "Ratio",
        "Unchanged",
        "Ratio",
        "`--check`",
        "Ratio",
    )
    for schema in [
        single_file(folder, name) for name in ("askg", "lsp", "dap", "sdk")
    ] + large_schemas():

        def peers(schema: Path = schema) -> None:
            run(
                *(
                    SCRIPTS / "datamodel-codegen",
                    "--input",
                    schema,
                    "--output",
                    folder / "peer.py",
                ),
                *("--input-file-type", "jsonschema", "--formatters", "black"),
                *("--output-model-type", "dataclasses.dataclass"),
                *("--use-schema-description", "--use-field-description"),
            )
            run(
                PEERS / "json2ts",
                "--unreachableDefinitions",
                "-i",
                schema,
                "-o",
                folder / "peer.ts",
            )

        again = (
            WIREPACT,
            "generate",
            schema,
            "--out",
            folder / f"out-{schema.name}",
            "--package",
            "p",
        )
        run(*again)
        theirs, *ours = wall(
            [peers, lambda s=schema: generate_anew(folder, s), command(*again), command(*again, "--check")]  # type: ignore[misc]
        )
        cells = [
            cell for each in ours for cell in (duration(each), f"{theirs / each:.1f}x")
        ]
        label = "sdk" if schema == SDK_SCHEMA else schema.name.partition(".")[0]
        row(label, duration(theirs), *cells)


def drift(folder: Path) -> None:
    header("Mirror", "wirepact drift", "ts-json-schema-generator", "Ratio")
    cases = [
        (name, [ROOT / "schema" / name], ROOT / f"tests/mirrors/{name}/index.ts", ROOT)
        for name in OURS
    ]
    cases += [
        (name, [], path, adopted(folder, name)) for name, path in PROTOCOLS.items()
    ]
    for name, schema, mirror, project in cases:
        ours = command(WIREPACT, "drift", *(schema and [*schema, mirror]), cwd=project)
        # The peer skips files under node_modules, and needs a tsconfig for `paths`.
        copy = shutil.copytree(mirror.parent, folder / f"mirror-{name}") / mirror.name
        tsconfig = (
            ["-f", path] if (path := copy.parent / "tsconfig.json").exists() else []
        )
        peer = command(
            PEERS / "ts-json-schema-generator",
            "-p",
            copy,
            *tsconfig,
            "--no-type-check",
            cwd=folder,
        )
        versus(name, *wall([ours, peer], rounds=5))


def validate(folder: Path) -> None:
    header("Work", "wirepact validate", "Peer", "Ratio")
    for work, peer, ours, theirs in transcript.rows():
        versus(f"{work}, against {peer}", ours, theirs)


def others(folder: Path) -> None:
    header("Command", "Time")
    project = folder / "project"
    for name in ("schema", "generated"):
        shutil.copytree(ROOT / name, project / name)
    shutil.copy(ROOT / "wirepact.toml", project)

    def init() -> None:
        with tempfile.TemporaryDirectory(dir=folder) as empty:
            run(
                WIREPACT,
                "init",
                "lsp",
                "--from-typescript",
                PROTOCOLS["lsp"],
                cwd=empty,
            )

    (folder / "event.json").write_text(json.dumps(DELTA))
    old, new = large_schemas() or (
        SDK_SCHEMA,
        SDK_SCHEMA.parent.parent / "v2/schema.json",
    )
    actions = {
        "`--help`": command(WIREPACT, "--help"),
        "`init --from-typescript`, lsp": init,
        "`validate`, one event": command(
            WIREPACT,
            "validate",
            ROOT / "schema/askg",
            folder / "event.json",
            "--type",
            "ASKGSseEvent",
        ),
        "`breaking`, two large schemas": command(
            WIREPACT, "breaking", old, new, ok=(0, 1)
        ),
        "`generate`, one of them": lambda: generate_anew(folder, new),
        "`build`, the three contracts": command(WIREPACT, "build", cwd=project),
    }
    for label, seconds in zip(actions, wall(list(actions.values())), strict=True):
        row(label, duration(seconds))
    first, each = _guard_times(folder)
    row("TypeScript guard: import and first call", duration(first))
    row("TypeScript guard: each text delta after that", duration(each))


def _guard_times(folder: Path) -> list[float]:
    out = folder / "guards"
    run(
        "node",
        MODULES / "typescript/bin/tsc",
        "-p",
        ROOT,
        "--noEmit",
        "false",
        "--rootDir",
        ROOT / "generated/typescript",
        "--outDir",
        out,
    )
    (out / "node_modules").symlink_to(MODULES)
    (out / "package.json").write_text('{"type": "module"}')
    script = f"""
        const event = {json.dumps(DELTA)}, start = performance.now();
        const {{ parseASKGSseEvent }} = await import("./askg/guards.js");
        parseASKGSseEvent(event);
        const ready = performance.now();
        for (let i = 0; i < 1e6; i++) parseASKGSseEvent(event);
        console.log((ready - start) / 1e3, (performance.now() - ready) / 1e9);
    """
    return [
        float(each)
        for each in run("node", "--input-type=module", "-e", script, cwd=out).split()
    ]
