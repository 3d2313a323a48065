"""Working through a stored batch: how far it has come, and what each row's outcome means for the rest."""

import asyncio
import time
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from footwork.actions.action import View
from footwork.actions.sign_in_detection import asks_new_password, page_need
from footwork.core.event_wording import describe_need
from footwork.core.events import ApprovalAnswered, ApprovalAsked, Event, Journal, RowsCounted, RowsCounting, SiteReply
from footwork.core.wording import count
from footwork.policy.addresses import origin_of
from footwork.routines.batch.lookahead import Lookahead
from footwork.routines.batch.match_columns import PausedError, Unsettled, choose
from footwork.routines.batch.order import BatchPlan
from footwork.routines.batch.plan import adopt
from footwork.routines.batch.sent_rows import RowHashes
from footwork.routines.batch.worker_dispatch import DispatchedRow, RowDispatcher, conclude, is_final, suits_workers
from footwork.routines.file_format import Routine, Step
from footwork.routines.practice import make_ready
from footwork.routines.replay.aids import Aids
from footwork.routines.replay.replayer import Replayed, Replayer
from footwork.routines.replay.work import repairer
from footwork.routines.replay.write_tracker import BeforeWrite, WriteTracker
from footwork.runs.run import Run
from footwork.store.batches import BatchRow, counted
from footwork.store.sent_marks import Effect

_SECONDS_BETWEEN_NEWS = 0.3
_ROWS_FOR_AN_ESTIMATE = 3
_SECONDS_TO_FINISH = 5
_SAME_FAILURES = 5
_UNKNOWN_IN_A_ROW = 2
_MOST_TRIES_TO_MEND = 10


class BatchProgress:
    def __init__(self, journal: Journal, title: str, rows: Sequence[BatchRow]) -> None:
        self.counts = counted(title, rows)
        self._journal = journal
        self._told_at = 0.0
        self._timed, self._seconds = 0, 0.0

    def add(self, row: BatchRow, seconds: float | None) -> None:
        """`seconds` is None for a row that says nothing about the others, as when it waited for the person."""
        row.count_in(self.counts)
        if seconds is not None:
            self._timed, self._seconds = self._timed + 1, self._seconds + seconds
        if self._timed >= _ROWS_FOR_AN_ESTIMATE:
            self.counts.seconds_left = self.counts.left * self._seconds / self._timed
        if time.monotonic() - self._told_at >= _SECONDS_BETWEEN_NEWS:
            self.tell()

    def tell(self) -> None:
        self._told_at = time.monotonic()
        self._journal.emit(RowsCounting(counts=self.counts.model_copy(deep=True)))

    def keep(self) -> None:
        self._journal.emit(RowsCounted(counts=self.counts))


class RowAttempt:
    """One replay for one row, which keeps the stored row's status true to what has been sent."""

    def __init__(self, run: Run, batch: str, number: int, effect: Callable[[], Effect]) -> None:
        self._run, self._batches = run, run.services.store.batches
        self._row, self._effect = (batch, number), effect
        self._is_marked = self._is_marking = self._awaits_approval = False

    async def replay(
        self, replay: Callable[[BeforeWrite], Awaitable[Replayed]], keep: Callable[[Replayed], None]
    ) -> Replayed:
        """After Stop, a row that is on its way gets a moment to arrive, so that its outcome is known."""

        async def replay_and_keep() -> Replayed:
            keep(replayed := await replay(self._before_write))
            return replayed

        self._run.log.listeners.append(self._hear)
        replaying = asyncio.create_task(replay_and_keep())
        try:
            return await asyncio.shield(replaying)
        except asyncio.CancelledError:
            if self._is_on_its_way():
                await asyncio.wait([replaying], timeout=_SECONDS_TO_FINISH)
            if self._is_on_its_way():
                # The page may still send it, when nobody is left to record that.
                self._run.log.call(self._batches.mark_sending, *self._row).cancel()
            replaying.cancel()
            with suppress(asyncio.CancelledError):
                await replaying
            raise
        finally:
            self._run.log.listeners.remove(self._hear)

    def _is_on_its_way(self) -> bool:
        tracker = WriteTracker.of(self._run.browser)
        return tracker is not None and not self._awaits_approval and (self._is_marked or tracker.step.writes)

    async def _before_write(self) -> None:
        self._is_marked = self._is_marking = True
        await self._run.log.call(self._batches.mark_sending, *self._row, self._effect())
        self._is_marking = False

    def _hear(self, event: Event) -> None:
        """While its first write waits for the person, a row has sent nothing. An answer is heard before it acts."""
        tracker = WriteTracker.of(self._run.browser)
        if isinstance(event, ApprovalAsked) and tracker and not (tracker.has_sent or self._is_marking):
            self._awaits_approval = True
            self._run.log.later(self._batches.mark_unsent, *self._row)
        elif isinstance(event, ApprovalAnswered) and self._awaits_approval and event.decision != "declined":
            if self._is_marked:
                self._run.log.later(self._batches.mark_sending, *self._row)
            self._awaits_approval = False


