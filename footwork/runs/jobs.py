"""The work behind each kind of job."""

from collections.abc import Callable

from footwork.core.events import Job
from footwork.runs.run import Work

WORK_BY_KIND: dict[str, Callable[[Job], Work]] = {}
