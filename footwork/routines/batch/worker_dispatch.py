"""The batch's side of its workers: giving them rows, and learning what became of each."""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from footwork.core.errors import FootworkError
from footwork.queues.loader import open_row_queues
from footwork.routines.batch.worker_messages import Briefing, RowReport
from footwork.routines.describe import PRACTICE_SITE
from footwork.routines.file_format import Routine
from footwork.routines.replay.replayer import Replayed
from footwork.routines.standing_approval import Permit
from footwork.runs.run import Run
from footwork.store.batches import CUT_OFF, UNDER_WAY, BatchRow

if TYPE_CHECKING:
    from footwork.queues.dbos_queue import RowQueues

_SECONDS_BETWEEN_LOOKS = 0.03
_SECONDS_BETWEEN_ROLL_CALLS = 0.5
_SECONDS_TO_FINISH = 5
_MOST_REFUSALS = 3


def suits_workers(routine: Routine) -> bool:
    """A row that has sent one of several writes could not come back unsent. The practice site is this process's."""
    return sum(step.writes for step in routine.steps) <= 1 and PRACTICE_SITE not in routine.sites


@dataclass
class Trip:
    row: BatchRow
    began: float
    replayed: Replayed | None = None
    """None for a row that has come back unsent."""
    was_refused: bool = False
    """The worker could not do it. Otherwise an unsent row has lost its worker, and another may have it."""


class Handing:
    def __init__(self, run: Run, batch: str, *, side_by_side: bool) -> None:
        self.out: dict[str, Trip] = {}
        """By worker."""
        self._run, self._batch, self._side_by_side = run, batch, side_by_side
        self._store = run.services.store
        self._handovers = self._store.handovers
        self._called_at = float("-inf")
        self._awake: dict[str, bool] = {}
        self._briefed: set[str] = set()
        self._refusals = 0
        self._queues: RowQueues | None = None

    async def free_worker(self) -> str | None:
        """In the sheet's order there is one row out at a time, and the same worker goes on while it can."""
        if self._refusals >= _MOST_REFUSALS or (self.out and not self._side_by_side):
            return None
        await self._call_the_roll()
        free = [each for each, takes_work in self._awake.items() if takes_work and each not in self.out]
        # By the batch, so that different batches go to different workers.
        return max(free, key=lambda each: (each in self._briefed, hash((each, self._batch))), default=None)

    async def give(self, row: BatchRow, worker: str, routine: Routine, permit: Permit | None) -> None:
        run = self._run
        self._queues = self._queues or await asyncio.to_thread(open_row_queues, run.services.settings.home)
        if run.browser.current or not self._briefed or not (self._side_by_side or worker in self._briefed):
            # A site may replace its cookies as they are used, so they move with the rows and none stay behind.
            await run.browser.keep()
            await asyncio.shield(run.browser.close())
            briefing = Briefing(
                chat=run.log.chat_id,
                run=run.journal.run,
                routine=routine,
                permit=permit,
                approves_writes=run.services.mode.approves_writes,
                side_by_side=self._side_by_side,
            )
            await run.log.call(self._handovers.brief, self._batch, briefing.model_dump_json())
            self._briefed.clear()
        self._briefed.add(worker)
        if not await run.log.call(self._handovers.give, self._batch, row.number, worker):
            raise FootworkError("Another chat or command has taken over these rows.")
        self.out[worker] = Trip(row, time.monotonic())
        await asyncio.to_thread(self._queues.enqueue, worker, self._batch, row.number)

    async def collect(self) -> Trip | None:
        """Waits a moment for a row to come back."""
        await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
        await self._call_the_roll()
        for worker, trip in self.out.items():
            if await self._is_back(worker, trip):
                self._refusals = self._refusals + 1 if trip.was_refused else 0
                return self.out.pop(worker)
        return None

    async def recall(self) -> None:
        """At a Stop or a pause. No more is sent, and a row that is on its way gets a moment to arrive."""
        if self._queues:
            await asyncio.to_thread(self._queues.close)
        for worker, trip in list(self.out.items()):
            if await asyncio.to_thread(self._handovers.take_back, self._batch, trip.row.number, worker):
                del self.out[worker]
        with suppress(TimeoutError):
            async with asyncio.timeout(_SECONDS_TO_FINISH):
                while self.out:
                    await self.collect()

    async def _call_the_roll(self) -> None:
        if time.monotonic() - self._called_at >= _SECONDS_BETWEEN_ROLL_CALLS:
            self._awake, self._called_at = await asyncio.to_thread(self._store.workers.awake), time.monotonic()

    async def _is_back(self, worker: str, trip: Trip) -> bool:
        this = self._batch, trip.row.number
        if not (found := await asyncio.to_thread(self._handovers.whereabouts, *this)):
            raise FootworkError("These rows were deleted, with the chat that began them.")
        if found.report:
            report = RowReport.model_validate_json(found.report)
            for event in report.events:
                self._run.journal.emit(event)
            trip.was_refused = found.status in UNDER_WAY
            if not trip.was_refused:
                trip.replayed = Replayed(report.status, report.outputs, report.problem, report.sent)
            return True
        if found.status == "unknown":
            trip.replayed = Replayed("unknown", problem=CUT_OFF, sent=True)
            return True
        # In a thread, since a worker that froze while changing the row keeps it locked for a while.
        if worker in self._awake or await asyncio.to_thread(self._handovers.give_up, *this, worker):
            return False
        return await asyncio.to_thread(self._handovers.take_back, *this, worker)