class Batch:
    """Does the waiting rows, here or on workers, and pauses when they keep going wrong."""

    def __init__(self, run: Run, batch: str, plan: BatchPlan, routine: Routine, progress: BatchProgress) -> None:
        self.mended: Routine | None = None
        self._run, self._id, self._plan, self._progress = run, batch, plan, progress
        self._batches = run.services.store.batches
        self._routine = make_ready(routine)
        self._permit = plan.permit
        self._mend, self._tries_to_mend = repairer(run), 0
        parts = run.browser, run.log.files.workspace, run.journal, run.services.settings
        aids = Aids(run, for_rows=True)
        self._replayer = Replayer(*parts, repair=self._repair if self._mend else None, aids=aids, quiet=True)
        self._streak: list[BatchRow] = []
        self._rows_sent = 0
        self._waiting: deque[int] = deque()
        self._returned: deque[BatchRow] = deque()
        self._dispatcher = RowDispatcher(run, batch, plan.routine_id, side_by_side=plan.side_by_side)
        self._hashes = RowHashes(run.services.store.owner, plan.routine_id, routine)
        self._lookahead = Lookahead(run, self._routine, self._inputs_of)
        self._suits_workers = suits_workers(routine)
        self._runs_smoothly = False
        """A row has just been done here, with any sign-in, repair and approval, so workers can do the next."""

    async def work(self, numbers: list[int]) -> None:
        self._progress.tell()
        self._waiting.extend(numbers)
        if self._run.inbox.earlier:
            await self._hear_about_the_rest()
        try:
            while self._waiting or self._returned or self._dispatcher.out:
                await self._go_on()
        finally:
            await self._lookahead.close()
            await self._dispatcher.recall()
            self._sum_up()

    def _sum_up(self) -> None:
        """One line of the receipt stands for all rows, whose own outcomes are in the sheet of results."""
        sent = f"{self._routine.name} · {count(self._rows_sent, 'row')}"
        url = self._run.log.secrets.hide_in_address(next(iter(self._routine.sites), ""))
        line = SiteReply(url=url, action=self._routine.name, headline=sent, text="")
        self._run.browser.oversight.receipt[:] = [line] if self._rows_sent else []

    async def _go_on(self) -> None:
        may_give = self._runs_smoothly and not self._lookahead.is_wanted and (self._waiting or self._returned)
        worker = await self._dispatcher.free_worker() if may_give else None
        if worker:
            async with self._run.inbox.team_at_work():
                if row := await self._next_row():
                    await self._dispatcher.give(row, worker, self._routine, self._permit)
        elif self._dispatcher.out:
            if dispatched := await self._dispatcher.collect():
                self._count_returned(dispatched)
        elif row := await self._next_row():
            began = time.monotonic()
            if replayed := await self._lookahead.answer(row.number, self._waiting):
                self._settle(row, replayed)
                self._progress.add(row, time.monotonic() - began)
                self._watch_for_trouble(row, replayed)
            else:
                await self._do(row)

    async def _inputs_of(self, number: int) -> dict[str, str]:
        return (await self._run.log.call(self._batches.row, self._id, number)).inputs

    async def _next_row(self) -> BatchRow | None:
        """None if there was nothing to do for it."""
        if self._returned:
            return self._returned.popleft()
        call = self._run.log.call
        row = await call(self._batches.row, self._id, self._waiting.popleft())
        if await call(self._batches.take, self._id, row):
            return row
        if twin := (await call(self._batches.sent_before, [row.fingerprint])).get(row.fingerprint):
            adopt(row, twin)
        else:
            row.status, row.problem = "skipped", "Another batch was sending the same row."
        self._run.log.later(self._batches.settle, self._id, replace(row, fingerprint=""))
        self._progress.add(row, None)
        return None

    def _count_returned(self, dispatched: DispatchedRow) -> None:
        if not dispatched.replayed:
            self._returned.append(dispatched.row)
            self._runs_smoothly &= not dispatched.was_refused
            return
        conclude(dispatched.row, dispatched.replayed, self._routine)
        self._rows_sent += dispatched.replayed.sent
        # Something that only a model can mend may follow the write.
        self._runs_smoothly &= dispatched.replayed.status != "unknown"
        self._progress.add(dispatched.row, (time.monotonic() - dispatched.began) / (len(self._dispatcher.out) + 1))
        self._watch_for_trouble(dispatched.row, dispatched.replayed)

    async def _do(self, row: BatchRow) -> None:
        began, approvals = time.monotonic(), self._run.journal.tally.approvals
        replayed = await self._replay(row)
        while row.status == "waiting":
            if await self._tries_again(row, replayed):
                replayed = await self._replay(row)
        was_asked = self._run.journal.tally.approvals > approvals
        seconds = time.monotonic() - began
        self._progress.add(row, None if was_asked else seconds)
        if replayed.status == "done" and self._progress.counts.left:
            await self._offer_the_rest(row, replayed)
        is_covered = not replayed.permit.forms or replayed.permit == self._permit
        self._runs_smoothly = self._suits_workers and replayed.status == "done" and is_covered
        await self._lookahead.hear(self._routine, row.inputs, replayed, self._permit, seconds)
        self._watch_for_trouble(row, replayed)

    async def _replay(self, row: BatchRow) -> Replayed:
        """Stores the outcome at once where something was sent, and otherwise leaves the row to be tried again."""

        def keep(replayed: Replayed) -> None:
            if is_final(replayed):
                self._settle(row, replayed)
            else:
                self._run.log.later(self._batches.mark_unsent, self._id, row.number)

        replay = partial(self._replayer.replay, self._routine, row.inputs, permit=self._permit)
        async with self._run.inbox.team_at_work():
            effect = partial(self._hashes.effect, row.inputs, self._run.browser)
            attempt = RowAttempt(self._run, self._id, row.number, effect)
            replayed = await attempt.replay(lambda before_write: replay(before_write=before_write), keep)
        if replayed.mended:
            self._routine = self.mended = replayed.mended
            self._tries_to_mend = 0
        return replayed

    async def _repair(self, step: Step, why: str, view: View) -> str | None:
        """A sign-in page is no changed form, and a step that no model can mend must not be paid for on every row."""
        if self._mend is None or page_need(self._run.browser) or self._tries_to_mend >= _MOST_TRIES_TO_MEND:
            return None
        self._tries_to_mend += 1
        return await self._mend(step, why, view)

    def _settle(self, row: BatchRow, replayed: Replayed) -> None:
        self._rows_sent += replayed.sent
        self._sum_up()
        self._run.log.later(self._batches.settle, self._id, replace(conclude(row, replayed, self._routine)))

    async def _tries_again(self, row: BatchRow, replayed: Replayed) -> bool:
        """For a row that sent nothing. If the fault is its own, it is settled."""
        run = self._run
        if replayed.status == "declined":
            options = {"again": "Try it again", "skip": "Skip it and go on"}
            asked = Unsettled("declined", f"Row {row.number} was not sent. What now?", options)
            if await choose(run, asked) == "again":
                return True
        else:
            if self._is_site_down():
                raise PausedError(f"I paused at row {row.number}, because the site is not working. {replayed.problem}")
            await self._replayer.driver.look()
            # A page for managing accounts has password fields of its own.
            if (need := page_need(run.browser)) and not asks_new_password(run.browser):
                why = f"I paused at row {row.number}, because {describe_need(need)}."
                if not run.inbox.present:
                    raise PausedError(f"{why} {replayed.problem}")
                await run.inbox.ask(f"{why} Tell me when that is done, and I will go on.")
                run.inbox.take_messages()
                return True
        self._settle(row, replayed)
        return False

    def _is_site_down(self) -> bool:
        """A page that one row's address does not find is that row's fault."""
        browser = self._run.browser
        if browser.current is None:
            return False
        status = browser.traffic.arrival(browser.tab.page).status
        is_broken = status >= 500 or status == 429 or (browser.tab.shows_error and status < 400)
        return is_broken and origin_of(browser.tab.url) in self._routine.sites

    async def _offer_the_rest(self, row: BatchRow, replayed: Replayed) -> None:
        run, plan, learnt = self._run, self._plan, replayed.permit
        if not learnt.forms or learnt == self._permit or plan.row_by_row:
            return
        if run.services.mode.approves_writes or all(
            run.browser.oversight.trust.allows("write", each.address) for each in learnt.forms
        ):
            # That leave ends with the run, so it is not stored.
            self._permit = learnt
            return
        rest = count(self._progress.counts.left, "row")
        done = f"Row {row.number} of the sheet is done."
        question = f"{done} May I send the other {rest} without asking? That covers only this: "
        plan.offered = question + learnt.describe(), learnt
        self._run.log.later(self._batches.save_plan, self._id, plan.model_dump_json())
        await self._hear_about_the_rest()

    async def _hear_about_the_rest(self) -> None:
        if not (offered := (plan := self._plan).offered):
            return
        rest = count(self._progress.counts.left, "row")
        options = {"all": f"Approve the other {rest}", "each": "Ask me for each row"}
        if await choose(self._run, Unsettled("the rest", offered[0], options)) == "all":
            self._permit = plan.permit = offered[1]
        else:
            plan.row_by_row = True
        plan.offered = None
        self._run.log.later(self._batches.save_plan, self._id, plan.model_dump_json())
        self._progress.tell()

    def _watch_for_trouble(self, row: BatchRow, replayed: Replayed) -> None:
        """Rows that go wrong alike, one after another, point to the site or the routine and not to themselves."""
        is_suspect = row.status == "unknown" or (row.status == "failed" and row.problem not in self._plan.excused)
        alike = [each for each in self._streak if each.status == row.status == "unknown" or each.problem == row.problem]
        self._streak = [*alike, row] if is_suspect else []
        if not self._progress.counts.left:
            return
        if row.status == "unknown" and len(self._streak) >= _UNKNOWN_IN_A_ROW:
            raise PausedError(f"I paused, because I cannot tell whether the last rows arrived. {row.problem}")
        if len(self._streak) >= _SAME_FAILURES:
            for each in self._streak if not replayed.sent else ():
                self._run.log.later(self._batches.settle, self._id, replace(each, status="waiting", problem=""))
            self._plan.excused.append(row.problem)
            self._run.log.later(self._batches.save_plan, self._id, self._plan.model_dump_json())
            raise PausedError(f"I paused, because {_SAME_FAILURES} rows in a row failed alike. {row.problem}")
