"""The host's end of the connections that code makes. Each leads into the same relay as the browser's."""

import asyncio
import socket
from collections.abc import Coroutine
from typing import TYPE_CHECKING, Self

from footwork.network.dialing import Streams
from footwork.network.filter import Line
from footwork.network.relay import Relay
from footwork.policy.hosts import Endpoint
from footwork.sandbox.guest.wire import PACKAGE_HOST, Connections, Kind, Wire
from footwork.sandbox.way_out import Pause, WayOut

if TYPE_CHECKING:
    from footwork.sandbox.package_index import PackageIndex

_MOST_TASKS = 1024


class Switchboard:
    def __init__(self, wire: Wire, way_out: WayOut | None, pause: Pause) -> None:
        self._wire = wire
        self._way_out = way_out
        self._pause = pause
        self._connections = Connections(wire)
        self._tasks: set[asyncio.Task[None]] = set()
        self._packages: PackageIndex | None = None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        """Also withdraws any card that is waiting."""
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        if self._packages:
            await self._packages.close()

    async def hear(self, kind: Kind, data: bytes, number: int) -> None:
        if kind is not Kind.CONNECT:
            self._connections.hear(kind, data, number)
        elif self._way_out and len(self._tasks) < _MOST_TASKS and self._connections.admit(number):
            near, far = await _joined_streams()
            self._start(self._connections.carry(number, *near), near)
            # Only this sandbox can reach the relay, so it needs no password.
            self._start(Relay(self, b"", *far).run(), far)
        else:
            await self._wire.send(Kind.HANG_UP, number=number)

    async def open(self, endpoint: Endpoint, *, tunnel: bool) -> Line:
        assert self._way_out
        if endpoint.host != PACKAGE_HOST:
            return await self._way_out.open(endpoint, self._pause, tunnel=tunnel)
        from footwork.sandbox.package_index import PackageIndex

        self._packages = self._packages or PackageIndex(self._way_out, self._pause)
        near, far = await _joined_streams()
        self._start(self._packages.serve(*far), far)
        return Line(endpoint, *near, None)

    def note_failure(self, endpoint: Endpoint, reason: object) -> None:
        """The way out has already put it into words."""

    def _start(self, work: Coroutine[None, None, None], streams: Streams) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        task.add_done_callback(lambda _: streams[1].close())


async def _joined_streams() -> tuple[Streams, Streams]:
    one, other = socket.socketpair()
    return await asyncio.open_connection(sock=one), await asyncio.open_connection(sock=other)
