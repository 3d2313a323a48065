"""The words that the open page shows a person, frames included."""

import asyncio
import re
from contextlib import suppress

from playwright.async_api import Frame
from pydantic import BaseModel

from footwork.browser.errors import ActionError, DialogOpenedError, DriverError, FrozenError, PageMovedError
from footwork.browser.observe.capture import carried_out, child_frame
from footwork.browser.observe.snapshot import Box, Item
from footwork.browser.session import BrowserSession
from footwork.browser.tab import SCREEN

APART = "\n⋯\n"
"""Between stretches of text that do not follow each other, so that no quote can run across."""
Word = tuple[str, Box | None]

_MOST_FRAMES = 6
_DEEPEST_FRAME = 2
_QUICK_MILLISECONDS, _THOROUGH_MILLISECONDS = 40, 2500
_SPARE_SECONDS = 2
_UNREADABLE = (ActionError, DialogOpenedError, DriverError, FrozenError, PageMovedError, TimeoutError, ValueError)


class VisibleText(BaseModel):
    text: str
    is_whole: bool
    words: list[Word]
    """What is on screen. Joined, they give its text."""
    links: list[str]
    items: list[Item]


async def shown_text(session: BrowserSession, *, thorough: bool) -> VisibleText | None:
    """Unless `thorough`, a very long page gives only its start and what is on screen. None if it cannot be read."""
    milliseconds = _THOROUGH_MILLISECONDS if thorough else _QUICK_MILLISECONDS
    with suppress(*_UNREADABLE):
        return await _with_frames(session, session.tab.page.main_frame, milliseconds, 0)
    return None


async def _with_frames(session: BrowserSession, frame: Frame, milliseconds: int, depth: int) -> VisibleText:
    async with asyncio.timeout(milliseconds / 1000 + _SPARE_SECONDS):
        shown = VisibleText.model_validate(await session.call("shown", frame, milliseconds=milliseconds))
    if not shown.is_whole:
        # The last line may end in the middle of a number or a password.
        shown.text = shown.text.rpartition("\n")[0] + APART + "".join(word for word, _ in shown.words)
    shown.text = re.sub(r"\s{2,}", _one_gap, shown.text).strip()
    for item in shown.items[: _MOST_FRAMES if depth < _DEEPEST_FRAME else 0]:
        with suppress(*_UNREADABLE):
            async with asyncio.timeout(_SPARE_SECONDS):
                child = await child_frame(session, frame, item)
            if child:
                inner = await _with_frames(session, child, milliseconds // 2, depth + 1)
                shown.text += APART + inner.text
                shown.is_whole &= inner.is_whole
                shown.links += inner.links
                shown.words += [(APART, None), *((word, _placed(box, item)) for word, box in inner.words)]
    return shown


def _one_gap(gap: re.Match[str]) -> str:
    return "\n" if "\n" in gap[0] else "\t" if "\t" in gap[0] else " "


def _placed(box: Box | None, frame: Item) -> Box | None:
    box = carried_out(box, frame)
    return box if box and box[1] >= 0 and box[3] <= SCREEN[1] and box[2] <= SCREEN[0] else None
