"""Websocket messages. DevTools cannot hold them, so page/sockets.js does, and asks through a binding."""

import base64
from collections.abc import Awaitable, Callable
from typing import Any

from playwright.async_api import BrowserContext, Frame
from pydantic import BaseModel, ValidationError

from footwork.policy.outgoing import SOCKET, Cause, Outgoing


class _Message(BaseModel):
    url: str
    text: str = ""
    data: str = ""
    """Of a binary message, in Base64."""
    is_whole: bool
    cause: Cause
    action_number: int = 0
    has_gone: bool
    """It followed an approved press, so the page did not wait."""


async def hold_sockets(context: BrowserContext, may_go: Callable[[Frame, Outgoing, bool], Awaitable[bool]]) -> None:
    """`may_go` is also told whether the message has gone already."""

    async def ask(source: dict[str, Any], given: object = None, *_: object) -> bool:
        try:
            message = _Message.model_validate(given)
            body = base64.b64decode(message.data) or message.text.encode(errors="replace")
        except (ValidationError, ValueError):
            return False
        request = Outgoing(
            SOCKET, message.url, body=body, **message.model_dump(include={"is_whole", "cause", "action_number"})
        )
        return await may_go(source["frame"], request, message.has_gone)

    await context.expose_binding("__footworkMaySend", ask)
