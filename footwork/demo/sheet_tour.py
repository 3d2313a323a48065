"""What the tour over a sheet is given: its job, its sheet and its routine. `app/sheet_tour.py` runs it."""

from pathlib import Path

from footwork.core.events import Job, new_id
from footwork.demo.booking_tour import next_day_called

SHEET_TOUR = "sheet_tour"
ROUTINES = Path(__file__).with_name("routines")
ROUTINE = "Book a walk"
_SHEET = """\
Name,Walk,Date,Number of people,Add a packed lunch
Ada Brook,Lakeside Loop,{day},2,yes
Ben Stone,Waterfall Trail,{day},4,no
Cleo Fern,Sunrise Summit,{day},1,yes
Dev Marsh,Lakeside Loop,{day},6,no
"""


def sheet_job() -> Job:
    given = {"day": next_day_called("saturday").isoformat(), "batch": new_id()}
    return Job(kind=SHEET_TOUR, title="A tour of a routine over a sheet", given={**given})


def sheet_of(job: Job) -> bytes:
    return _SHEET.format(day=job.given["day"]).encode()
