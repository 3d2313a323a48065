"""Routines on the practice site."""

import re

from footwork.core.events import Event
from footwork.demo.old_tours import OldTours
from footwork.policy.practice_site import PRACTICE_SITE
from footwork.routines.file_format import Routine

PRACTICE_NAMES = (PRACTICE_SITE, "http://practice-site.invalid")
"""Older files have the second. They stay as they are, since a schedule's approval holds a digest of its routine."""


def is_on_practice_site(routine: Routine) -> bool:
    return any(name in routine.sites for name in PRACTICE_NAMES)


def make_ready(routine: Routine) -> Routine:
    """The routine to replay."""
    return _moved(routine, PRACTICE_NAMES[1], PRACTICE_SITE) if PRACTICE_NAMES[1] in routine.sites else routine


def named_as_in(kept: Routine, mended: Routine) -> Routine:
    return _moved(mended, PRACTICE_SITE, PRACTICE_NAMES[1]) if PRACTICE_NAMES[1] in kept.sites else mended


def off_old_ports(routine: Routine, history: list[Event]) -> Routine:
    """For one that is recorded from a chat with an old tour, which a chore there may have gone on from."""
    tours = OldTours()
    for event in history:
        tours.named(event)
    for origin in tours.origins:
        routine = _moved(routine, origin, PRACTICE_SITE)
    return routine


def _moved(routine: Routine, site: str, to: str) -> Routine:
    return Routine.model_validate_json(re.sub(rf"{re.escape(site)}(?![\w.:-])", to, routine.model_dump_json()))
