"""A tab's picture as it changes. Chromium sends nothing while the page stands still."""

import asyncio
import base64
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from playwright.async_api import CDPSession

from footwork.browser.tab import SCREEN, Tab

_SECONDS_BETWEEN_FRAMES = 1 / 25
# Chromium drops what it draws while this many frames are unanswered, which is what limits the rate.
_MOST_UNANSWERED = 3
_RETRY_SECONDS = 0.5
_PARTING_SECONDS = 2


class Screencast:
    def __init__(self, tab: Tab, on_frame: Callable[[bytes], None]) -> None:
        self.tab = tab
        self._on_frame = on_frame
        self._unanswered: asyncio.Queue[int] = asyncio.Queue()
        self._commands: set[asyncio.Task[None]] = set()
        self._stopped = False
        self._filming = asyncio.create_task(self._film())

    def stop(self) -> None:
        self._stopped = True
        self._unanswered.put_nowait(0)

    async def _film(self) -> None:
        while not self._stopped and not self.tab.is_gone:
            # A tab can close at any moment, and a dead driver raises a bare Exception.
            with suppress(Exception):
                # A connection of its own, so that ending it is sure to end the capture.
                devtools = await self.tab.page.context.new_cdp_session(self.tab.page)
                try:
                    devtools.on("Page.screencastFrame", self._receive)
                    await self._pace(devtools)
                finally:
                    self._tell(devtools, "Page.stopScreencast")
                    await asyncio.wait_for(devtools.detach(), _PARTING_SECONDS)
            if not self._stopped:
                await asyncio.sleep(_RETRY_SECONDS)

    async def _pace(self, devtools: CDPSession) -> None:
        self._start(devtools)
        while not self._stopped:
            frame = await self._unanswered.get()
            waiting = self._unanswered.qsize()
            self._tell(devtools, "Page.screencastFrameAck", sessionId=frame)
            await asyncio.sleep(_SECONDS_BETWEEN_FRAMES)
            if self._unanswered.qsize() == waiting >= _MOST_UNANSWERED - 1 and not self._stopped:
                # A burst has ended, and its last picture may be one that was dropped. Starting again sends it.
                self._tell(devtools, "Page.stopScreencast")
                self._unanswered = asyncio.Queue()
                self._start(devtools)

    def _start(self, devtools: CDPSession) -> None:
        size = {"maxWidth": SCREEN[0], "maxHeight": SCREEN[1]}
        self._tell(devtools, "Page.startScreencast", format="jpeg", quality=75, sendLastFrame=True, **size)

    def _receive(self, event: dict[str, Any]) -> None:
        if not self._stopped:
            self._unanswered.put_nowait(event["sessionId"])
            self._on_frame(base64.b64decode(event["data"]))

    def _tell(self, devtools: CDPSession, method: str, **parameters: Any) -> None:
        """These act at once, but their replies wait behind a dialog or a load that hangs."""

        async def send() -> None:
            with suppress(Exception):
                await devtools.send(method, parameters)

        command = asyncio.create_task(send())
        self._commands.add(command)
        command.add_done_callback(self._commands.discard)
