"""Before a browser is closed for good, the page gets its chance to save what was typed into it."""

import asyncio
from contextlib import suppress

from footwork.browser.errors import ActionError, DialogOpenedError, DriverError, FrozenError
from footwork.browser.session import BrowserSession
from footwork.browser.settle import settle

_AUTOSAVE_SECONDS = 5
_LEAVING_SECONDS = 0.5


async def let_page_save(session: BrowserSession) -> None:
    """Only when the last action was an edit that has sent nothing. What it sends now is held, like any write."""
    tab, deed = session.current, session.writes.consent.deed
    if not tab or tab.dialog or deed.intent.kind != "edit" or deed.asked.is_set():
        return

    async def saves_within(seconds: float) -> bool:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await deed.asked.wait()
        return deed.asked.is_set()

    with suppress(ActionError, DialogOpenedError, DriverError, FrozenError):
        if not await saves_within(_AUTOSAVE_SECONDS):
            # Other pages save only as they are left.
            await tab.guard(tab.page.evaluate("dispatchEvent(new PageTransitionEvent('pagehide'))"))
            await saves_within(_LEAVING_SECONDS)
        await session.traffic.clock.running()
        await settle(session)
