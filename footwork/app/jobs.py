"""Connects a user's routines and schedules to their runs."""

import asyncio
from collections.abc import Sequence

from footwork.core.events import Event, Job, PersonSaid
from footwork.routines.batch.order import RowsOrder, rows_job_for
from footwork.routines.library import Library
from footwork.routines.replay.work import RoutineWork
from footwork.runs.run import Run, Work
from footwork.schedules.manage import Schedules
from footwork.schedules.schedule_tool import ScheduleTool
from footwork.schedules.work import ScheduledWork


class UserJobs:
    """One user's `Jobs`."""

    def __init__(self, library: Library, schedules: Schedules) -> None:
        self._library, self._schedules = library, schedules

    async def work_for(self, job: Job) -> Work:
        if job.kind == "rows":
            # The readers of tables are slow to import.
            from footwork.routines.batch.work import RowsWork

            return RowsWork(job, self._library)
        if job.kind == "schedule":
            return await asyncio.to_thread(ScheduledWork, job, self._schedules)
        return RoutineWork(job, self._library)

    def meant_by(self, message: PersonSaid, history: Sequence[Event]) -> Job | None:
        return rows_job_for(message, history, self._library)

    def routine_names(self) -> list[str]:
        return self._library.names()

    def for_every_row(self, file: str, routine: str) -> Job:
        return RowsOrder(file=file, routine=routine).as_job()

    def schedule_tool(self, run: Run, team: str) -> ScheduleTool:
        return ScheduleTool(run, team, self._schedules)
