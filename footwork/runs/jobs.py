"""The work behind each kind of job."""

from collections.abc import Callable

from footwork.core.events import Job
from footwork.runs.routines.work import RoutineWork
from footwork.runs.run import Work
from footwork.runs.schedules.work import ScheduledWork


def _rows_work(job: Job) -> Work:
    # The readers of tables are slow to import.
    from footwork.runs.rows.work import RowsWork

    return RowsWork(job)


WORK_BY_KIND: dict[str, Callable[[Job], Work]] = {
    "schedule": ScheduledWork,
    "routine": RoutineWork,
    "rows": _rows_work,
}
