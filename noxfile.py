"""The sessions. Each one only calls a command line; `run.py` installs nox and starts it."""

import hashlib
import sys
from pathlib import Path

import nox

ROOT = Path(__file__).resolve().parent
# `run.py` has installed everything beside nox. Any other nox makes its own environments.
IS_INSTALLED = Path(sys.prefix).resolve() == ROOT / ".venv"

nox.options.default_venv_backend = "none" if IS_INSTALLED else "venv"
nox.options.reuse_venv = "yes"
nox.options.sessions = ["generate", "drift"]
nox.options.stop_on_first_error = True


def python(session: nox.Session, *commands: list[str]) -> None:
    if not IS_INSTALLED:
        session.install("-e", ".[dev]")
    for command in commands:
        session.run(sys.executable if IS_INSTALLED else "python", "-m", *command)


def npm_install(session: nox.Session, folder: Path = ROOT) -> None:
    stamp = folder / "node_modules" / ".lock-digest"
    wanted = hashlib.sha256((folder / "package-lock.json").read_bytes()).hexdigest()
    if not (stamp.exists() and stamp.read_text() == wanted):
        with session.chdir(folder):
            session.run("npm", "ci", "--no-audit", "--no-fund", external=True)
        stamp.write_text(wanted)


@nox.session
def generate(session: nox.Session) -> None:
    """Write the bindings; `-- --check` only checks them."""
    python(session, ["wirepact", "generate", *session.posargs])


@nox.session
def drift(session: nox.Session) -> None:
    """Compare the schemas with the mirrors."""
    python(session, ["wirepact", "drift", *session.posargs])


@nox.session
def breaking(session: nox.Session) -> None:
    """Say whom the schemas' changes break: `-- --against REF` (default: HEAD)."""
    python(
        session, ["wirepact", "breaking", *(session.posargs or ["--against", "HEAD"])]
    )


@nox.session
def build(session: nox.Session) -> None:
    """Make the packages, the bundles and the site in dist/."""
    python(session, ["wirepact", "build", *session.posargs])


@nox.session
def publish(session: nox.Session) -> None:
    """Upload dist/ to the targets that you name."""
    python(session, ["wirepact", "publish", *session.posargs])


@nox.session
def tests(session: nox.Session) -> None:
    """Run the tests."""
    npm_install(session)
    python(
        session,
        ["pytest", *(session.posargs or ["-q", "-n", "auto", "--dist", "loadfile"])],
    )


@nox.session
def lint(session: nox.Session) -> None:
    """Run ruff and black, and check that layers import only downward."""
    python(
        session,
        ["ruff", "check", "."],
        ["black", "--check", "--quiet", "--diff", "."],
    )
    scripts = Path(sys.executable).parent if IS_INSTALLED else Path(session.bin)
    session.run(str(scripts / "lint-imports"))


@nox.session
def typecheck(session: nox.Session) -> None:
    """Run mypy --strict on the source and tsc --strict on the generated TypeScript."""
    npm_install(session)
    rules = sorted(map(str, Path("schema").glob("*/rules.py")))
    python(
        session,
        [
            "mypy",
            "--strict",
            "codegen/wirepact",
            "generated/python",
            "benchmarks",
            "noxfile.py",
            "run.py",
        ],
        # Each is a module named `rules`, so they cannot share a run.
        *(["mypy", "--strict", each] for each in rules),
    )
    session.run("node", "node_modules/typescript/bin/tsc", "-p", ".", external=True)


@nox.session
def bench(session: nox.Session) -> None:
    """Time wirepact beside its peers; `-- NAME...` picks the tables."""
    npm_install(session)
    npm_install(session, ROOT / "benchmarks")
    python(session, ["benchmarks", *session.posargs])
