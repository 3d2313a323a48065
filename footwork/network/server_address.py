"""Where Footwork listens, at which addresses it answers, and whose word it takes for where a request came from."""

import socket
from contextlib import suppress
from ipaddress import ip_address, ip_network

import httpx
from pydantic import field_validator

from footwork.core.errors import FootworkError
from footwork.core.settings import FromEnvironment

LOOPBACK_NAMES = ("127.0.0.1", "localhost", "::1")
USUAL_PORT = 8642


class ServerAddress(FromEnvironment):
    host: str = "127.0.0.1"
    public_url: str | None = None
    trusted_proxies: str | None = None

    @field_validator("public_url")
    @classmethod
    def _only_an_origin(cls, url: str | None) -> str | None:
        if url and not (url := _origin(url.strip().removesuffix("/"))):
            raise ValueError("it must be like https://footwork.example.com, with no path")
        return url

    @field_validator("trusted_proxies")
    @classmethod
    def _only_networks(cls, proxies: str | None) -> str | None:
        return proxies and ",".join(str(ip_network(each.strip(), strict=False)) for each in proxies.split(","))

    @property
    def proxies(self) -> str:
        """With a public address and no list, the proxy is taken to be on this machine."""
        return self.trusted_proxies or ("127.0.0.1,::1" if self.public_url else "")

    @property
    def is_local(self) -> bool:
        return self.host in LOOPBACK_NAMES

    def refuse_if_open(self, *, has_accounts: bool) -> None:
        if not has_accounts and (self.public_url or not self.is_local):
            place = f"at {self.public_url}" if self.is_local else f"on {self.host}"
            raise FootworkError(
                f"Footwork can be reached {place} only with accounts; make the first with `footwork user add NAME`."
            )

    def origin_for(self, host_header: str) -> str | None:
        """The origin that a request was sent to. None for a foreign name, which a site may have pointed here."""
        if self.public_url and _origin(f"{httpx.URL(self.public_url).scheme}://{host_header}") == self.public_url:
            return self.public_url
        if not (origin := _origin(f"http://{host_header}")):
            return None
        name = httpx.URL(origin).host
        is_direct = not self.is_local and not self.public_url
        return origin if name in LOOPBACK_NAMES or (is_direct and self._names_this_machine(name)) else None

    def _names_this_machine(self, name: str) -> bool:
        with suppress(ValueError):
            return bool(ip_address(name))
        machine = socket.gethostname().lower()
        return name in (self.host.lower(), machine, f"{machine}.local")

    def listening_at(self, port: int) -> httpx.URL:
        return httpx.URL(scheme="http", host={"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host), port=port)

    def remarks(self, port: int) -> list[str]:
        said = [f"It listens on {self.host}, port {port}."] if self.public_url or not self.is_local else []
        if said and not (self.public_url or "").startswith("https:"):
            said.append("Passwords and chats cross the network unencrypted until it is behind an HTTPS proxy.")
        return said


def is_loopback(origin: str) -> bool:
    """Over HTTPS, a request has come through a proxy."""
    return origin.startswith("http:") and httpx.URL(origin).host in LOOPBACK_NAMES


def _origin(url: str) -> str | None:
    """As a browser writes it: in lower case, and without the usual port."""
    with suppress(httpx.InvalidURL, ValueError):
        parts = httpx.URL(url.lower())
        is_bare = not parts.userinfo and url.count("/") == 2 and not {"?", "#"} & set(url)
        if parts.scheme in ("http", "https") and parts.host and is_bare:
            return f"{parts.scheme}://{parts.netloc.decode()}"
    return None
