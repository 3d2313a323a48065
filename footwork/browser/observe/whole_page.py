"""The text of the whole page, frames included: searched for `find`, as HTML for `read`, and as words for evidence."""

import asyncio
import re
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from typing import Any

from playwright.async_api import Frame
from pydantic import BaseModel

from footwork.browser.errors import ActionError, DialogOpenedError, DriverError, FrozenError
from footwork.browser.observe.capture import box_in_parent, child_frame
from footwork.browser.observe.hide_passwords import matches_outside_passwords
from footwork.browser.observe.snapshot import Box, Item
from footwork.browser.session import BrowserSession
from footwork.browser.tab import MOST_FRAMES, SCREEN

APART = "\n⋯\n"
"""Between stretches of text that do not follow each other, so that no quote can run across."""
Word = tuple[str, Box | None]

_SPARE_MATCHES = 10
_MOST_FRAMES_RECORDED = 6
_DEEPEST_FRAME = 2
_QUICK_MILLISECONDS, _THOROUGH_MILLISECONDS = 40, 2500
_SPARE_SECONDS = 2
_UNREADABLE = (ActionError, DialogOpenedError, DriverError, FrozenError, TimeoutError, ValueError)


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
        items, count = matches_outside_passwords(
            [item for item in reply.items if item.kind == "control"], reply.total, text
        )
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


class VisibleText(BaseModel):
    text: str
    is_whole: bool
    words: list[Word]
    """What is on screen. Joined, they give its text."""
    links: list[str]
    items: list[Item]


async def visible_text(session: BrowserSession, *, thorough: bool) -> VisibleText | None:
    """The words that the page shows, or None. Unless `thorough`, a very long page gives its start and its screen."""
    milliseconds = _THOROUGH_MILLISECONDS if thorough else _QUICK_MILLISECONDS
    with suppress(*_UNREADABLE):
        return await _visible_in(session, session.tab.page.main_frame, milliseconds, 0)
    return None


async def _visible_in(session: BrowserSession, frame: Frame, milliseconds: int, depth: int) -> VisibleText:
    async with asyncio.timeout(milliseconds / 1000 + _SPARE_SECONDS):
        shown = VisibleText.model_validate(await session.call("shown", frame, milliseconds=milliseconds))
    if not shown.is_whole:
        # The last line may end in the middle of a number or a password.
        shown.text = shown.text.rpartition("\n")[0] + APART + "".join(word for word, _ in shown.words)
    shown.text = re.sub(r"\s{2,}", _one_gap, shown.text).strip()
    for item in shown.items[: _MOST_FRAMES_RECORDED if depth < _DEEPEST_FRAME else 0]:
        with suppress(*_UNREADABLE):
            async with asyncio.timeout(_SPARE_SECONDS):
                child = await child_frame(session, frame, item)
            if child:
                inner = await _visible_in(session, child, milliseconds // 2, depth + 1)
                shown.text += APART + inner.text
                shown.is_whole &= inner.is_whole
                shown.links += inner.links
                shown.words += [(APART, None), *((word, _placed(box, item)) for word, box in inner.words)]
    return shown


def _one_gap(gap: re.Match[str]) -> str:
    return "\n" if "\n" in gap[0] else "\t" if "\t" in gap[0] else " "


def _placed(box: Box | None, frame: Item) -> Box | None:
    box = box_in_parent(box, frame)
    return box if box and box[1] >= 0 and box[3] <= SCREEN[1] and box[2] <= SCREEN[0] else None
