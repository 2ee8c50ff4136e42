"""Choose the targets, see what each holds, and send what it lacks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from wirepact.config import PublishSettings
from wirepact.errors import WirepactError
from wirepact.findings import Finding
from wirepact.release.artifacts import Release
from wirepact.release.staging import staged
from wirepact.release.targets import State, Target
from wirepact.release.targets.addresses import parse_address
from wirepact.release.targets.folder import Folder
from wirepact.release.targets.npm_registry import NpmRegistry
from wirepact.release.targets.python_index import PythonIndex
from wirepact.report import counted

_MOST_NAMES = 3


def choose_targets(
    settings: PublishSettings, project: Path, npm_tag: str | None
) -> list[Target]:
    targets: list[Target] = []
    if settings.python_upload_url:
        upload = parse_address(settings.python_upload_url, "Python upload URL")
        index = settings.python_index_url
        targets.append(
            PythonIndex(
                upload, parse_address(index, "Python index URL") if index else None
            )
        )
    elif settings.python_index_url:
        raise WirepactError(
            "A Python index URL is named, but no upload URL.",
            remedy="Add `python_upload_url`, or --python-upload-url.",
        )
    if settings.npm_registry:
        registry = parse_address(settings.npm_registry, "npm registry")
        targets.append(NpmRegistry(registry, project, npm_tag))
    if settings.folder:
        targets.append(Folder(project / settings.folder))
    if not targets:
        raise WirepactError(
            "No target is named, and there is no default one.",
            remedy="Set `python_upload_url`, `npm_registry` or `folder` under "
            "[publish], or give them as options. See docs/publishing.md.",
        )
    return targets


@dataclass(frozen=True)
class Survey:
    """What one target holds of a release."""

    target: Target
    states: dict[str, State]

    def paths(self, state: State) -> list[str]:
        return [path for path, found in self.states.items() if found == state]


def survey_all(release: Release, targets: Sequence[Target]) -> list[Survey]:
    return [Survey(target, target.survey(release)) for target in targets]


def conflicts(release: Release, surveys: Sequence[Survey]) -> list[Finding]:
    return [
        Finding(
            rule="version-taken",
            message=f"{each.target.label} already holds version "
            f"{release.identity.version} with different content: {_named(paths)}.",
            detail="Raise `version` in wirepact.toml.",
        )
        for each in surveys
        if (paths := each.paths("different"))
    ]


def upload_missing(
    release: Release, surveys: Sequence[Survey], dry_run: bool
) -> Iterator[str]:
    """Upload to each target in turn, and give a line about it as soon as it is done."""
    with staged(release.files) as folder:
        for each in surveys:
            label = each.target.label
            if same := each.paths("same"):
                yield f"{label} already has {_named(same)}."
            if (missing := each.paths("missing")) and dry_run:
                yield f"Would upload {_named(missing)} to {label}."
            elif missing:
                each.target.upload(release, missing, folder)
                yield f"Uploaded {_named(missing)} to {label}."


def _named(paths: Sequence[str]) -> str:
    if len(paths) > _MOST_NAMES:
        return counted(len(paths), "file")
    return ", ".join(path.rpartition("/")[2] for path in paths)
