"""A tab's picture as it changes. Chromium sends nothing while the page stands still."""

import asyncio
import base64
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from playwright.async_api import CDPSession

from footwork.browser.tab import SCREEN, Tab

# Chromium sends no more while frames are unanswered, so answering slowly limits the rate.
_SECONDS_BETWEEN_FRAMES = 1 / 25
_STILL_SECONDS = 0.2
_RETRY_SECONDS = 0.5
_DETACHING_SECONDS = 2


class Screencast:
    def __init__(self, tab: Tab, on_frame: Callable[[bytes], None]) -> None:
        self.tab = tab
        self._on_frame = on_frame
        self._unanswered: asyncio.Queue[int | None] = asyncio.Queue()
        """The frames' numbers. None only wakes the loop."""
        self._commands: set[asyncio.Task[None]] = set()
        self._newest = ""
        self._is_in_doubt = self._stopped = False
        self._capturing = asyncio.create_task(self._capture())

    def stop(self) -> None:
        self._stopped = True
        self._unanswered.put_nowait(None)

    async def _capture(self) -> None:
        while not self._stopped and not self.tab.is_gone:
            # A tab can close at any moment, and a dead driver raises a bare Exception.
            with suppress(Exception):
                # A connection of its own, so that ending it is sure to end the capture.
                devtools = await self.tab.page.context.new_cdp_session(self.tab.page)
                try:
                    devtools.on("Page.screencastFrame", self._receive)
                    await self._pace(devtools)
                finally:
                    self._send_soon(devtools, "Page.stopScreencast")
                    async with asyncio.timeout(_DETACHING_SECONDS):
                        await devtools.detach()
            if not self._stopped:
                await asyncio.sleep(_RETRY_SECONDS)

    async def _pace(self, devtools: CDPSession) -> None:
        self._start(devtools)
        while not self._stopped and not self.tab.is_gone:
            try:
                async with asyncio.timeout(_STILL_SECONDS if self._is_in_doubt else None):
                    frame = await self._unanswered.get()
            except TimeoutError:
                # An older browser can drop the last picture of a movement. Starting again sends it.
                self._is_in_doubt = False
                self._send_soon(devtools, "Page.stopScreencast")
                self._start(devtools)
                continue
            if frame is not None:
                self._send_soon(devtools, "Page.screencastFrameAck", sessionId=frame)
                await asyncio.sleep(_SECONDS_BETWEEN_FRAMES)

    def _start(self, devtools: CDPSession) -> None:
        size = {"maxWidth": SCREEN[0], "maxHeight": SCREEN[1]}
        # With several frames under way, an older one can arrive last. Older browsers ignore both of these.
        in_order = {"maxFramesInFlight": 1, "sendLastFrame": True}
        self._send_soon(devtools, "Page.startScreencast", format="jpeg", quality=75, **size, **in_order)

    def _receive(self, event: dict[str, Any]) -> None:
        self._unanswered.put_nowait(event["sessionId"])
        if not self._stopped and event["data"] != self._newest:
            self._newest, self._is_in_doubt = event["data"], True
            self._on_frame(base64.b64decode(self._newest))

    def _send_soon(self, devtools: CDPSession, method: str, **parameters: Any) -> None:
        """These act at once, but their replies wait behind a dialog or a load that hangs."""

        async def send() -> None:
            try:
                await devtools.send(method, parameters)
            except Exception:
                # Chromium refuses to start in the moment between two documents.
                self._is_in_doubt = True
                self._unanswered.put_nowait(None)

        command = asyncio.create_task(send())
        self._commands.add(command)
        command.add_done_callback(self._commands.discard)
