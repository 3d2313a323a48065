"""Telling a full disk, or a database that is away, from other failures."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager

from footwork.core.errors import FootworkError

# SQLite says the second when its shared index cannot grow, or past a quota.
_SQLITE_CODES = ("SQLITE_FULL", "SQLITE_IOERR_SHMSIZE", "SQLITE_IOERR_WRITE")
_POSTGRES_CODE = "53100"


class NotStoredError(FootworkError):
    """Nothing can be stored for now, and later it may be."""


class DiskFullError(NotStoredError):
    def __init__(self) -> None:
        super().__init__("The disk is full, so nothing more could be saved; make some room on it, and then go on.")


def is_disk_full(error: BaseException | None) -> bool:
    return error is not None and (
        getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
        or getattr(error, "sqlite_errorname", None) in _SQLITE_CODES
        or getattr(error, "sqlstate", None) == _POSTGRES_CODE
        or is_disk_full(error.__cause__)
    )


@contextmanager
def reporting_full_disk() -> Iterator[None]:
    """Turns any failure that a full disk caused into `DiskFullError`."""
    try:
        yield
    except Exception as error:
        if is_disk_full(error) and not isinstance(error, DiskFullError):
            raise DiskFullError from error
        raise


class TakenForDeadError(FootworkError):
    def __init__(self) -> None:
        super().__init__(
            "This Footwork was cut off from its database, and another has taken over its work; start it again."
        )
