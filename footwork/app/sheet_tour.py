"""The tour that does a routine for every row of a made-up sheet. It is a batch like any other."""

import asyncio
from dataclasses import replace

from footwork.core.events import Announced, Job
from footwork.demo.sheet_tour import ROUTINE, ROUTINES, sheet_of
from footwork.files.previews import offer_file
from footwork.routines.batch.order import RowsOrder
from footwork.routines.batch.work import RowsWork
from footwork.routines.library import Library
from footwork.runs.run import Result, Run
from footwork.store.workspace import Workspace

_NAME = "guests"
_OPENING = (
    "A routine is a chore that Footwork has learnt, and repeats with no AI and at no cost. "
    "This one books a walk on the practice site. I have made up a sheet of guests, and will book a walk for each row."
)
_CLOSING = (
    "The sheet has come back with each row's result. To do this with a chore of your own, press Save as routine "
    "under its answer. Then open Routines, and press For every row."
)


class SheetTour:
    can_be_steered = False

    def __init__(self, job: Job) -> None:
        self._sheet, self._batch = sheet_of(job), str(job.given["batch"])

    def prepare(self, run: Run) -> None:
        pass

    async def do(self, run: Run) -> Result:
        workspace = run.log.files.workspace
        name = await asyncio.to_thread(self._sheet_in, workspace)
        if await run.log.call(run.services.store.batches.plan, self._batch) is None:
            run.journal.emit(Announced(text=_OPENING))
            await offer_file(run.journal, workspace, name)
        # The bookings are made up, so a second tour need not ask before it sends them again.
        order = RowsOrder(file=name, routine=ROUTINE, answers={"sent rows": "again"}, batch=self._batch)
        result = await RowsWork(order.as_job(), Library(ROUTINES)).do(run)
        return replace(result, answer=f"{result.answer}\n\n{_CLOSING}") if result.status == "done" else result

    def _sheet_in(self, workspace: Workspace) -> str:
        """Continue finds the same one. A file of the person's own may have the name, and is left alone."""
        for name in workspace.names():
            if name.startswith(_NAME) and name.endswith(".csv") and workspace.path(name).read_bytes() == self._sheet:
                return name
        path = workspace.reserve(f"{_NAME}.csv")
        path.write_bytes(self._sheet)
        return path.name
