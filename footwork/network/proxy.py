"""A filter, served as an HTTP proxy to whoever has its password: on loopback, unless the browser is elsewhere."""

import asyncio
import secrets
from typing import Protocol

from footwork.network.company_proxy import basic
from footwork.network.own_ports import protect_port, release_port
from footwork.network.relay import BeforePassing, Opener, Relay, RequestScreen
from footwork.network.resend_guard import UnansweredWrites
from footwork.policy.hosts import Endpoint


class ConnectionFilter(Opener, Protocol):
    unanswered: UnansweredWrites


class Proxy:
    def __init__(
        self,
        network_filter: ConnectionFilter,
        screen: RequestScreen | None = None,
        *,
        listen_at: str = "127.0.0.1",
        known_as: str = "127.0.0.1",
        before_passing: BeforePassing | None = None,
    ) -> None:
        self.username = "footwork"
        self.password = secrets.token_urlsafe(24)
        self.port = 0
        self._filter = network_filter
        self._screen = screen
        self._listen_at = listen_at
        self._known_as = known_as
        self._before_passing = before_passing
        self._server: asyncio.Server | None = None
        self._relays: set[asyncio.Task[None]] = set()

    @property
    def url(self) -> str:
        return f"http://{Endpoint(self._known_as, self.port)}"

    async def start(self) -> None:
        self._server = await asyncio.start_server(self._accept, self._listen_at, 0, backlog=512)
        self.port = self._server.sockets[0].getsockname()[1]
        protect_port(self.port)

    def close(self) -> None:
        """Also cuts the connections that are open."""
        server, self._server = self._server, None
        if server:
            server.close()
            release_port(self.port)
        for relay in self._relays:
            relay.cancel()

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        if self._server is None:
            writer.close()
            return
        authorization = basic(self.username, self.password)
        relay = Relay(
            self._filter, authorization, reader, writer, self._filter.unanswered, self._before_passing, self._screen
        )
        self._relays.add(task := asyncio.create_task(relay.run()))
        task.add_done_callback(self._relays.discard)
        task.add_done_callback(lambda _: writer.close())
