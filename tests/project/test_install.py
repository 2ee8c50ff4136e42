"""The toolchain works for another team, installed away from this checkout."""

import shutil
import site
import subprocess
import sys
import venv

import pytest

from support import ROOT


def run(*command, cwd=None):
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout.strip()


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_toolchain_generates_and_checks_drift(origin, tmp_path):
    source, team = tmp_path / "source", tmp_path / "team"
    shutil.copytree(ROOT / "codegen", source / "codegen")
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, source)
    pip = [sys.executable, "-m", "pip"]
    if origin == "wheel":
        run(*pip, "wheel", "--no-deps", "-w", tmp_path, source)
        requirement = next(tmp_path.glob("*.whl"))
    else:
        run("git", "init", cwd=source)
        run("git", "add", ".", cwd=source)
        run(
            "git",
            "-c",
            "user.name=t",
            "-c",
            "user.email=t@example.com",
            "commit",
            "-m",
            ".",
            cwd=source,
        )
        requirement = f"git+{source.as_uri()}"
    venv.create(tmp_path / "env")
    python = tmp_path / "env/bin/python"
    run(*pip, "--python", python, "install", "--no-deps", requirement)
    # The dependencies are borrowed, to save time. Their `.pth` files, and so this checkout, are not.
    packages = next(tmp_path.glob("env/lib/*/site-packages"))
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    assert run(python, "-c", "import wirepact; print(wirepact.__file__)").startswith(
        str(packages)
    )

    shutil.copytree(ROOT / "schema/askg", team / "schema")
    shutil.copytree(ROOT / "tests/mirrors/askg", team / "server")
    wirepact = tmp_path / "env/bin/wirepact"
    run(wirepact, "generate", "schema", "--out", "out", "--package", "askg", cwd=team)
    run(wirepact, "drift", "schema", "server/index.ts", cwd=team)
    assert (
        run(
            python,
            "-c",
            "import askg; print(askg.ASKG_PROTOCOL_VERSION)",
            cwd=team / "out/python",
        )
        == "1"
    )
