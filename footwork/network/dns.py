"""Looking names up, with the system's resolver and a short memory."""

import asyncio
import socket
import time
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from ipaddress import ip_address

from footwork.policy.hosts import IpAddress

Resolver = Callable[[str], Awaitable[Sequence[IpAddress]]]
"""Gives no addresses for an unknown name."""

_REMEMBER_SECONDS = 30


class SystemResolver:
    def __init__(self) -> None:
        # Slow look-ups must not hold up the screenshots that wait for asyncio's few threads.
        self._threads = ThreadPoolExecutor(16, thread_name_prefix="look-up")
        self._answers: dict[str, tuple[float, asyncio.Future[list[IpAddress]]]] = {}

    async def __call__(self, host: str) -> list[IpAddress]:
        now = time.monotonic()
        self._answers = {name: kept for name, kept in self._answers.items() if now < kept[0]}
        if host not in self._answers:
            answer = asyncio.get_running_loop().run_in_executor(self._threads, _look_up, host)
            self._answers[host] = (now + _REMEMBER_SECONDS, answer)
        addresses = await asyncio.shield(self._answers[host][1])
        if not addresses:
            self._answers.pop(host, None)
        return addresses


def _look_up(host: str) -> list[IpAddress]:
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        return []
    return list(dict.fromkeys(ip_address(str(entry[4][0]).partition("%")[0]) for entry in found))
