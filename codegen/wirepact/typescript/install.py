"""Find the pinned TypeScript compiler, and install it on first use."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from wirepact.caching import cache_folder
from wirepact.errors import WirepactError

# The compiler's API has no stability promise, so exactly one version will do.
VERSION = "7.1.2"
SETTING = "WIREPACT_TSC"

_BINARY = "tsc.exe" if os.name == "nt" else "tsc"
_IN_PACKAGES = f"node_modules/@typescript/typescript-*/lib/{_BINARY}"
_OFFLINE = f"On an offline machine, set {SETTING} to the file {_IN_PACKAGES} of typescript@{VERSION}."
_INSTALL_SECONDS = 600


def compiler_path() -> Path:
    """The native `tsc`, which has its `lib.*.d.ts` files beside it."""
    if chosen := os.environ.get(SETTING):
        return _checked(Path(chosen).resolve())
    folder = cache_folder() / f"typescript-{VERSION}"
    return (_binary_in(folder) or _install(folder)).resolve()


def _binary_in(folder: Path) -> Path | None:
    return next(folder.glob(_IN_PACKAGES), None)


def _checked(path: Path) -> Path:
    if path.is_file() and (path.parent / "lib.es5.d.ts").is_file():
        said = subprocess.run([path, "--version"], capture_output=True, text=True)
        if said.stdout.split() == ["Version", VERSION]:
            return path
    raise WirepactError(
        f"{SETTING} does not name the native compiler of TypeScript {VERSION}.",
        remedy=f"Set it to the file {_IN_PACKAGES} of that version, or unset it.",
        file=path,
    )


def _install(folder: Path) -> Path:
    from tempfile import TemporaryDirectory

    from filelock import FileLock

    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not _binary_in(folder):
            # The folder appears whole or not at all, so readers need no lock.
            with TemporaryDirectory(dir=folder.parent) as scratch:
                staged = Path(scratch, "compiler")
                _run_npm(staged)
                shutil.rmtree(folder, ignore_errors=True)
                staged.rename(folder)
    return next(folder.glob(_IN_PACKAGES))


def _run_npm(folder: Path) -> None:
    npm = shutil.which("npm")
    if not (npm and shutil.which("node")):
        raise WirepactError(
            "Node.js and npm are needed once, to install the TypeScript compiler, and they are not on the PATH.",
            remedy=f"Install Node.js 20 or later. {_OFFLINE}",
        )
    print(f"Installing TypeScript {VERSION} into wirepact's cache.", file=sys.stderr)
    folder.mkdir()
    # Without its own package.json, npm would install into a project above the cache.
    (folder / "package.json").write_text('{"private": true}')
    flags = ["--ignore-scripts", "--include=optional", "--no-audit", "--no-fund"]
    try:
        done = subprocess.run(
            [npm, "install", "--prefix", folder, *flags, f"typescript@{VERSION}"],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_INSTALL_SECONDS,
        )
    except subprocess.TimeoutExpired:
        said = f"no answer in {_INSTALL_SECONDS} seconds"
    else:
        if done.returncode == 0 and _binary_in(folder):
            return
        said = done.stderr
    reason = " ".join(said.splitlines()[:3]) or "it has no build for this platform"
    raise WirepactError(
        f"npm could not install TypeScript {VERSION}: {reason}.",
        remedy=f"Check npm's registry and proxy settings. {_OFFLINE}",
    )
