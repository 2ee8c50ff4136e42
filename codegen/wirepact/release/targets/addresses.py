"""A target's URL, with any credential in it kept apart from what may be shown."""

import base64
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from urllib.parse import quote, unquote, urlsplit

from wirepact.errors import WirepactError

_SECRET_VARIABLE = re.compile("TOKEN|PASSWORD|SECRET|_AUTH$", re.IGNORECASE)
_USER_IN_URL = re.compile(r"(?<=://)[^/\s]+@")


@dataclass(frozen=True)
class Address:
    url: str  # It holds no credential.
    credential: tuple[str, str] | None = field(repr=False)

    @property
    def folder_url(self) -> str:
        return f"{self.url.rstrip('/')}/"


def parse_address(text: str, setting: str) -> Address:
    try:
        parts = urlsplit(text.strip())
        is_plain = parts.port != 0 and not (parts.query or parts.fragment)
        is_valid = is_plain and parts.scheme in ("http", "https") and parts.hostname
    except ValueError:
        is_valid = False
    # An `@` in the path is the end of a password with a bare `/` in it.
    if not is_valid or "@" in parts.path or re.search(r"\s", parts.geturl()):
        # The text stays out of the message, since nothing says where its secret is.
        raise WirepactError(
            f"The {setting} is not a plain http or https URL.",
            remedy="Write it as https://host/path, with no query. Percent-encode "
            "`@`, `/`, `?` and `#` in a password, and `@` in the path.",
        )
    user, _, host = parts.netloc.rpartition("@")
    name, _, password = user.partition(":")
    credential = (unquote(name), unquote(password)) if user else None
    return Address(parts._replace(netloc=host).geturl(), credential)


def is_same_origin(one: str, other: str) -> bool:
    return urlsplit(one.lower())[:2] == urlsplit(other.lower())[:2]


def basic_token(credential: tuple[str, str]) -> str:
    return base64.b64encode(":".join(credential).encode()).decode()


def redacted(text: str, credentials: Iterable[tuple[str, str] | None]) -> str:
    """Text from a client or a server, which may repeat what it was sent."""
    secrets = {
        value
        for name, value in os.environ.items()
        # A short value is a switch, such as TOKENIZERS_PARALLELISM=false.
        if _SECRET_VARIABLE.search(name) and len(value) > len("false")
    }
    for name, password in filter(None, credentials):
        secret = password or name  # Some registries take a token as the user's name.
        secrets |= {secret, quote(secret, safe=""), basic_token((name, password))}
    for secret in sorted(filter(None, secrets), key=len, reverse=True):
        text = text.replace(secret, "***")
    return _USER_IN_URL.sub("***@", text)
