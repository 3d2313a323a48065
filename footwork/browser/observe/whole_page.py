"""The text of the whole page, frames included: searched for `find`, as HTML for `read`, and as words for evidence."""

import asyncio
import re
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar

from playwright.async_api import Frame
from pydantic import BaseModel, Field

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
_MOST_LISTS = 20
_MOST_FRAMES_RECORDED = 6
_DEEPEST_FRAME = 2
_QUICK_MILLISECONDS, _THOROUGH_MILLISECONDS = 40, 8000
_SPARE_SECONDS = 2
_UNREADABLE = (ActionError, DialogOpenedError, DriverError, FrozenError, TimeoutError, ValueError)


class FrameReply(BaseModel):
    items: list[Item]


Reply = TypeVar("Reply", bound=FrameReply)


class _TextReply(FrameReply):
    total: int = 0
    is_exact: bool = False
    html: str = ""
    length: int = 0
    partly_drawn: int = Field(0, le=_MOST_LISTS)
    has_pages: bool = False
    may_grow: bool = False
    has_canvas: bool = False
    swept: int = 0
    is_cut_short: bool = False


@dataclass
class Unreached:
    """What the page holds beyond the text that it has drawn."""

    partly_drawn: list[tuple[Frame, int]] = field(default_factory=list)
    """The frame of each virtual list, and its number there."""
    growing: list[Frame] = field(default_factory=list)
    """Each has a list that may load more rows at its end."""
    has_pages: bool = False
    has_canvas: bool = False
    has_frames: bool = False
    """More than are looked into."""
    swept: int = 0
    """Of the virtual lists, those that a reading has from an earlier scroll through them."""
    is_cut_short: bool = False
    """Such a scroll did not reach all rows."""
    _frames: int = 0

    def add(self, frame: Frame, reply: _TextReply) -> None:
        self.partly_drawn += [(frame, index) for index in range(reply.partly_drawn)]
        self.growing += [frame] * reply.may_grow
        self.has_pages |= reply.has_pages
        self.has_canvas |= reply.has_canvas
        self.swept += reply.swept
        self.is_cut_short |= reply.is_cut_short
        self._frames += sum(item.kind == "frame" for item in reply.items)
        self.has_frames = self._frames > MOST_FRAMES


@dataclass
class Found:
    items: list[Item] = field(default_factory=list)
    """The best matches, with the controls beside them."""
    total: int = 0
    names_a_control: bool = False
    """The text is the whole name of one, outside any virtual list."""
    unreached: Unreached = field(default_factory=Unreached)


async def find_text(session: BrowserSession, text: str, limit: int) -> Found:
    """With a limit of 0, the matches are only counted."""
    found = Found()
    # Matches must be seen, and not only counted, to tell which lie inside a password.
    spare = _SPARE_MATCHES if session.oversight.secrets else 0

    def still_wanted() -> dict[str, Any]:
        return {"text": text, "limit": max(limit - found.total, spare), "thorough": limit > 0}

    async for frame, reply in from_each_frame(session, "find", still_wanted, _TextReply):
        items, count = matches_outside_passwords(
            [item for item in reply.items if item.kind == "control"], reply.total, text
        )
        found.items += items if found.total < limit else []
        found.total += count
        found.names_a_control |= reply.is_exact and count > 0
        found.unreached.add(frame, reply)
    return found


async def visible_html(session: BrowserSession, start: int, end: int) -> tuple[str, int, Unreached]:
    """Plain HTML for a stretch of the page's text, and the length of all of it. Frames follow the page."""
    html, length, unreached = "", 0, Unreached()

    def still_wanted() -> dict[str, Any]:
        return {"start": start - length, "end": end - length}

    async for frame, reply in from_each_frame(session, "read", still_wanted, _TextReply):
        html += reply.html
        length += reply.length
        unreached.add(frame, reply)
    return html, length, unreached


async def from_each_frame(
    session: BrowserSession, command: str, arguments: Callable[[], dict[str, Any]], kind: type[Reply]
) -> AsyncIterator[tuple[Frame, Reply]]:
    frames = [session.tab.page.main_frame]
    for frame in frames:
        try:
            reply = kind.model_validate(await session.call(command, frame, **arguments()))
        except (ActionError, DriverError):
            if frame.parent_frame is None:
                raise
            continue
        for item in reply.items:
            with suppress(ActionError, DriverError):
                if len(frames) <= MOST_FRAMES and item.kind == "frame":
                    frames += filter(None, [await child_frame(session, frame, item)])
        yield frame, reply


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
