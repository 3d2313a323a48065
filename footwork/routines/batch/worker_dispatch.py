"""The batch's side of its workers: what it tells them, giving them rows, and learning what became of each."""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from footwork.core.errors import FootworkError
from footwork.queues.loader import open_row_queues
from footwork.routines.file_format import Routine
from footwork.routines.practice import is_on_practice_site
from footwork.routines.replay.replayer import Replayed
from footwork.routines.standing_approval import Permit
from footwork.runs.run import Run
from footwork.store.batches import CUT_OFF, UNDER_WAY, BatchRow

if TYPE_CHECKING:
    from footwork.queues.dbos_queue import RowQueues

from dataclasses import replace
from typing import Literal

from pydantic import BaseModel, Field

from footwork.core.events import Event, new_id

_SECONDS_BETWEEN_LOOKS = 0.03
_SECONDS_BETWEEN_REFRESHES = 0.5
_SECONDS_TO_FINISH = 5
_MOST_REFUSALS = 3


class BatchInstructions(BaseModel):
    id: str = Field(default_factory=new_id)
    """With a new one, a worker starts again from the chat's cookies and from what the person has allowed."""
    chat: str
    """The one that is at work on the batch, which need not be the one that began it."""
    run: str = ""
    """For the worker's log."""
    routine: Routine
    routine_id: str = ""
    permit: Permit | None
    approves_writes: bool
    """Only for the ledger. A worker sends what the permit covers, and approves nothing itself."""
    side_by_side: bool


class RowReport(BaseModel):
    status: Literal["done", "failed", "declined", "unknown"] = "failed"
    outputs: dict[str, str] = {}
    problem: str = ""
    sent: bool = False
    events: list[Event] = []
    """Such as a download. The chat's process puts them in the log, which so has one writer."""


def is_final(replayed: Replayed) -> bool:
    """Whether the outcome stands. If not, nothing was sent, and the row can be tried again."""
    return replayed.status in ("done", "unknown") or replayed.sent


def conclude(row: BatchRow, replayed: Replayed, routine: Routine) -> BatchRow:
    """Changes the row, and returns it as it is to be stored."""
    row.status = "skipped" if replayed.status == "declined" else replayed.status
    row.problem, row.outputs = replayed.problem, replayed.outputs
    only_read = row.status == "done" and not replayed.sent and not routine.writes
    return replace(row, fingerprint="") if only_read else row


def suits_workers(routine: Routine) -> bool:
    """Whether workers can do this routine's rows.

    A row that has sent one of several writes could not come back unsent. The practice site is this process's.
    """
    if routine.needs_its_run:
        return False
    return sum(step.writes for step in routine.steps) <= 1 and not is_on_practice_site(routine)


@dataclass
class DispatchedRow:
    row: BatchRow
    began: float
    replayed: Replayed | None = None
    """None for a row that has come back unsent."""
    was_refused: bool = False
    """The worker could not do it. Otherwise an unsent row has lost its worker, and another may have it."""


class RowDispatcher:
    def __init__(self, run: Run, batch: str, routine_id: str, *, side_by_side: bool) -> None:
        self.out: dict[str, DispatchedRow] = {}
        """By worker."""
        self._run, self._batch, self._side_by_side = run, batch, side_by_side
        self._store, self._routine_id = run.services.store, routine_id
        self._worker_rows = self._store.worker_rows
        self._refreshed_at = float("-inf")
        self._awake: dict[str, bool] = {}
        self._instructed: set[str] = set()
        self._refusals = 0
        self._queues: RowQueues | None = None

    async def free_worker(self) -> str | None:
        """In the sheet's order there is one row out at a time, and the same worker goes on while it can."""
        if self._refusals >= _MOST_REFUSALS or (self.out and not self._side_by_side):
            return None
        await self._refresh_workers()
        free = [each for each, takes_work in self._awake.items() if takes_work and each not in self.out]
        # By the batch, so that different batches go to different workers.
        return max(free, key=lambda each: (each in self._instructed, hash((each, self._batch))), default=None)

    async def give(self, row: BatchRow, worker: str, routine: Routine, permit: Permit | None) -> None:
        run = self._run
        self._queues = self._queues or await asyncio.to_thread(open_row_queues, run.services.settings.home)
        if run.browser.current or not self._instructed or not (self._side_by_side or worker in self._instructed):
            # A site may replace its cookies as they are used, so they move with the rows and none stay behind.
            await run.browser.keep()
            await asyncio.shield(run.browser.close())
            instructions = BatchInstructions(
                chat=run.log.chat_id,
                run=run.journal.run,
                routine=routine,
                routine_id=self._routine_id,
                permit=permit,
                approves_writes=run.services.mode.approves_writes,
                side_by_side=self._side_by_side,
            )
            await run.log.call(self._worker_rows.save_instructions, self._batch, instructions.model_dump_json())
            self._instructed.clear()
        self._instructed.add(worker)
        if not await run.log.call(self._worker_rows.give, self._batch, row.number, worker):
            raise FootworkError("Another chat or command has taken over these rows.")
        self.out[worker] = DispatchedRow(row, time.monotonic())
        await asyncio.to_thread(self._queues.enqueue, worker, self._batch, row.number)

    async def collect(self) -> DispatchedRow | None:
        """Waits a moment for a row to come back."""
        await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
        await self._refresh_workers()
        for worker, dispatched in self.out.items():
            if await self._is_back(worker, dispatched):
                self._refusals = self._refusals + 1 if dispatched.was_refused else 0
                return self.out.pop(worker)
        return None

    async def recall(self) -> None:
        """At a Stop or a pause. No more is sent, and a row that is on its way gets a moment to arrive."""
        if self._queues:
            await asyncio.to_thread(self._queues.close)
        for worker, dispatched in list(self.out.items()):
            if await asyncio.to_thread(self._worker_rows.take_back, self._batch, dispatched.row.number, worker):
                del self.out[worker]
        with suppress(TimeoutError):
            async with asyncio.timeout(_SECONDS_TO_FINISH):
                while self.out:
                    await self.collect()

    async def _refresh_workers(self) -> None:
        if time.monotonic() - self._refreshed_at >= _SECONDS_BETWEEN_REFRESHES:
            self._awake, self._refreshed_at = await asyncio.to_thread(self._store.workers.awake), time.monotonic()

    async def _is_back(self, worker: str, dispatched: DispatchedRow) -> bool:
        this = self._batch, dispatched.row.number
        if not (found := await asyncio.to_thread(self._worker_rows.state_of, *this)):
            raise FootworkError("These rows were deleted, with the chat that began them.")
        if found.report:
            report = RowReport.model_validate_json(found.report)
            for event in report.events:
                self._run.journal.emit(event)
            dispatched.was_refused = found.status in UNDER_WAY
            if not dispatched.was_refused:
                dispatched.replayed = Replayed(report.status, report.outputs, report.problem, report.sent)
            return True
        if found.status == "unknown":
            dispatched.replayed = Replayed("unknown", problem=CUT_OFF, sent=True)
            return True
        # In a thread, since a worker that froze while changing the row keeps it locked for a while.
        if worker in self._awake or await asyncio.to_thread(self._worker_rows.give_up, *this, worker):
            return False
        return await asyncio.to_thread(self._worker_rows.take_back, *this, worker)
