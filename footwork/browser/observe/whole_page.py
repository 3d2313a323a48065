"""Searching and reading the whole page, frames included."""

from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from typing import Any

from pydantic import BaseModel

from footwork.browser.errors import ActionError, DriverError
from footwork.browser.observe.capture import child_frame
from footwork.browser.observe.hide_passwords import honest_matches
from footwork.browser.observe.snapshot import Item
from footwork.browser.session import BrowserSession
from footwork.browser.tab import MOST_FRAMES

_SPARE_MATCHES = 10


class _FrameReply(BaseModel):
    items: list[Item]
    total: int = 0
    html: str = ""
    length: int = 0


async def find_text(session: BrowserSession, text: str, limit: int) -> tuple[list[Item], int]:
    """The best matches with the controls beside them, and how many matches were left out."""
    found: list[Item] = []
    total = 0
    # Matches must be seen, and not only counted, to tell which lie inside a password.
    spare = _SPARE_MATCHES if session.oversight.secrets else 0

    def still_wanted() -> dict[str, Any]:
        return {"text": text, "limit": max(limit - total, spare)}

    async for reply in _from_each_frame(session, "find", still_wanted):
        items, count = honest_matches([item for item in reply.items if item.kind == "control"], reply.total, text)
        found += items if total < limit else []
        total += count
    return found, max(total - limit, 0)


async def visible_html(session: BrowserSession, start: int, end: int) -> tuple[str, int]:
    """Plain HTML for a stretch of the page's text, and the length of all of it. Frames follow the page."""
    html, length = "", 0

    def still_wanted() -> dict[str, Any]:
        return {"start": start - length, "end": end - length}

    async for reply in _from_each_frame(session, "read", still_wanted):
        html += reply.html
        length += reply.length
    return html, length


async def _from_each_frame(
    session: BrowserSession, command: str, arguments: Callable[[], dict[str, Any]]
) -> AsyncIterator[_FrameReply]:
    frames = [session.tab.page.main_frame]
    for frame in frames:
        try:
            reply = _FrameReply.model_validate(await session.call(command, frame, **arguments()))
        except (ActionError, DriverError):
            if frame.parent_frame is None:
                raise
            continue
        for item in reply.items:
            with suppress(ActionError, DriverError):
                if len(frames) <= MOST_FRAMES and item.kind == "frame":
                    frames += filter(None, [await child_frame(session, frame, item)])
        yield reply
