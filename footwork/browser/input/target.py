"""An element named by a ref."""

import asyncio
import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self

from playwright.async_api import ElementHandle, Frame

from footwork.browser.errors import ActionError, DriverError, PageMovedError, RefusalError
from footwork.browser.observe.snapshot import Item, Point
from footwork.browser.session import BrowserSession


@dataclass(frozen=True)
class Target:
    session: BrowserSession
    frame: Frame
    control: Item
    """As it was before the action."""

    @classmethod
    async def find(cls, session: BrowserSession, written: str, inspected: Item | None = None) -> Self:
        # Models also write the brackets, or only the number.
        match = re.fullmatch(r"\W*(?:ref\W*)?e?(\d{1,9})\W*", written, re.IGNORECASE)
        ref = f"e{match[1]}" if match else ""
        frame = session.script.frame_of(ref)
        if frame is None:
            raise ActionError("The page has no such control.", "Use a ref from the newest view or from find.")
        if frame.is_detached() or frame.page.is_closed():
            raise RefusalError("stale")
        if frame.page is not session.tab.page:
            raise ActionError("That control is in another tab.", "Switch to that tab first.")
        if inspected and inspected.ref == ref:
            return cls(session, frame, inspected)
        return cls(session, frame, Item.model_validate(await session.call("inspect", frame, ref=ref)))

    async def call(self, command: str, **given: Any) -> Any:
        return await self.session.call(command, self.frame, ref=self.control.ref, **given)

    async def read_back(self) -> Item | None:
        """The control as it is now, or None when it has gone."""
        if self.session.current and self.frame.page is self.session.tab.page:
            with suppress(PageMovedError):
                if reply := await self.call("readBack"):
                    return Item.model_validate(reply)
        return None

    async def aim(self, *, enabled: bool = True) -> Point:
        """A point on the screen at which the mouse reaches the element, after scrolling to it if need be."""
        try:
            return await self.on_screen(await self.call("aim", enabled=enabled))
        except RefusalError:
            if self.frame.parent_frame is None:
                raise
        # The element can be in view in its frame while the frame is not.
        return await self.on_screen(await self.call("aim", enabled=enabled, scroll=True))

    async def element(self) -> ElementHandle:
        return await self.session.script.element(self.session.tab, self.frame, "holderElement", ref=self.control.ref)

    async def on_screen(self, point: Point) -> Point:
        frame, tab = self.frame, self.session.tab
        while parent := frame.parent_frame:
            element = await tab.guard(frame.frame_element())
            try:
                point = await self.session.script.call(tab, parent, "throughFrame", element, point=point)
            finally:
                with suppress(DriverError, TimeoutError):
                    async with asyncio.timeout(1):
                        await element.dispose()
            frame = parent
        return (float(point[0]), float(point[1]))
