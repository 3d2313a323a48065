"""Cutting off a page that is too large, or has no end. All chats share the browser's memory."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from playwright.async_api import CDPSession

from footwork.browser.errors import ActionError
from footwork.core.sizes import MEGABYTE

LARGEST_PAGE = 50 * MEGABYTE
# Counting makes the browser report on every request, so it begins only for a document that is slow to end.
_SECONDS_UNCOUNTED = 0.5


class SizeGuard:
    def __init__(self, devtools: CDPSession, when_cut: Callable[[ActionError], None]) -> None:
        self._devtools = devtools
        self._when_cut = when_cut
        self._document = ""
        self._received = 0
        self._delay: asyncio.TimerHandle | None = None
        self._is_counting = False
        self._orders: set[asyncio.Task[None]] = set()
        devtools.on("Page.frameNavigated", self._on_document)
        devtools.on("Page.domContentEventFired", lambda _: self._stop_counting())
        devtools.on("Network.dataReceived", self._on_data)

    def _on_document(self, event: dict[str, Any]) -> None:
        if "parentId" not in event["frame"]:
            self._stop_counting()
            self._document, self._received = event["frame"]["loaderId"], 0
            self._delay = asyncio.get_running_loop().call_later(_SECONDS_UNCOUNTED, self._start_counting)

    def _start_counting(self) -> None:
        self._is_counting = True
        self._order("Network.enable", maxTotalBufferSize=0, maxResourceBufferSize=0)

    def _stop_counting(self) -> None:
        self._document = ""
        if self._delay:
            self._delay.cancel()
        if self._is_counting:
            self._is_counting = False
            self._order("Network.disable")

    def _on_data(self, event: dict[str, Any]) -> None:
        if event["requestId"] != self._document:
            return
        self._received += event["dataLength"]
        if self._received > LARGEST_PAGE:
            self._order("Page.stopLoading")
            self._stop_counting()
            too_large = f"The page is larger than {LARGEST_PAGE // MEGABYTE} MB, so only its start was loaded."
            self._when_cut(ActionError(too_large, "Use what is there, or download the address as a file."))

    def _order(self, method: str, **parameters: int) -> None:
        async def send() -> None:
            # The tab may have gone, and a dead driver raises a bare Exception.
            with suppress(Exception):
                await self._devtools.send(method, parameters)

        self._orders.add(order := asyncio.create_task(send()))
        order.add_done_callback(self._orders.discard)
