"""Going through all the pages of a list, from its first, and knowing whether that gave all of its rows."""

import asyncio
from contextlib import suppress

from footwork.actions.action import ActionContext, called, said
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


def _begins_with(rows: list[list[str]], earlier: list[list[str]], *, roughly: bool) -> bool:
    """Roughly, it is enough that a column which tells the rows apart is the same, since ages and prices move on."""
    if all([*filter(None, old)] == [*filter(None, new)] for old, new in zip(earlier, rows, strict=False)):
        return True
    columns = {*zip(*earlier, strict=True)} & {*zip(*rows[: len(earlier)], strict=True)}
    return roughly and any(len({*column}) > max(len(column) / 2, 2) for column in columns)


class Gathering:
    """The rows so far are kept, however it ends."""

    def __init__(self, context: ActionContext, rows: RowList) -> None:
        self.pages: list[Swept] = []
        self.shortfall = ""
        """Why some rows may be missing."""
        self.idle_control = ""
        """The control that should have led on, if the list ended by its doing nothing."""
        self.unfollowed = ""
        """A sentence on a control that was taken not to be the list's."""
        self.total = 0
        """As the page states it."""
        self._context, self._session, self._list = context, context.session, rows
        self._leeway = self._presses = self._position = 0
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
        if (drawn := await self._rows_other_than(None)) is None:
            raise PageMovedError
        if drawn.count and drawn.are_stand_ins and drawn.is_loading:
            raise _StoppedShortError(PROBLEMS["slow"])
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
            if pager.doubted:
                self.unfollowed = f"{called(pager.doubted)} was not pressed, since it may lead to another step."
            if not pager.next and pager.is_owed:
                raise _StoppedShortError("no way to its later pages was found")
            if not pager.next or (self.fits_total and not pager.is_owed and not pager.is_paged):
                return
            if self.count >= MOST_ROWS:
                raise _StoppedShortError(f"the limit is {count(MOST_ROWS, 'row')}")
            drawn = await self._list.choose() or drawn
            if not (later := await self._turn(pager.next, drawn, pager)):
                if pager.is_owed:
                    raise _StoppedShortError(f"{called(pager.next)} brought no other rows")
                self.idle_control = "" if self.unfollowed else called(pager.next)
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
        is_in_place = pager.position == self._position
        is_seen = pager.position <= 1 and any(each.rows == page.rows for each in self.pages)
        if len(page.rows) > len(last) > 0 and _begins_with(page.rows, last, roughly=is_in_place):
            self.pages.pop()
        elif is_seen or (pager.position and is_in_place and _begins_with(page.rows, last, roughly=True)):
            return False
        self._position = pager.position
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
        tab = self._session.tab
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
        now = await self._rows_other_than(before)
        if self._session.current is not tab:
            raise _StoppedShortError(f"{called(control)} opened another tab")
        if now and now.count and now.drawn != before.drawn and not (now.are_stand_ins and now.is_loading):
            return None if not pager.position and await self._undo_if_elsewhere(control, before, now) else now
        if refusal:
            raise refusal
        if now is None:
            why = f" ({tab.error.problem.rstrip('.')})" if tab.error else ""
            raise _StoppedShortError(f"{called(control)} led to a page without the list{why}")
        if now.is_loading or now.has_failed:
            raise _StoppedShortError(PROBLEMS["slow" if now.is_loading else "failed"])
        # Two pages can hold the same rows.
        return now if now.count and (await self._list.pager(now.count)).position != pager.position else None

    async def _rows_other_than(self, before: Drawn | None) -> Drawn | None:
        """Or whatever is there when they have been waited for long enough."""
        session, clock = self._session, self._session.traffic.clock
        began, now = clock.now(), None
        while True:
            await clock.running()
            if session.writes.record.declined:
                raise DeclinedError
            with suppress(PageMovedError):
                now = await self._list.choose()
            has_come = now and not now.are_stand_ins and not (before and now.drawn == before.drawn)
            is_late = clock.now() - began > (session.timeout if now and now.is_loading else _LATE_PAGE_SECONDS)
            if has_come or is_late or session.tab.page is not self._list.frame.page:
                return now
            await asyncio.sleep(_POLL_SECONDS)

    async def _undo_if_elsewhere(self, control: Item, before: Drawn, now: Drawn) -> bool:
        """As when Next leads from one invoice's lines to another's."""
        if before.title in now.title or now.title in before.title:
            return False
        went = f"{called(control)} led to {said(now.title)}"
        if control.role != "link" or not await go_back(self._session):
            raise _StoppedShortError(f"{went}, which may be another list")
        await self._context.settle()
        if not (back := await self._list.choose()) or back.title != before.title:
            raise _StoppedShortError(f"{went}, which may be another list")
        self.unfollowed = f"{went}, whose rows were left out as another list's."
        return True
