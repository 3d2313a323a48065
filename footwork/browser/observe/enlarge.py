"""A part of the screen, which the browser draws anew at a larger size so that it stays sharp."""

import asyncio
import base64
from contextlib import suppress

from footwork.browser.errors import ActionError, DialogOpenedError, RefusalError
from footwork.browser.input.target import Target
from footwork.browser.observe import screenshots
from footwork.browser.observe.capture import observe
from footwork.browser.observe.snapshot import Box
from footwork.browser.session import BrowserSession

_LARGEST_SCALE = 8
# A strip as wide as the screen can still be enlarged, and providers do not shrink a picture of this size.
_LARGEST_PICTURE = (1560, 980)


async def box_in_view(target: Target) -> Box:
    """Where it is on the screen, after scrolling to it if need be."""
    session = target.session
    x, y = -1.0, -1.0
    # What the mouse cannot reach may still be seen.
    with suppress(RefusalError):
        x, y = await target.aim(enabled=False)
    session.latest = seen = await observe(session)
    if box := next((item.box for item in seen.page.items if item.ref == target.control.ref), None):
        return box
    # Text that `find` gave a ref has none in the view.
    around = (item.box for item in seen.page.items if item.box and item.kind != "frame")
    if boxes := [box for box in around if box[0] <= x <= box[2] and box[1] <= y <= box[3]]:
        return boxes[-1]
    raise ActionError("It is not on the screen.", "Scroll to it, or give a region.")


async def enlarge(session: BrowserSession, box: Box) -> screenshots.CloseUp:
    left, top, right, bottom = box
    width, height = right - left, bottom - top
    scale = min(_LARGEST_PICTURE[0] / width, _LARGEST_PICTURE[1] / height, _LARGEST_SCALE)
    # Secrets are hidden by where they are now, and not by where they were in the last view.
    session.latest = seen = await observe(session)
    if seen.dialog:
        raise DialogOpenedError
    if not seen.screenshot:
        raise ActionError("The page cannot be pictured.")
    scrolled = (await session.tab.send("Page.getLayoutMetrics"))["cssVisualViewport"]
    clip = {"x": left + scrolled["pageX"], "y": top + scrolled["pageY"], "width": width, "height": height}
    reply = await session.tab.send("Page.captureScreenshot", clip=clip | {"scale": scale}, optimizeForSpeed=True)
    return await asyncio.to_thread(screenshots.close_up, base64.b64decode(reply["data"]), box, scale, seen.page.items)
