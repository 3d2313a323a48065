"""Going through all the pages of a list, from its first, and knowing whether that gave all of its rows."""

import asyncio
from contextlib import suppress

from footwork.actions.action import ActionContext, called
from footwork.actions.inner_moves import press_unless_it_commits
from footwork.browser.approvals.ask_person import DeclinedError
from footwork.browser.errors import ActionError, DialogOpenedError, FrozenError, PageMovedError, RefusalError
from footwork.browser.input.navigation import go_back
from footwork.browser.observe.row_lists import Drawn, Pager, Problem, RowList, Swept, end_sweep, sweep
from footwork.browser.observe.snapshot import Item
from footwork.core.wording import count

MOST_ROWS = 50_000
MOST_PAGES = 500
MOST_SECONDS = 300
_LATE_PAGE_SECONDS = 3
_POLL_SECONDS = 0.1
PROBLEMS: dict[Problem, str] = {
    "": "",
    "slow": "the site took too long to send more rows",
    "gone": "the list left the page",
    "failed": "the site answered a request for more rows with an error",
    "gaps": "the list did not draw some of its rows",
}


class _StoppedShortError(Exception):
    """Its text says why."""


class Gathering:
    """The rows so far are kept, however it ends."""

    def __init__(self, context: ActionContext, rows: RowList) -> None:
        self.pages: list[Swept] = []
        self.shortfall = ""
        """Why some rows may be missing."""
        self.idle_control = ""
        """The control that should have led on, if the list ended by its doing nothing."""
        self.total = 0
        """As the page states it."""
        self._context, self._session, self._list = context, context.session, rows
        self._leeway = self._presses = 0
        self._give_up_at = self._session.traffic.clock.now() + MOST_SECONDS

    @property
    def count(self) -> int:
        return sum(len(page.rows) for page in self.pages)

    @property
    def fits_total(self) -> bool:
        notes = sum(page.notes for page in self.pages)
        return self.count <= self.total <= self.count + self._leeway + notes

    async def run(self) -> None:
        try:
            await self._from_the_first_page()
        except _StoppedShortError as error:
            self.shortfall = str(error)
        except DeclinedError:
            self.shortfall = "turning the page was declined"
        except DialogOpenedError:
            self.shortfall = "the page opened a dialog"
        except (ActionError, FrozenError) as error:
            if not self.count:
                raise
            why = error.problem if isinstance(error, ActionError) else "The page stopped answering."
            self.shortfall = f"it could not go on ({why.rstrip('.')})"
        if not self.shortfall and self.total > self.count and not self.fits_total:
            self.shortfall = "no way to the other rows was found"

    async def _from_the_first_page(self) -> None:
        if (drawn := await self._list.choose()) is None:
            raise PageMovedError
        pager = await self._list.pager(drawn.count)
        visited = {(drawn.drawn, pager.position)}
        while pager.back and (earlier := await self._turn_back(pager.back, drawn, pager)):
            drawn, pager = earlier, await self._list.pager(earlier.count)
            if (drawn.drawn, pager.position) in visited:
                self.shortfall = "its pages go round in a circle, so the first is not known"
                break
            visited.add((drawn.drawn, pager.position))
        if pager.position > 1 and not self.shortfall:
            self.shortfall = "the first page could not be reached"
        while True:
            pager = await self._take_page(pager)
            if not pager.next or (self.fits_total and not pager.is_owed and not pager.is_paged):
                return
            if self.count >= MOST_ROWS:
                raise _StoppedShortError(f"the limit is {count(MOST_ROWS, 'row')}")
            drawn = await self._list.choose() or drawn
            if not (later := await self._turn(pager.next, drawn, pager)):
                if pager.is_owed:
                    raise _StoppedShortError(f"{called(pager.next)} brought no other rows")
                self.idle_control = called(pager.next)
                return
            pager = await self._list.pager(later.count)

    async def _take_page(self, pager: Pager) -> Pager:
        """Returns the pager as it is afterwards, since a button for more may come only at the list's end."""
        session, frame, limit = self._session, self._list.frame, ""
        self._note_total(pager)
        loads_more = not pager.is_paged and not pager.next
        before = self.count if pager.is_paged else 0
        async for progress in sweep(session, frame, loads_more=loads_more, expected=self.total - self._leeway):
            if before + progress.count > MOST_ROWS:
                limit = f"the limit is {count(MOST_ROWS, 'row')}"
            elif not progress.is_done:
                limit = self._time_limit()
            if limit:
                break
        page = await end_sweep(session, frame, gives=True)
        is_new = self._add(page, pager)
        if why := limit or PROBLEMS[page.problem]:
            raise _StoppedShortError(why)
        if not is_new:
            return Pager()
        await self._list.choose()
        pager = await self._list.pager(len(page.rows))
        self._note_total(pager)
        return pager

    def _note_total(self, pager: Pager) -> None:
        if pager.total:
            self.total, self._leeway = pager.total, pager.leeway

    def _add(self, page: Swept, pager: Pager) -> bool:
        """Returns False for a page that has been taken before, as when Next leads from the last to the first."""
        last = self.pages[-1].rows if self.pages else []
        has_grown = len(page.rows) > len(last) > 0 and all(
            [*filter(None, old)] == [*filter(None, new)] for old, new in zip(last, page.rows, strict=False)
        )
        if has_grown:
            self.pages.pop()
        elif pager.position <= 1 and any(each.rows == page.rows for each in self.pages):
            return False
        del page.rows[MOST_ROWS - self.count :]
        self.pages.append(page)
        return True

    def _time_limit(self) -> str:
        is_over = self._session.traffic.clock.now() > self._give_up_at
        return f"the limit is {count(MOST_SECONDS / 60, 'minute')}" if is_over else ""

    async def _turn_back(self, control: Item, before: Drawn, pager: Pager) -> Drawn | None:
        """The rows from here on can still be had when the earlier ones cannot."""
        address = self._list.frame.url
        try:
            return await self._turn(control, before, pager)
        except _StoppedShortError as error:
            self.shortfall = f"earlier pages were not reached: {error}"
            if control.role == "link" and self._list.frame.url != address and await go_back(self._session):
                await self._context.settle()
            if await self._list.choose() is None:
                raise
            return None

    async def _turn(self, control: Item, before: Drawn, pager: Pager) -> Drawn | None:
        """The rows that the press brought, or None if it brought none."""
        session, tab, clock = self._session, self._session.tab, self._session.traffic.clock
        self._presses += 1
        if why := f"the limit is {count(MOST_PAGES, 'page')}" if self._presses >= MOST_PAGES else self._time_limit():
            raise _StoppedShortError(why)
        refusal = None
        try:
            if not await press_unless_it_commits(self._context, control.ref):
                raise _StoppedShortError(f"{called(control)} may change something, so it was not pressed")
        except RefusalError as error:
            # A button for more may do its work, and go, as soon as it comes into view.
            refusal = error
        pressed_at, now = clock.now(), None
        while True:
            await clock.running()
            if session.writes.record.declined:
                raise DeclinedError
            if session.current is not tab:
                raise _StoppedShortError(f"{called(control)} opened another tab")
            with suppress(PageMovedError):
                now = await self._list.choose()
            if now and now.count and now.drawn != before.drawn:
                return now
            if clock.now() - pressed_at > (session.timeout if now and now.is_loading else _LATE_PAGE_SECONDS):
                break
            await asyncio.sleep(_POLL_SECONDS)
        if refusal:
            raise refusal
        if now is None:
            why = f" ({tab.error.problem.rstrip('.')})" if tab.error else ""
            raise _StoppedShortError(f"{called(control)} led to a page without the list{why}")
        if now.is_loading or now.has_failed:
            raise _StoppedShortError(PROBLEMS["slow" if now.is_loading else "failed"])
        # Two pages can hold the same rows.
        return now if now.count and (await self._list.pager(now.count)).position != pager.position else None
