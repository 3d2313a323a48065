"""Pictures of Footwork's own HTML. The browser draws them, because it has the fonts for every script."""

import asyncio
import logging

from footwork.browser.errors import ActionError, DriverError, FrozenError
from footwork.browser.session import BrowserSession
from footwork.core.errors import FootworkError

logger = logging.getLogger(__name__)

_SEALED = """<!doctype html><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">"""
_LONGEST_SECONDS = 20


async def typeset(session: BrowserSession, sheets: list[str]) -> list[bytes]:
    """A JPEG of each sheet's body, made in a page that has no cookies and can load nothing. Fewer if that fails."""
    drawn: list[bytes] = []
    blank = session.beside(signed_in=False)
    try:
        async with asyncio.timeout(_LONGEST_SECONDS):
            await blank.open_tab()
            for sheet in sheets:
                await blank.tab.page.set_content(_SEALED + sheet)
                drawn.append(await blank.tab.page.locator("body").screenshot(type="jpeg", quality=85))
    except (ActionError, DriverError, FootworkError, FrozenError, TimeoutError):
        logger.warning("A quote could not be pictured", exc_info=True)
    finally:
        await blank.close()
    return drawn
