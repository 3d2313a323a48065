"""The client, as one call sees it: what it can do, and the ways to tell it of progress and to ask its person."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import anyio
from mcp import McpError, types
from mcp.server.session import ServerSession
from pydantic import ValidationError

from footwork.core.event_wording import on_one_line
from footwork.core.wording import shorten

_SECONDS_BETWEEN_BEATS = 5
_FIRST_WITH_LINKS = "2025-06-18"
_GONE = (anyio.ClosedResourceError, anyio.BrokenResourceError)
# With a field that must be set, a client that accepts every empty form by itself approves nothing.
_APPROVAL = {
    "type": "object",
    "properties": {"approve": {"type": "boolean", "title": "Approve", "description": "Yes lets Footwork do this."}},
    "required": ["approve"],
}


class Client:
    def __init__(self, session: ServerSession, progress_token: str | int | None) -> None:
        self._session, self._token = session, progress_token
        self._reports, self._latest = 0, "Starting"
        said = session.client_params
        self.name = shorten(on_one_line(said.clientInfo.name), 60) if said else ""
        self.takes_links = said is not None and str(said.protocolVersion) >= _FIRST_WITH_LINKS
        ways = said.capabilities.elicitation if said else None
        # One that names no way means forms.
        self.can_ask = ways is not None and (ways.form is not None or ways.url is None)

    async def report(self, doing: str) -> None:
        self._reports, self._latest = self._reports + 1, shorten(on_one_line(doing), 200)
        if self._token is not None:
            with suppress(*_GONE):
                await self._session.send_progress_notification(self._token, self._reports, message=self._latest)

    @asynccontextmanager
    async def heartbeat(self) -> AsyncIterator[None]:
        """Some clients wait only for as long as they hear of progress."""

        async def beat() -> None:
            while True:
                await self.report(self._latest)
                await asyncio.sleep(_SECONDS_BETWEEN_BEATS)

        beating = asyncio.create_task(beat())
        try:
            yield
        finally:
            beating.cancel()

    async def approves(self, card: str) -> bool | None:
        """None unless the person has clearly said yes or no. Cancelling it takes the form away."""
        # The SDK tells nobody which id it gives a request, and does not withdraw one by itself.
        request = self._session._request_id
        try:
            answer = await self._session.elicit_form(card, _APPROVAL)
        except (McpError, ValidationError, *_GONE):
            return None
        except asyncio.CancelledError:
            withdrawn = types.CancelledNotification(params=types.CancelledNotificationParams(requestId=request))
            with suppress(*_GONE):
                await self._session.send_notification(types.ServerNotification(withdrawn))
            raise
        if answer.action == "decline":
            return False
        said = (answer.content or {}).get("approve")
        return said if answer.action == "accept" and isinstance(said, bool) else None
