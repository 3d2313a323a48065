"""A chat's browser page. It is opened when it is used, and can be let go and come back as it was."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from footwork.browser.session import BrowserSession
from footwork.browser.storage.chat_logins import ChatLogins
from footwork.core.errors import FootworkError
from footwork.policy.oversight import Oversight
from footwork.runs.browser_control import BrowserControl
from footwork.runs.crash_recovery import last_address
from footwork.runs.event_log import ChatLog
from footwork.runs.run import Services


class ChatBrowser:
    def __init__(
        self,
        services: Services,
        log: ChatLog,
        oversight: Oversight,
        logins: ChatLogins,
        control: BrowserControl,
        *,
        left_at: str | None,
        has_run: Callable[[], bool],
    ) -> None:
        self._services, self._log, self._oversight = services, log, oversight
        self._logins, self._control = logins, control
        self._left_at, self._has_run = left_at, has_run
        self._browser: BrowserSession | None = None
        self._closing: asyncio.Task[None] | None = None

    @property
    def browser(self) -> BrowserSession:
        if self._browser is None:
            address = self._left_at or last_address(self._log.events)
            self._browser = self._services.browsers.session(self._log.files.workspace, self._oversight, self._logins)
            self._browser.network.open_practice_site(self._services.model_selection.practice.start)
            if address:
                self._browser.reopen_at(address)
        return self._browser

    @property
    def is_open(self) -> bool:
        return self._browser is not None and self._browser.current is not None

    @property
    def exists(self) -> bool:
        """Also one that would be opened again."""
        return bool(self.browser.current or self.browser.url)

    async def keep(self) -> None:
        """Stores what has changed since the last step, such as a sign-in by the person."""
        stored = await asyncio.to_thread(self._services.store.chat, self._log.chat_id) if self._browser else None
        if stored and (browser := self._browser):
            with suppress(OSError, FootworkError):
                await browser.keep()

    async def release(self, *, afresh: bool = False) -> None:
        """It comes back when it is next needed: at its address, and unless afresh, with its cookies and storage."""
        browser, holder = self._browser, self._control.holder
        await (self._logins.state.discard() if afresh else self.keep())
        # Meanwhile a run may have begun, or the person have taken over.
        if browser and browser is self._browser and not self._has_run() and self._control.holder == holder:
            self._browser, self._left_at = None, browser.reloadable_address
            await browser.close()

    def outdate(self) -> None:
        """Another process has run in the chat, and the cookies here must not replace that run's."""
        if not self._has_run() and self._control.holder != "person":
            browser, self._browser, self._left_at = self._browser, None, None
            if browser and browser.current:
                self._closing = asyncio.create_task(browser.close())
