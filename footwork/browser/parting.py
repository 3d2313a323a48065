"""Before a browser is closed for good, the page gets its chance to save what was typed into it."""

import asyncio
from contextlib import suppress

from footwork.browser.errors import ActionError, DialogOpenedError, DriverError, FrozenError
from footwork.browser.session import BrowserSession
from footwork.browser.settle import settle

_AUTOSAVE_SECONDS = 5
_LEAVING_SECONDS = 0.5
_POLL_SECONDS = 0.05


async def let_page_save(session: BrowserSession) -> list[str]:
    """What it sends now is held, like any write. Returns the labels of the edits that were not seen to be saved."""
    tab, clock = session.current, session.traffic.clock
    if tab and not tab.dialog and tab.touches.unsaved:

        async def saves_within(seconds: float) -> bool:
            give_up_at = clock.now() + seconds
            while tab.touches.unsaved and not session.writes.record.declined and clock.now() < give_up_at:  # noqa: ASYNC110
                await asyncio.sleep(_POLL_SECONDS)
            return not tab.touches.unsaved

        with suppress(ActionError, DialogOpenedError, DriverError, FrozenError):
            if not await saves_within(_AUTOSAVE_SECONDS):
                # Other pages save only as they are left.
                await tab.guard(tab.page.evaluate("dispatchEvent(new PageTransitionEvent('pagehide'))"))
                await saves_within(_LEAVING_SECONDS)
            await clock.running()
            await settle(session)
    return [entry.field.label or "a field" for each in session.tabs for entry in each.touches.unsaved]
