"""A filter, served as an HTTP proxy to whoever has its password: on loopback, unless the browser is elsewhere."""

import asyncio
import secrets
from typing import Protocol

from footwork.network.company_proxy import basic
from footwork.network.own_ports import protect_port, release_port
from footwork.network.relay import Opener, Relay, Vouch
from footwork.network.request_screen import RequestScreen
from footwork.network.resend_guard import Unanswered
from footwork.policy.hosts import Endpoint


class ConnectionFilter(Opener, Protocol):
    unanswered: Unanswered


class Proxy:
    def __init__(
        self,
        network_filter: ConnectionFilter,
        listen_at: str = "127.0.0.1",
        known_as: str = "127.0.0.1",
        vouch: Vouch | None = None,
    ) -> None:
        self.username = "footwork"
        self.password = secrets.token_urlsafe(24)
        self.port = 0
        self.way_out = network_filter
        self.door: RequestScreen | None = None
        self._listen_at = listen_at
        self._known_as = known_as
        self._vouch = vouch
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
        relay = asyncio.create_task(
            Relay(self.way_out, authorization, reader, writer, self.way_out.unanswered, self._vouch, self.door).run()
        )
        self._relays.add(relay)
        relay.add_done_callback(self._relays.discard)
        relay.add_done_callback(lambda _: writer.close())
