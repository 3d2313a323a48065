"""Routines on the practice site, which moves from port to port."""

import re
from typing import TYPE_CHECKING

from footwork.routines.routine import Routine

if TYPE_CHECKING:
    from footwork.runs.run import Run

PRACTICE_SITE = "http://practice-site.invalid"
"""Stands in a routine's file for wherever the practice site is. No real host can have this name."""


def moved(routine: Routine, site: str, to: str) -> Routine:
    return Routine.model_validate_json(re.sub(rf"{re.escape(site)}(?![\w.:-])", to, routine.model_dump_json()))


def make_ready(run: "Run", routine: Routine) -> Routine:
    """The routine to replay in this run."""
    if PRACTICE_SITE not in routine.sites:
        return routine
    practice = run.services.casting.practice.start()
    run.browser.network.open_practice_site(practice)
    return moved(routine, PRACTICE_SITE, practice)
