"""An npm registry, read and written by npm."""

import base64
import hashlib
import json
import shutil
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from wirepact.errors import WirepactError
from wirepact.model import Json
from wirepact.release.artifacts import Release
from wirepact.release.targets import State
from wirepact.release.targets.addresses import Address, basic_token, redacted
from wirepact.release.targets.clients import run_client

# Each of these undoes a setting that a user's .npmrc or environment may hold.
_FIXED_OPTIONS = (
    "--json",
    "--scope=",
    "--dry-run=false",
    "--force=false",
    "--offline=false",
    "--workspaces=false",
    "--ignore-scripts",
    "--update-notifier=false",
    "--fetch-retries=0",
)


@dataclass(frozen=True)
class NpmRegistry:
    address: Address
    project: Path  # npm runs here, to find the credentials in the project's .npmrc.
    tag: str | None = None

    @property
    def label(self) -> str:
        return self.address.url

    def survey(self, release: Release) -> dict[str, State]:
        [path] = release.under("npm")
        identity = release.identity
        name = f"{identity.npm_package}@{identity.version}"
        succeeded, answer = self._npm(release, "view", name, "dist")
        if succeeded and answer:
            return {
                path: "same" if _holds(answer, release.files[path]) else "different"
            }
        if succeeded or answer.get("code") == "E404":
            return {path: "missing"}
        raise self._failure(f"What {self.label} already holds is unknown.", answer)

    def upload(self, release: Release, paths: list[str], folder: Path) -> None:
        [path] = paths
        tag = self.tag or ("next" if "-" in release.identity.version else None)
        options = [f"--tag={tag}"] if tag else []
        succeeded, answer = self._npm(release, "publish", str(folder / path), *options)
        if not succeeded:
            raise self._failure(f"The upload to {self.label} failed.", answer)

    def _npm(self, release: Release, *words: str) -> tuple[bool, Json]:
        """Whether npm succeeded, and its answer or else its error."""
        if not (npm := shutil.which("npm")):
            raise WirepactError(
                "npm is not on the PATH.", remedy="Install Node.js 20 or later."
            )
        url = self.address.folder_url
        command = [npm, *words, *_FIXED_OPTIONS, f"--registry={url}"]
        scope, slash, _ = release.identity.npm_package.partition("/")
        if slash:
            command.append(f"--{scope}:registry={url}")  # It outranks --registry.
        variables = {}
        if credential := self.address.credential:
            host_and_path = url.partition(":")[2]
            variables[f"npm_config_{host_and_path}:_auth"] = basic_token(credential)
        # An empty cache holds no stale answer, and takes npm's log away with it.
        with TemporaryDirectory(prefix="wirepact-") as cache:
            result = run_client([*command, f"--cache={cache}"], self.project, variables)
        try:
            answer = json.loads(result.stdout or "{}")
        except json.JSONDecodeError:
            return False, {"summary": result.stdout + result.stderr}
        if result.returncode:
            return False, answer.get("error") or {"summary": result.stderr}
        return True, answer

    def _failure(self, cause: str, error: Json) -> WirepactError:
        said = redacted(error.get("summary", ""), [self.address.credential])
        return WirepactError(
            f"{cause} npm said: {' '.join(said.split())}",
            remedy=f"Check the URL, and log in with `npm login --registry {self.label}`."
            " Then publish again: it skips what has arrived.",
        )


def _holds(dist: Json, content: bytes) -> bool:
    if integrity := dist.get("integrity"):
        digest = base64.b64encode(hashlib.sha512(content).digest()).decode()
        return f"sha512-{digest}" in integrity.split()
    return bool(dist.get("shasum") == hashlib.sha1(content).hexdigest())
