"""Telling a folder that must not be used, without touching it. Every command does this first, so it imports little."""

import os
import pkgutil
import sqlite3
from contextlib import closing
from pathlib import Path

from footwork.core.errors import FootworkError
from footwork.store.migrations import versions

DATABASE = "footwork.db"
PAIRING = "postgres.id"
"""Marks a folder whose database is on PostgreSQL."""


class WrongFolderError(FootworkError):
    """The folder does not go with this Footwork, or with its database."""


class NewerFolderError(WrongFolderError):
    def __init__(self, home: Path) -> None:
        super().__init__(
            f"The data in {home} was saved by a newer Footwork, so this one has left it alone; "
            "upgrade Footwork, or set FOOTWORK_HOME to another folder."
        )


def known_schemas() -> list[str]:
    """Oldest first. A migration's file is named after its revision, as in v001_chats_runs_events.py."""
    return sorted(each.name[1:].partition("_")[0] for each in pkgutil.iter_modules(versions.__path__))


def schema_of(home: Path) -> str | None:
    # Even a plain reader makes SQLite's two side files, or writes to one. Where they exist, they hold the latest.
    has_side_files = all((home / f"{DATABASE}-{each}").exists() for each in ("wal", "shm"))
    options = "mode=ro&readonly_shm=1" if has_side_files else "mode=ro&immutable=1"
    with closing(sqlite3.connect(f"{(home / DATABASE).absolute().as_uri()}?{options}", uri=True)) as connection:
        return next((str(row[0]) for row in connection.execute("SELECT version_num FROM alembic_version")), None)


def refuse_paired(home: Path) -> None:
    if any(os.path.lexists(home / name) for name in (PAIRING, f"{PAIRING}.new")):
        raise WrongFolderError(
            f"The chats of {home} are in PostgreSQL; set FOOTWORK_DATABASE_URL to that database's address."
        )


def refuse_newer(home: Path) -> None:
    try:
        schema = schema_of(home)
    except (sqlite3.Error, OSError):
        # A folder that is new or damaged is for whoever opens it to deal with.
        return
    if schema and schema not in known_schemas():
        raise NewerFolderError(home)
