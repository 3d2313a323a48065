"""How much is read, and how a file is refused."""

from collections.abc import Iterator
from contextlib import contextmanager

from footwork.core.wording import MEBIBYTE, MEGABYTE

LARGEST_FILE = 25 * MEGABYTE
LARGEST_UNPACKED = 60 * MEGABYTE
LARGEST_ATTACHMENT = 100 * MEBIBYTE
LARGEST_UNPACKED_WORKBOOK = 1000 * MEGABYTE
MOST_PIXELS = 64_000_000
MOST_PAGES = 500
MOST_MEMORY = 1000 * MEGABYTE
LONGEST_SECONDS = 90

DAMAGED = "The file is damaged or incomplete, so it cannot be read."
LOCKED = "The file is locked with a password; a copy saved without one can be read."
EMPTY = "The file is empty."
TOO_LARGE = f"The file is larger than the {LARGEST_FILE // MEGABYTE} MB that can be read."


class UnreadableError(Exception):
    """The text is one sentence that names the cause, for the person and the model alike."""


@contextmanager
def faults_as_damage() -> Iterator[None]:
    try:
        yield
    except (UnreadableError, MemoryError, ImportError):
        raise
    except Exception as error:  # A parser meets damage with errors of every type.
        raise UnreadableError(DAMAGED) from error
