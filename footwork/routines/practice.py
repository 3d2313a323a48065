"""Routines on the practice site."""

import re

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


def _moved(routine: Routine, site: str, to: str) -> Routine:
    return Routine.model_validate_json(re.sub(rf"{re.escape(site)}(?![\w.:-])", to, routine.model_dump_json()))
