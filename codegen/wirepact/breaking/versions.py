"""How large a step one version is from another, by semantic versioning."""

from enum import IntEnum

from packaging.version import InvalidVersion, Version

from wirepact.errors import WirepactError


class Bump(IntEnum):
    NONE = 0
    PATCH = 1
    MINOR = 2
    MAJOR = 3

    def __str__(self) -> str:
        return self.name.lower()


def parse_version(text: str, file: object, line: int) -> Version:
    try:
        return Version(text)
    except InvalidVersion:
        raise WirepactError(
            f"{text!r} is not a version.",
            remedy="Write one such as 1.4.0.",
            file=file,
            line=line,
        ) from None


def bump_between(old: Version, new: Version) -> Bump:
    """What the step allows. Before 1.0, the first part that is not zero is the major."""
    if new <= old:
        return Bump.NONE
    before, after = _parts(old), _parts(new)
    changed = [place for place in range(3) if before[place] != after[place]]
    if old.is_prerelease:
        # The step to 2.0.0 is still being taken at 2.0.0-rc.1.
        changed.append(max((place for place in range(3) if before[place]), default=0))
    if not changed:
        return Bump.PATCH
    return Bump(min(Bump.MAJOR - min(changed) + _leading_zeros(old), Bump.MAJOR))


def least_version(old: Version, needed: Bump) -> str:
    """The lowest final version that is such a step from `old`."""
    major, minor, patch = _parts(old)
    steps = (
        (major, minor, patch),
        (major, minor, patch + 1),
        (major, minor + 1, 0),
        (major + 1, 0, 0),
    )
    texts = (".".join(map(str, each)) for each in steps)
    return next(each for each in texts if bump_between(old, Version(each)) >= needed)


def _parts(version: Version) -> tuple[int, int, int]:
    return version.major, version.minor, version.micro


def _leading_zeros(version: Version) -> int:
    return 0 if version.major else 1 if version.minor else 2
