"""One connection to a browser server, from the proof of its guards to its end."""

import asyncio
import logging
from contextlib import AsyncExitStack, suppress
from functools import partial

from playwright.async_api import Browser, BrowserContext

from footwork.browser.chromium.contexts import GuardedContexts
from footwork.browser.chromium.launch import start_driver
from footwork.browser.errors import DriverError
from footwork.browser.remote.addresses import BrowserServer, Route, UnusableError
from footwork.browser.remote.connect import CLAIM, connect, refuse_if_shared
from footwork.browser.remote.devtools_session import Tether
from footwork.browser.remote.files import Collector, remote_browsers
from footwork.browser.remote.flags import faults_in, switches_in
from footwork.browser.remote.guard_check import Canary
from footwork.browser.requests.interception import interceptor_of
from footwork.core.settings import Settings
from footwork.network.proxy import ConnectionFilter, Proxy

logger = logging.getLogger(__name__)

_OPENING_SECONDS = 60
_CLOSING_SECONDS = 5
_SECONDS_BETWEEN_CHECKS = 5
_SILENT_SECONDS = 20


class Link:
    _browser: Browser
    _tether: Tether

    def __init__(self, server: BrowserServer, route: Route, settings: Settings) -> None:
        self._server = server
        self._route = route
        self._settings = settings
        make_proxy = partial(
            Proxy, listen_at=route.listen_at, known_as=route.known_as, before_passing=self._check_alive
        )
        self._guarded = GuardedContexts(settings.page_timeout, make_proxy)
        self._collector: Collector | None = None
        self._own_contexts: set[str] = set()
        self._making_context = asyncio.Lock()
        self._undoing = AsyncExitStack()
        self._ending: asyncio.Task[None] | None = None

    @property
    def is_up(self) -> bool:
        return self._ending is None

    async def open(self) -> None:
        """Raises UnusableError, and then leaves nothing behind."""
        try:
            async with asyncio.timeout(_OPENING_SECONDS):
                await self._open()
        except BaseException as error:
            await self.close()
            if isinstance(error, Exception) and not isinstance(error, UnusableError):
                raise UnusableError(f"failed while its guards were being tried ({type(error).__name__})") from None
            raise

    async def new_context(self, network: ConnectionFilter) -> BrowserContext:
        # Playwright does not tell a context's id, so it is the one that is new.
        async with asyncio.timeout(_OPENING_SECONDS), self._making_context:
            before = await self._context_ids()
            context = await self._guarded.open(self._browser, network)
            new = await self._context_ids() - before
            self._own_contexts |= new
            if self._collector:
                for context_id in new:
                    await self._collector.receive_from(context_id)
        return context

    async def close(self) -> None:
        await asyncio.shield(self._end())

    async def _open(self) -> None:
        playwright = await start_driver()
        self._undoing.push_async_callback(lambda: asyncio.wait_for(playwright.stop(), _CLOSING_SECONDS))
        self._browser = browser = await connect(playwright, self._server, self._route, self._settings.browser)
        # This closes Footwork's contexts and its connection. The server's browser lives on.
        self._undoing.push_async_callback(lambda: asyncio.wait_for(browser.close(), _CLOSING_SECONDS))
        browser.once("disconnected", self._on_lost)
        await self._claim()
        await interceptor_of(browser, self._tether, self._own_contexts)
        context = await self.new_context(canary := Canary())
        await canary.try_out(context, self._route.known_as)
        await context.close()
        remote_browsers[browser] = self._collector
        self._undoing.callback(remote_browsers.pop, browser)
        self._undoing.callback(asyncio.create_task(self._keep_checking()).cancel)
        if not self.is_up:
            raise UnusableError("hung up")

    async def _claim(self) -> None:
        """Opens the page that tells other processes to keep off, and that carries the tether."""
        try:
            survey = await self._browser.new_browser_cdp_session()
        except DriverError:
            raise UnusableError("is not Chromium, and no other browser can be guarded") from None
        try:
            switches = switches_in((await survey.send("SystemInfo.getInfo"))["commandLine"])
            if faults := faults_in(switches, self._route.known_as):
                raise UnusableError(
                    f"cannot be guarded, as it was started {' and '.join(faults)} "
                    f"(`footwork browser-server --footwork-at {self._route.known_as}` prints how to start it)"
                )
            refuse_if_shared((await survey.send("Target.getTargets"))["targetInfos"])
            page = await self._browser.new_page()
            await page.goto(CLAIM)
            # Of two that claim it at once, at least one sees the other here.
            refuse_if_shared((await survey.send("Target.getTargets"))["targetInfos"], own_claims=1)
            devtools = await page.context.new_cdp_session(page)
            whole = (await survey.send("Target.getTargetInfo"))["targetInfo"]["targetId"]
            self._tether = await Tether.tie(devtools, whole)
        finally:
            with suppress(DriverError):
                await survey.detach()
        self._undoing.callback(self._tether.cut)
        page.once("close", self._on_lost)
        page.once("crash", self._on_lost)
        if self._server.speaks_cdp:
            folder = f"{switches.get('--user-data-dir', '/tmp')}/footwork-downloads"
            self._collector = Collector(page, devtools, self._tether, folder)
            own = (await devtools.send("Target.getTargetInfo"))["targetInfo"]["browserContextId"]
            await self._collector.receive_from(own, naming="allow")

    async def _context_ids(self) -> set[str]:
        return set((await self._tether.send("Target.getBrowserContexts"))["browserContextIds"])

    async def _check_alive(self) -> None:
        """A browser lets held requests go when the session that held them ends, and Footwork may hear of it late.

        So a proxy passes on nothing until that session has answered once more, which shows that it was still holding.
        """
        try:
            async with asyncio.timeout(_SILENT_SECONDS):
                await self._tether.send("Browser.getVersion")
        except Exception:  # A dead driver raises a bare Exception.
            self._on_lost()
            raise ConnectionAbortedError from None

    async def _keep_checking(self) -> None:
        with suppress(ConnectionAbortedError):
            while self.is_up:
                await asyncio.sleep(_SECONDS_BETWEEN_CHECKS)
                await self._check_alive()

    def _on_lost(self, _: object = None) -> None:
        if self.is_up:
            logger.warning("The connection to the browser server %s was lost.", self._server)
        self._end()

    def _end(self) -> asyncio.Task[None]:
        self._guarded.close_proxies()
        self._ending = self._ending or asyncio.create_task(self._undo())
        return self._ending

    async def _undo(self) -> None:
        with suppress(Exception):
            await self._undoing.aclose()
