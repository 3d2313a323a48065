"""A DevTools session on the whole browser that ends with Footwork's connection.

Playwright's server keeps an ordinary one after its client has gone, and it would pause every later request for ever.
This one is opened from within a page of Footwork's, so it ends when the server closes that page.
"""

import asyncio
import itertools
import json
from collections.abc import Callable
from typing import Any, Self

from playwright.async_api import CDPSession

from footwork.browser.errors import DriverError


class BrowserDevTools:
    def __init__(self, page_session: CDPSession, session_id: str) -> None:
        self._page_session = page_session
        self._session_id = session_id
        self._numbers = itertools.count(1)
        self._replies: dict[int, asyncio.Future[dict[str, Any]]] = {}
        self._listeners: dict[str, Callable[[dict[str, Any]], Any]] = {}
        self._work: set[asyncio.Task[None]] = set()
        self._is_disconnected = False
        page_session.on("Target.receivedMessageFromTarget", self._on_message)

    @classmethod
    async def attach(cls, page_session: CDPSession, browser_target: str) -> Self:
        reply = await page_session.send("Target.attachToTarget", {"targetId": browser_target, "flatten": False})
        return cls(page_session, reply["sessionId"])

    def on(self, event: str, listener: Callable[[dict[str, Any]], Any], /) -> None:
        """The listener is a coroutine function, and each event has at most one."""
        self._listeners[event] = listener

    async def send(self, method: str, params: dict[str, Any] | None = None) -> dict[str, Any]:
        if self._is_disconnected:
            raise DriverError("The browser's server is no longer connected.")
        number = next(self._numbers)
        self._replies[number] = answered = asyncio.get_running_loop().create_future()
        message = json.dumps({"id": number, "method": method, "params": params or {}})
        try:
            await self._page_session.send(
                "Target.sendMessageToTarget", {"sessionId": self._session_id, "message": message}
            )
            reply = await answered
        finally:
            del self._replies[number]
        if "error" in reply:
            raise DriverError(reply["error"]["message"])
        return dict(reply["result"])

    def disconnect(self) -> None:
        self._is_disconnected = True
        for answered in self._replies.values():
            if not answered.done():
                answered.set_result({"error": {"message": "The connection to the browser's server was lost."}})

    def _on_message(self, event: dict[str, Any]) -> None:
        message = json.loads(event["message"])
        if (answered := self._replies.get(message.get("id"))) and not answered.done():
            answered.set_result(message)
        elif listener := self._listeners.get(message.get("method")):
            self._work.add(task := asyncio.create_task(listener(message["params"])))
            task.add_done_callback(self._work.discard)
