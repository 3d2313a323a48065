"""Keeping the browser from sending a write a second time.

When a connection that was kept alive ends with no answer, Chromium repeats the request on another and tells nobody.
A plain request can be failed in a way that it does not repeat. A tunnel cannot be read, so when one that may have
carried a write breaks, nothing more goes to that site until the browser has the write's answer or has given it up.
"""

import asyncio
import time
from collections import deque
from dataclasses import dataclass, field

from footwork.policy.hosts import Endpoint, endpoint_of

# The browser may have its answer a moment before Footwork hears of that.
_DOUBT_SECONDS = 2.0
_POLL_SECONDS = 0.02
# The end of a request may go unreported, and must not shut a site for good.
_SHUT_SECONDS = 10
_WRITES_KEPT = 200
_RECORD_HEAD = 5
_APPLICATION_DATA = 23
# A goodbye, or a frame that only steers HTTP/2, is shorter.
_SHORTEST_ANSWER = 64
# What the 9 bytes that acknowledge HTTP/2's settings come to under each cipher.
_HTTP2_ACKNOWLEDGEMENTS = (25, 26, 33)


class _Records:
    """The lengths of TLS records, which are not encrypted."""

    def __init__(self) -> None:
        self._head = b""
        self._left = 0

    def lengths_in(self, data: bytes) -> list[int]:
        lengths, at = [], self._left
        while at < len(data):
            piece = data[at : at + _RECORD_HEAD - len(self._head)]
            self._head, at = self._head + piece, at + len(piece)
            if len(self._head) == _RECORD_HEAD:
                length = int.from_bytes(self._head[3:])
                lengths += [length] if self._head[0] == _APPLICATION_DATA else []
                self._head, at = b"", at + length
        self._left = at - len(data)
        return lengths


class Tunnel:
    """What can be told of an encrypted connection from outside: whether it still owes an answer."""

    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self.asked_at = 0.0
        self.site_acted_last = False
        self._is_answered = self._is_shared = False
        self._up, self._down = _Records(), _Records()

    def note_sent(self, data: bytes) -> None:
        if lengths := self._up.lengths_in(data):
            self.asked_at, self._is_answered, self.site_acted_last = time.monotonic(), False, False
            self._is_shared |= any(each in _HTTP2_ACKNOWLEDGEMENTS for each in lengths)

    def note_received(self, data: bytes) -> None:
        self.site_acted_last = True
        self._is_answered |= any(each >= _SHORTEST_ANSWER for each in self._down.lengths_in(data))

    @property
    def may_owe_answer(self) -> bool:
        """Over HTTP/2, what was answered may have been another request."""
        return self._is_shared or (self.site_acted_last and not self._is_answered)


@dataclass(eq=False)
class _Write:
    request: tuple[str, str]
    endpoint: Endpoint | None
    released_at: float = field(default_factory=time.monotonic)
    broken_at: float | None = None


class UnansweredWrites:
    """One chat's writes that are on their way."""

    def __init__(self) -> None:
        self._writes: deque[_Write] = deque(maxlen=_WRITES_KEPT)

    def add(self, method: str, url: str) -> None:
        self._writes.append(_Write((method, url), endpoint_of(url)))

    def settle(self, method: str, url: str) -> None:
        if write := next((each for each in self._writes if each.request == (method, url)), None):
            self._writes.remove(write)

    def is_any_to(self, endpoint: Endpoint) -> bool:
        return any(each.endpoint == endpoint for each in self._writes)

    def note_end(self, tunnel: Tunnel) -> None:
        for write in self._writes if tunnel.may_owe_answer else ():
            if write.endpoint == tunnel.endpoint and write.released_at <= tunnel.asked_at:
                write.broken_at = write.broken_at or time.monotonic()

    async def lets_through(self, endpoint: Endpoint) -> bool:
        while breaks := [
            (each, each.broken_at) for each in self._writes if each.endpoint == endpoint and each.broken_at
        ]:
            write, broken_at = breaks[0]
            since = time.monotonic() - broken_at
            if since > _SHUT_SECONDS:
                self._writes.remove(write)
            elif since > _DOUBT_SECONDS:
                return False
            else:
                await asyncio.sleep(_POLL_SECONDS)
        return True
