"""A Python package index: read through its simple API, and written by twine."""

import hashlib
import os
import sys
from dataclasses import dataclass
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urldefrag, urljoin, urlsplit

import requests
from packaging.utils import (
    canonicalize_name,
    parse_sdist_filename,
    parse_wheel_filename,
)
from packaging.version import Version
from requests.auth import HTTPBasicAuth

from wirepact.errors import WirepactError
from wirepact.release.artifacts import Release
from wirepact.release.targets import State
from wirepact.release.targets.addresses import Address, is_same_origin, redacted
from wirepact.release.targets.clients import run_client

_SECONDS = 60
_CREDENTIALS = "Give credentials in TWINE_USERNAME and TWINE_PASSWORD."


@dataclass(frozen=True)
class PythonIndex:
    upload_address: Address
    index_address: Address | None

    @property
    def label(self) -> str:
        return self.upload_address.url

    def survey(self, release: Release) -> dict[str, State]:
        states: dict[str, State] = dict.fromkeys(release.under("python"), "missing")
        for url in self._file_urls(release.identity.distribution):
            name = unquote(urlsplit(url).path.rpartition("/")[2])
            if _version_of(name) == Version(release.identity.version):
                # A file that this release lacks is other content under its version.
                ours = release.files.get(path := f"python/{name}")
                is_same = ours is not None and self._holds(url, ours)
                states[path] = "same" if is_same else "different"
        return states

    def upload(self, release: Release, paths: list[str], folder: Path) -> None:
        # With --repository-url, twine does not read .pypirc.
        command = [sys.executable, "-P", "-m", "twine", "upload", "--non-interactive"]
        command += ["--disable-progress-bar", "--repository-url", self.label]
        # Twine wraps its lines, and a secret that is cut in two would not be found.
        variables = {"COLUMNS": "100000"}
        if credential := self.upload_address.credential:
            variables["TWINE_USERNAME"], variables["TWINE_PASSWORD"] = credential
        files = [str(folder / path) for path in paths]
        result = run_client([*command, *files], Path.cwd(), variables)
        if result.returncode:
            said = " ".join(self._redacted(result.stdout + result.stderr).split())
            raise WirepactError(
                f"The upload to {self.label} failed. Twine said: {said}",
                remedy=f"{_CREDENTIALS} Then publish again: it skips what has arrived.",
            )

    @property
    def _index(self) -> Address:
        default = Address(f"{self.upload_address.folder_url}simple/", None)
        return self.index_address or default

    def _file_urls(self, distribution: str) -> list[str]:
        project = f"{canonicalize_name(distribution)}/"
        response = self._get(self._index.folder_url + project)
        # An index may send the names that it lacks on to a public one.
        is_passed_on = response.is_redirect and _is_passed_on(response, project)
        if response.status_code == 404 or is_passed_on:
            if not self.index_address:
                # A wrong guess at the index would also answer 404.
                self._require_success(self._get(self._index.folder_url))
            return []
        self._require_success(response)
        links = _Links()
        links.feed(response.text)
        return [urljoin(response.url, each) for each in links.found]

    def _holds(self, url: str, content: bytes) -> bool:
        address, fragment = urldefrag(url)
        algorithm, _, digest = fragment.partition("=")
        if algorithm == "sha256":
            return hashlib.sha256(content).hexdigest() == digest.lower()
        response = self._get(address, anywhere=True)
        self._require_success(response)
        return response.content == content

    def _get(self, url: str, *, anywhere: bool = False) -> requests.Response:
        try:
            with _Session(anywhere) as session:
                return session.get(
                    url,
                    auth=self._credential_for(url),
                    headers={"Accept": "text/html, */*", "Cache-Control": "no-cache"},
                    verify=os.environ.get("TWINE_CERT") or True,
                    timeout=_SECONDS,
                )
        except requests.RequestException as error:
            raise WirepactError(
                self._redacted(f"{url} cannot be reached ({type(error).__name__})."),
                remedy="Check the URL and the network. Nothing was uploaded.",
            ) from None

    def _credential_for(self, url: str) -> HTTPBasicAuth | None:
        """A credential goes only to the host that it was given for."""
        offers = [
            (self._index, self._index.credential),
            (self.upload_address, self.upload_address.credential),
            (self.upload_address, _ambient_credential()),
        ]
        for address, credential in offers:
            if credential and is_same_origin(address.url, url):
                # As bytes, since requests would send text as Latin-1.
                return HTTPBasicAuth(*(each.encode() for each in credential))
        return None

    def _require_success(self, response: requests.Response) -> None:
        if response.status_code == 200:
            return
        remedy = "Name the index's simple API in `python_index_url`."
        raise WirepactError(
            self._redacted(
                f"{response.url} answered {response.status_code}, so what the index "
                "already holds is unknown."
            ),
            remedy=_CREDENTIALS if response.status_code in (401, 403) else remedy,
        )

    def _redacted(self, text: str) -> str:
        given = (self.upload_address.credential, self._index.credential)
        return redacted(text, [*given, _ambient_credential()])


class _Session(requests.Session):
    """It follows a redirect to another host only where `anywhere` says so."""

    def __init__(self, anywhere: bool) -> None:
        super().__init__()
        self.anywhere = anywhere

    def get_redirect_target(self, resp: requests.Response) -> str | None:
        target = super().get_redirect_target(resp)
        stays = target and is_same_origin(resp.url, urljoin(resp.url, target))
        return target if stays or self.anywhere else None


class _Links(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.found: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "a" and (href := dict(attrs).get("href")):
            self.found.append(href)


def _is_passed_on(response: requests.Response, project: str) -> bool:
    target = urlsplit(response.headers["Location"])
    here = urlsplit(response.url)
    return target.hostname != here.hostname and target.path.endswith(f"/{project}")


def _ambient_credential() -> tuple[str, str] | None:
    password = os.environ.get("TWINE_PASSWORD")
    name = os.environ.get("TWINE_USERNAME", "__token__")
    return (name, password) if password else None


def _version_of(name: str) -> Version | None:
    try:
        parse = parse_wheel_filename if name.endswith(".whl") else parse_sdist_filename
        return parse(name)[1]
    except ValueError:
        return None
