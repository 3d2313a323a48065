"""Spread chats over the browser servers, passing over those that cannot be used."""

import asyncio
import logging
import time

from playwright.async_api import BrowserContext

from footwork.browser.remote.addresses import BrowserServer, UnusableError, return_host, route_to, servers_in
from footwork.browser.remote.connection import Link
from footwork.core.errors import FootworkError
from footwork.core.settings import Settings
from footwork.network.dns import SystemResolver
from footwork.network.filter import Filter
from footwork.network.own_ports import protect_server, release_server

logger = logging.getLogger(__name__)

_REST_SECONDS = 30
_LOOK_UP_SECONDS = 5


class Member:
    def __init__(self, server: BrowserServer, settings: Settings) -> None:
        self.server = server
        self.chats = 0
        self._settings = settings
        self._known_as = return_host(settings.browser_return_host) if settings.browser_return_host else None
        self._rests_until = 0.0
        self._link: Link | None = None
        self._connecting: asyncio.Task[Link] | None = None

    @property
    def is_resting(self) -> bool:
        return time.monotonic() < self._rests_until

    async def link(self) -> Link:
        if not self._connecting or self._connecting.done():
            if self._link and self._link.is_up:
                return self._link
            self._connecting = asyncio.create_task(self._connect())
        # Chats share the attempt, so stopping one of them must not cancel it.
        return await asyncio.shield(self._connecting)

    async def new_context(self, network: Filter) -> BrowserContext:
        self.chats += 1
        try:
            context = await self._context(network)
        except BaseException:
            self._let_go()
            raise
        context.once("close", self._let_go)
        return context

    async def close(self) -> None:
        if self._connecting:
            self._connecting.cancel()
            await asyncio.gather(self._connecting, return_exceptions=True)
        if self._link:
            await self._link.close()

    async def _context(self, network: Filter) -> BrowserContext:
        # The first failure may only show that an old connection has died.
        for _ in range(2):
            link = await self.link()
            try:
                return await link.new_context(network)
            except Exception:  # A dead driver raises a bare Exception.
                await link.close()
        self._rests_until = time.monotonic() + _REST_SECONDS
        raise UnusableError("keeps stopping")

    async def _connect(self) -> Link:
        try:
            if self._link:
                await self._link.close()
            self._link = Link(self.server, await route_to(self.server, self._known_as), self._settings)
            await self._link.open()
        except UnusableError as error:
            logger.warning("The browser server %s %s.", self.server, error)
            self._rests_until = time.monotonic() + _REST_SECONDS
            raise
        self._rests_until = 0
        return self._link

    def _let_go(self, _: object = None) -> None:
        self.chats -= 1


class Fleet:
    def __init__(self, settings: Settings) -> None:
        self.members = [Member(server, settings) for server in servers_in(settings.browser_servers)]
        self._resolve = SystemResolver()

    async def warm(self) -> None:
        """Connects to the first server that will do."""
        await asyncio.gather(*(self._shut_to_pages(member.server) for member in self.members))
        reasons = []
        for member in self.members:
            try:
                await member.link()
                return
            except UnusableError as error:
                reasons.append(f"{member.server} {error}")
        raise _none_left(reasons)

    async def new_context(self, network: Filter) -> BrowserContext:
        await asyncio.gather(*(self._shut_to_pages(member.server) for member in self.members))
        reasons = []
        # One that failed lately comes last, and so is tried again at once when no other is left.
        for member in sorted(self.members, key=lambda each: (each.is_resting, each.chats)):
            try:
                return await member.new_context(network)
            except UnusableError as error:
                reasons.append(f"{member.server} {error}")
        raise _none_left(reasons)

    async def close(self) -> None:
        await asyncio.gather(*(member.close() for member in self.members))
        for member in self.members:
            release_server(member.server.endpoint)

    async def _shut_to_pages(self, server: BrowserServer) -> None:
        """A page that reached a server's port could drive every chat's browser."""
        try:
            async with asyncio.timeout(_LOOK_UP_SECONDS):
                addresses = await self._resolve(server.endpoint.host)
        except TimeoutError:
            addresses = []
        protect_server(server.endpoint, addresses)


def _none_left(reasons: list[str]) -> FootworkError:
    return FootworkError(
        f"No browser server in FOOTWORK_BROWSER_SERVERS can be used: {'; '.join(reasons)}. Mend one, and try again."
    )
