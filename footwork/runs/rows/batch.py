"""Working through a stored batch: what each row's outcome means for the rest."""

import asyncio
import time
from dataclasses import replace
from functools import partial

from footwork.actions.outcome import View
from footwork.actions.signing_in import page_need
from footwork.core.wording import count, describe_need
from footwork.policy.addresses import origin_of
from footwork.routines.replay import Replayed, Replayer
from footwork.routines.routine import Routine, Step
from footwork.routines.rows.questions import Unsettled
from footwork.runs.routines.repair import repairer
from footwork.runs.routines.sites import make_ready
from footwork.runs.rows.asking import PausedError, choose
from footwork.runs.rows.order import Plan
from footwork.runs.rows.planning import adopt
from footwork.runs.rows.progress import Progress
from footwork.runs.rows.sending import Sending
from footwork.runs.run import Run
from footwork.store.batches import BatchRow

_SAME_FAILURES = 5
_UNKNOWN_IN_A_ROW = 2
_MOST_TRIES_TO_MEND = 10


class Batch:
    def __init__(self, run: Run, batch: str, plan: Plan, routine: Routine, progress: Progress) -> None:
        self.mended: Routine | None = None
        self._run, self._id, self._plan, self._progress = run, batch, plan, progress
        self._batches = run.services.store.batches
        self._routine = make_ready(run, routine)
        self._permit = plan.permit
        self._mend, self._tries_to_mend = repairer(run), 0
        parts = run.browser, run.log.files.workspace, run.journal, run.services.settings
        self._replayer = Replayer(*parts, repair=self._repair if self._mend else None, quiet=True)
        self._streak: list[BatchRow] = []

    async def work(self, numbers: list[int]) -> None:
        self._progress.tell()
        for number in numbers:
            await self._do(number)
            # A row that is passed over awaits nothing, and thousands may be.
            await asyncio.sleep(0)

    async def _do(self, number: int) -> None:
        row = self._batches.row(self._id, number)
        if not self._batches.take(self._id, number):
            if twin := self._batches.sent_before([row.fingerprint]).get(row.fingerprint):
                adopt(row, twin)
            else:
                row.status, row.problem = "skipped", "Another batch was sending the same row."
            self._batches.settle(self._id, row)
            self._progress.add(row, None)
            return
        began, approvals = time.monotonic(), self._run.journal.tally.approvals
        replayed = await self._replay(row)
        while row.status == "waiting":
            if await self._tries_again(row, replayed):
                replayed = await self._replay(row)
        was_asked = self._run.journal.tally.approvals > approvals
        self._progress.add(row, None if was_asked else time.monotonic() - began)
        if replayed.status == "done" and self._progress.counts.left:
            await self._offer_the_rest(row, replayed)
        self._watch_for_trouble(row, replayed)

    async def _replay(self, row: BatchRow) -> Replayed:
        """Stores the outcome at once where something was sent, and otherwise leaves the row to be tried again."""

        def keep(replayed: Replayed) -> None:
            if replayed.status in ("done", "unknown") or replayed.sent:
                self._settle(row, replayed)
            else:
                self._batches.mark_unsent(self._id, row.number)

        replay = partial(self._replayer.replay, self._routine, row.inputs, permit=self._permit)
        async with self._run.inbox.team_at_work():
            sending = Sending(self._run, self._id, row.number)
            replayed = await sending.see_through(lambda before_write: replay(before_write=before_write), keep)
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
        row.status = "skipped" if replayed.status == "declined" else replayed.status
        row.problem, row.outputs = replayed.problem, replayed.outputs
        only_read = row.status == "done" and not replayed.sent and not self._routine.writes
        self._batches.settle(self._id, replace(row, fingerprint="") if only_read else row)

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
            await self._replayer.hands.look()
            if need := page_need(run.browser):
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
        if run.services.approves_writes or all(
            run.browser.oversight.trust.allows("write", each.address) for each in learnt.forms
        ):
            # That leave ends with the run, so it is not stored.
            self._permit = learnt
            return
        rest = count(self._progress.counts.left, "row")
        question = f"Row {row.number} is done. May I send the other {rest} without asking? That covers only this: "
        options = {"all": f"Approve the other {rest}", "each": "Ask me for each row"}
        if await choose(run, Unsettled("the rest", question + learnt.describe(), options)) == "all":
            self._permit = plan.permit = learnt
        else:
            plan.row_by_row = True
        self._batches.save_plan(self._id, plan.model_dump_json())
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
                self._batches.settle(self._id, replace(each, status="waiting", problem=""))
            self._plan.excused.append(row.problem)
            self._batches.save_plan(self._id, self._plan.model_dump_json())
            raise PausedError(f"I paused, because {_SAME_FAILURES} rows in a row failed alike. {row.problem}")
