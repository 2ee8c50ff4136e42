"""Compile the generated TypeScript, and pack it for npm."""

import gzip
import io
import json
import subprocess
import tarfile
from collections.abc import Mapping

from wirepact.errors import WirepactError
from wirepact.model import Json
from wirepact.release.identity import Identity
from wirepact.release.staging import staged
from wirepact.typescript.install import compiler_path

_ENTRY_POINTS = {"index": "", "guards": "/guards", "operations": "/operations"}
_AJV = "^8.17.0"
# The time that `npm pack` gives every member: 26 October 1985.
_FIXED_TIME = 499162500
_COMPILER_OPTIONS = {
    "target": "es2022",
    "module": "nodenext",
    "strict": True,
    "declaration": True,
    "newLine": "lf",
    "types": [],
    # Checking would need Ajv's own types, and a team's repository need not have them.
    "noCheck": True,
    "rootDir": "src",
    "outDir": "out",
}


def npm_archive(
    identity: Identity,
    license: str | None,
    sources: Mapping[str, Mapping[str, bytes]],
    other_files: Mapping[str, bytes],
) -> dict[str, bytes]:
    """`sources` holds each contract's TypeScript files, by the contract's name."""
    manifest = json.dumps(_manifest(identity, license, sources), indent=2) + "\n"
    files = {**_compiled(sources), **other_files, "package.json": manifest.encode()}
    stem = identity.npm_package.removeprefix("@").replace("/", "-")
    return {f"{stem}-{identity.version}.tgz": _packed(files)}


def _manifest(
    identity: Identity, license: str | None, sources: Mapping[str, Mapping[str, bytes]]
) -> dict[str, Json]:
    modules = {
        f"{contract}{suffix}": f"./{contract}/{module}"
        for contract, files in sources.items()
        for module, suffix in _ENTRY_POINTS.items()
        if f"{module}.ts" in files
    }
    return {
        "name": identity.npm_package,
        "version": identity.version,
        "description": identity.summary,
        **({"license": license} if license else {}),
        "type": "module",
        "sideEffects": False,
        "exports": {
            **{
                f"./{name}": {"types": f"{path}.d.ts", "default": f"{path}.js"}
                for name, path in modules.items()
            },
            **{f"./{c}/schema.json": f"./{c}/schema.json" for c in sources},
            "./package.json": "./package.json",
        },
        "peerDependencies": {"ajv": _AJV},
        "peerDependenciesMeta": {"ajv": {"optional": True}},
    }


def _compiled(sources: Mapping[str, Mapping[str, bytes]]) -> dict[str, bytes]:
    project = {
        f"src/{contract}/{path}": content
        for contract, files in sources.items()
        for path, content in files.items()
    }
    settings = {"compilerOptions": _COMPILER_OPTIONS, "files": list(project)}
    project["tsconfig.json"] = json.dumps(settings).encode()
    project["package.json"] = b'{"type": "module"}'
    with staged(project) as folder:
        result = subprocess.run(
            [compiler_path(), "--project", ".", "--pretty", "false"],
            cwd=folder,
            capture_output=True,
            encoding="utf-8",
        )
        if result.returncode:
            said = (result.stdout + result.stderr).partition("\n")[0]
            raise WirepactError(
                f"The generated TypeScript does not compile: {said}",
                remedy="This is a fault in wirepact. Please report it.",
            )
        out = folder / "out"
        return {
            file.relative_to(out).as_posix(): file.read_bytes()
            for file in out.rglob("*")
            if file.is_file()
        }


def _packed(files: Mapping[str, bytes]) -> bytes:
    # Not by `npm pack`, whose bytes change with the umask and the version of Node.
    buffer = io.BytesIO()
    with (
        gzip.GzipFile(fileobj=buffer, mode="wb", mtime=0) as compressed,
        tarfile.open(fileobj=compressed, mode="w") as archive,
    ):
        for path, content in sorted(files.items()):
            member = tarfile.TarInfo(f"package/{path}")
            member.size, member.mtime = len(content), _FIXED_TIME
            archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()
