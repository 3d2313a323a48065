"""Look at the current tab: the page, the frames in it, and a picture."""

import asyncio
import base64
from contextlib import suppress

from playwright.async_api import Frame

from footwork.browser.errors import ActionError, DialogOpenedError, DriverError, FrozenError, PageMovedError
from footwork.browser.observe.settle import settle
from footwork.browser.observe.snapshot import Box, Item, Observation, OpenDialog, Snapshot, TabLine
from footwork.browser.session import BrowserSession
from footwork.browser.tab import Tab

_FRAME_SECONDS = 3
_DEEPEST_FRAME = 4
_SMALLEST_FRAME_PX = 12
_ATTEMPTS = 4
_UNREADABLE = Item(kind="text", text="(The page's text cannot be read; use the screenshot.)")


async def observe(session: BrowserSession) -> Observation:
    """Settle, then look. A page that redirects meanwhile is looked at again."""
    for _ in range(_ATTEMPTS):
        try:
            await settle(session)
            tab = session.tab
            page, screenshot = await asyncio.gather(_page(session), _screenshot(tab))
        except DialogOpenedError:
            return _observation(session, Snapshot(), None)
        except PageMovedError:
            if session.current is None:
                raise
        else:
            if session.current is tab:
                tab.title = page.title
                return _observation(session, page, screenshot)
    raise ActionError("The page keeps reloading.", "Wait, or open another address.")


async def child_frame(session: BrowserSession, parent: Frame, item: Item) -> Frame | None:
    """The frame behind a line of the parent's latest listing, unless it is a tracking pixel or not loaded."""
    if not item.box or min(item.box[2] - item.box[0], item.box[3] - item.box[1]) < _SMALLEST_FRAME_PX:
        return None
    element = await session.script.element(session.tab, parent, "frameElement", index=item.index)
    frame = await session.tab.guard(element.content_frame())
    await session.tab.guard(element.dispose())
    return frame if frame and not frame.url.startswith("chrome-error:") else None


def _observation(session: BrowserSession, page: Snapshot, screenshot: bytes | None) -> Observation:
    tab = session.tab
    if page.items == [_UNREADABLE] and session.oversight.secrets and session.oversight.trust.seen_private:
        # There is no telling where it shows a password.
        page, screenshot = Snapshot(items=[Item(kind="text", text="(The page cannot be read or pictured.)")]), None
    return Observation(
        url=tab.url,
        tab_id=id(tab),
        tabs=[TabLine(each.title, each.url, each is tab) for each in session.tabs],
        page=page,
        dialog=OpenDialog(tab.dialog.type, session.oversight.secrets.hide(tab.dialog.message)) if tab.dialog else None,
        problem=tab.error.problem if tab.error else "",
        screenshot=screenshot,
    )


async def _page(session: BrowserSession) -> Snapshot:
    # The browser's error page has buttons that are not for the model, such as the way past a bad certificate.
    if session.tab.shows_error:
        return Snapshot(document_id=f"error {session.tab.url}")
    try:
        return await _with_frames(session, session.tab.page.main_frame, 0)
    except (DriverError, ValueError):
        # A page can break the built-ins that the script stands on. It can still be pictured and clicked.
        return Snapshot(items=[_UNREADABLE])


async def _with_frames(session: BrowserSession, frame: Frame, depth: int) -> Snapshot:
    page = Snapshot.model_validate(await session.call("snapshot", frame))
    items: list[Item] = []
    for item in page.items:
        if item.kind != "frame":
            items.append(item)
        elif depth < _DEEPEST_FRAME and (inner := await _inside(session, frame, item, depth)):
            item.flags = [side for side, pixels in inner.room if pixels]
            for each in inner.items:
                each.box = box_in_parent(each.box, item)
                if item.is_behind:
                    each.is_behind = each.covered = True
            listed = (each for each in inner.items if each.box or each.is_off_screen)
            items += [item, *listed, Item(kind="frame_end", box=item.box)]
            page.restless += filter(None, (box_in_parent(box, item) for box in inner.restless))
            page.unsteady += filter(None, (box_in_parent(box, item) for box in inner.unsteady))
            page.animated += filter(None, (box_in_parent(box, item) for box in inner.animated))
            page.may_have_drawn |= inner.may_have_drawn
            page.messages += inner.messages
            page.banners += inner.banners
            page.looks += inner.looks + inner.room.above
    page.items = items
    return page


async def _inside(session: BrowserSession, parent: Frame, item: Item, depth: int) -> Snapshot | None:
    with suppress(ActionError, DriverError, TimeoutError, ValueError):
        async with asyncio.timeout(_FRAME_SECONDS):
            if frame := await child_frame(session, parent, item):
                return await _with_frames(session, frame, depth + 1)
    return None


def box_in_parent(box: Box | None, frame: Item) -> Box | None:
    """A box inside a frame, in the parent's coordinates and cut to the part of the frame that shows."""
    if not box or not frame.box:
        return None
    x, y, scale = frame.origin
    left, top = max(x + box[0] * scale, frame.box[0]), max(y + box[1] * scale, frame.box[1])
    right, bottom = min(x + box[2] * scale, frame.box[2]), min(y + box[3] * scale, frame.box[3])
    return (left, top, right, bottom) if left < right and top < bottom else None


async def _screenshot(tab: Tab) -> bytes | None:
    # Playwright's own screenshot waits for fonts and restyles every frame, and takes twice as long.
    try:
        reply = await tab.send("Page.captureScreenshot", format="jpeg", quality=80, optimizeForSpeed=True)
    except (DriverError, FrozenError, DialogOpenedError, PageMovedError):
        return None
    return base64.b64decode(reply["data"])
