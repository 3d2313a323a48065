"""Calls into the page for its tables and lists: which there are, their pagers, and scrolling through their rows."""

from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Literal

from playwright.async_api import Frame
from pydantic import BaseModel

from footwork.browser.observe.hide_passwords import matches_outside_passwords
from footwork.browser.observe.snapshot import Item
from footwork.browser.observe.whole_page import FrameReply, from_each_frame
from footwork.browser.session import BrowserSession

Problem = Literal["", "slow", "gone", "failed", "gaps"]
"""Rows were too slow in coming; the list left the page; a request for more failed; or some were never drawn."""
_ALL_LISTS = 60


class Summary(BaseModel):
    ref: str
    name: str
    """Its first headings."""
    begins: str
    shape: str
    place: int
    """Among the lists of that shape and name."""
    score: float | None = None

    @property
    def label(self) -> str:
        """What a routine knows it by."""
        return (self.name or self.shape) + (f" ({self.place + 1})" if self.place else "")


class _Lists(FrameReply):
    lists: list[Summary]
    has_canvas: bool
    has_painted_grid: bool


class Drawn(BaseModel):
    count: int
    drawn: str
    """It changes when the rows do."""
    are_stand_ins: bool
    """They only say that the real ones are coming."""
    title: str
    """The heading above it, unless that tells which page this is."""
    is_loading: bool
    has_failed: bool
    """A request has, since rows last came."""


class Pager(BaseModel):
    next: Item | None = None
    """It turns the page, or loads more."""
    back: Item | None = None
    doubted: Item | None = None
    """It would pass for one of those, but may take a form to another step."""
    is_paged: bool = False
    is_owed: bool = False
    """It shows the number of a later page."""
    position: int = 0
    """The number of the page or of its first row, if it says."""
    total: int = 0
    leeway: int = 0
    """By how much the total may be too high, for counting the headings."""


class Progress(BaseModel):
    is_done: bool
    count: int
    matches: list[Item]
    """Each has its row's index, and the flag `exact` if a whole cell is the text."""


class Swept(BaseModel):
    problem: Problem
    columns: list[tuple[str, str]] = []
    """The key and the heading of each."""
    rows: list[list[str]] = []
    notes: int = 0
    """The rows that span the table, which are left out."""


@dataclass(frozen=True)
class RowList:
    session: BrowserSession
    frame: Frame
    summary: Summary

    async def choose(self) -> Drawn | None:
        """Find it again, for the calls that follow. None if the page no longer has it."""
        reply = await self.session.call("chooseList", self.frame, **self.summary.model_dump())
        return Drawn.model_validate(reply) if reply else None

    async def pager(self, count: int) -> Pager:
        return Pager.model_validate(await self.session.call("describePager", self.frame, count=count))


@dataclass(frozen=True)
class Survey:
    lists: list[RowList]
    """The main one comes first."""
    has_canvas: bool
    has_painted_grid: bool


async def survey(session: BrowserSession, *, everything: bool = False) -> Survey:
    given = {"most": _ALL_LISTS} if everything else {}
    replies = [each async for each in from_each_frame(session, "describeLists", lambda: given, _Lists)]
    lists = [RowList(session, frame, summary) for frame, reply in replies for summary in reply.lists]
    return Survey(
        sorted(lists, key=lambda each: -(each.summary.score or 0)),
        any(reply.has_canvas for _, reply in replies),
        any(reply.has_painted_grid for _, reply in replies),
    )


async def survey_at(session: BrowserSession, frame: Frame, ref: str) -> Survey:
    """Of the one list that the element is in, or holds, or heads."""
    reply = _Lists.model_validate(await session.call("describeLists", frame, ref=ref))
    return Survey([RowList(session, frame, each) for each in reply.lists], reply.has_canvas, has_painted_grid=False)


async def sweep(
    session: BrowserSession, frame: Frame, *, loads_more: bool = False, expected: int = 0, text: str = "", most: int = 0
) -> AsyncIterator[Progress]:
    """Scroll through the chosen list for as long as the caller goes on. `end_sweep` must follow."""
    await session.call("beginSweep", frame, loadsMore=loads_more, expected=expected)
    while True:
        await session.traffic.clock.running()
        progress = Progress.model_validate(await session.call("sweepOn", frame, text=text, most=most))
        progress.matches, _ = matches_outside_passwords(progress.matches, 0, text)
        yield progress
        if progress.is_done:
            return


async def end_sweep(
    session: BrowserSession, frame: Frame, *, gives: bool = False, at: Item | None = None, text: str = ""
) -> Swept:
    """Leaves the list at the text in the row `at`, or else where it was."""
    index = at.index if at else None
    return Swept.model_validate(await session.call("endSweep", frame, gives=gives, index=index, text=text))
