"""Who leads a chat's tab to a private host: the agent or the person by its address, or a public page."""

import posixpath
import re
from urllib.parse import unquote, urlsplit
from weakref import WeakSet

from footwork.policy.hosts import Endpoint, endpoint_of
from footwork.policy.outgoing import Outgoing


class Entries:
    def __init__(self) -> None:
        self.from_outside: WeakSet[Outgoing] = WeakSet()
        """Held navigations that a public page may have started, and that the person must approve."""
        self._expected: tuple[Endpoint | None, str] | None = None

    def expect(self, address: str | None) -> None:
        self._expected = _however_spelled(address) if address else None

    def take_expected(self, request: Outgoing) -> bool:
        if request.method != "GET" or _however_spelled(request.url) != self._expected:
            return False
        self._expected = None
        return True


def _however_spelled(address: str) -> tuple[Endpoint | None, str]:
    """The browser tidies and escapes an address before it asks for it."""
    if (endpoint := endpoint_of(address)) is None:
        return None, address
    parts = urlsplit(address)
    path = posixpath.normpath("/" + unquote(parts.path).replace("\\", "/"))
    return endpoint, re.sub(r"[\s/]", "", f"{path}?{unquote(parts.query)}")
