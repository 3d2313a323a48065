"""What the proxy can tell about a browser's request before the site has had a byte of it."""

from dataclasses import dataclass, field
from typing import Literal, Protocol

from footwork.policy.hosts import Endpoint

_TLS_HANDSHAKE = b"\x16"
_TLS_HEADER = 5
_LONGEST_OPENING = 256 * 1024
# Chromium offers these two protocols on every secure connection but a websocket's.
_OFFERS_HTTP2 = b"\x02h2\x08http/1.1"


@dataclass(frozen=True)
class SeenRequest:
    endpoint: Endpoint
    kind: Literal["request", "socket", "tunnel"]
    """A tunnel carries any number of requests, none of which the proxy can read."""
    method: str = ""
    path: str = ""
    headers: dict[str, str] = field(default_factory=dict)


class RequestScreen(Protocol):
    """Judges requests to private hosts, by what it knows of the pages that use the proxy."""

    async def before_public(self) -> None:
        """Nothing has come from a public host until this has returned."""

    async def admits(self, seen: SeenRequest) -> bool:
        """For a private host that the filter has let it reach."""
        ...


def request_in_tunnel(opening: bytes, endpoint: Endpoint) -> SeenRequest | None:
    """From the first bytes in a tunnel. None until there are enough of them."""
    if opening.startswith(_TLS_HANDSHAKE):
        if len(opening) < _TLS_HEADER + int.from_bytes(opening[3:_TLS_HEADER]):
            return None
        return SeenRequest(endpoint, "tunnel" if _OFFERS_HTTP2 in opening else "socket")
    if not opening.startswith(b"GET "[: len(opening)]) or len(opening) > _LONGEST_OPENING:
        return SeenRequest(endpoint, "socket")
    head, is_whole, _ = opening.decode("latin-1").partition("\r\n\r\n")
    fields = (line.partition(":") for line in head.split("\r\n")[1:])
    headers = {name.lower(): value.strip() for name, _, value in fields}
    return SeenRequest(endpoint, "socket", headers=headers) if is_whole else None
