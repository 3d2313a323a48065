"""The browser servers that the settings name, and the way back from each to Footwork's proxies."""

import asyncio
import socket
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from footwork.core.errors import FootworkError
from footwork.network.own_ports import is_this_machine
from footwork.policy.hosts import Endpoint, as_ip, canonical_host, endpoint_of, is_loopback

_CDP_MARK = "cdp+"
_AS_WEB = {"ws": "http", "wss": "https", "http": "http", "https": "https"}
_CONNECTING_SECONDS = 5


class UnusableError(Exception):
    """Why a server is passed over, as words that follow its name. They never hold its address."""


@dataclass(frozen=True)
class BrowserServer:
    address: str = field(repr=False)
    """Any part of it but the host and port may be a token."""
    endpoint: Endpoint
    speaks_cdp: bool

    def __str__(self) -> str:
        return str(self.endpoint)


@dataclass(frozen=True)
class Route:
    server_ip: str
    listen_at: str
    known_as: str
    """The host at which the server's browser finds Footwork."""


def servers_in(setting: str) -> list[BrowserServer]:
    entries = dict.fromkeys(setting.replace(",", " ").split())
    if not entries:
        raise FootworkError("FOOTWORK_BROWSER_SERVERS names no server; give it an address, or unset it.")
    return [_server(entry, place) for place, entry in enumerate(entries, 1)]


def _server(entry: str, place: int) -> BrowserServer:
    scheme, _, rest = entry.partition("://")
    is_marked, scheme = scheme.lower().startswith(_CDP_MARK), scheme.lower().removeprefix(_CDP_MARK)
    if scheme not in _AS_WEB or not (endpoint := endpoint_of(f"{_AS_WEB[scheme]}://{rest}")):
        raise FootworkError(
            f"Entry {place} of FOOTWORK_BROWSER_SERVERS is not a server's address; "
            "write ws://host:port/path for Playwright, or http://host:port for CDP."
        )
    address = f"{scheme}://{rest}"
    is_cdp = is_marked or scheme.startswith("http") or urlsplit(address).path.startswith("/devtools/")
    return BrowserServer(address, endpoint, is_cdp)


def return_host(written: str) -> str:
    try:
        return canonical_host(written.strip().strip("[]"))
    except ValueError:
        raise FootworkError(
            f"{written!r} cannot be the address at which a browser finds Footwork; give a name or an IP address alone."
        ) from None


async def route_to(server: BrowserServer, known_as: str | None) -> Route:
    """The way back from the server's browser: unless set, the address that this machine calls it from."""
    # Servers listen on IPv4 more often, and the printed flags let a browser reach only that loopback.
    host = "127.0.0.1" if server.endpoint.host == "localhost" else server.endpoint.host
    try:
        async with asyncio.timeout(_CONNECTING_SECONDS):
            _, writer = await asyncio.open_connection(host, server.endpoint.port)
    except socket.gaierror:
        raise UnusableError("has a name that cannot be found") from None
    except OSError:
        raise UnusableError("does not answer") from None
    theirs, ours = (writer.get_extra_info(end)[0] for end in ("peername", "sockname"))
    writer.close()
    if not known_as:
        ours = "127.0.0.1" if (own := as_ip(ours)) and is_loopback(own) else ours
        return Route(theirs, ours, ours)
    is_ours = (given := as_ip(known_as)) and is_this_machine(given)
    # A name, or an address that is forwarded here, may arrive on any of this machine's own.
    return Route(theirs, known_as if is_ours else "0.0.0.0", known_as)
