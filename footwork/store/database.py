"""Opening the database and bringing its schema up to date."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from filelock import FileLock
from sqlalchemy import URL, Connection, Engine, create_engine, event
from sqlalchemy.exc import DatabaseError

from footwork.core.errors import FootworkError
from footwork.core.private_files import make_private_folder


def open_database(home: Path) -> Engine:
    path = make_private_folder(home) / "footwork.db"
    engine = create_engine(URL.create("sqlite", database=str(path)), hide_parameters=True)
    event.listen(engine, "connect", _prepare)
    event.listen(engine, "begin", _begin)
    config = Config()
    config.set_main_option("script_location", "footwork.store:migrations")
    try:
        # The folder may be one that others can enter. SQLite gives its side files the same mode.
        path.touch(mode=0o600)
        with FileLock(home / "migrate.lock"), engine.begin() as connection:
            config.attributes["connection"] = connection
            command.upgrade(config, "head")
    except CommandError as error:
        raise FootworkError(f"The chats in {home} were saved by a newer Footwork; upgrade to open them.") from error
    except (DatabaseError, OSError) as error:
        cause = error.orig if isinstance(error, DatabaseError) else error.strerror
        raise FootworkError(
            f"Footwork cannot open {path} ({cause}); restore it from a backup, or set FOOTWORK_HOME to another folder."
        ) from error
    return engine


@contextmanager
def surviving_power_cuts(engine: Engine) -> Iterator[Connection]:
    """A transaction that is on the disk when it ends. Others outlive only a crash of Footwork, which is quicker."""
    with engine.connect() as connection:
        driver = connection.connection.cursor()
        driver.execute("PRAGMA synchronous=FULL")
        try:
            with connection.begin():
                yield connection
        finally:
            driver.execute("PRAGMA synchronous=NORMAL")


def _prepare(connection: sqlite3.Connection, _: object) -> None:
    # The driver's own transactions leave out schema changes, so a crash could leave half a migration.
    connection.isolation_level = None
    for pragma in ("journal_mode=WAL", "synchronous=NORMAL", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")


def _begin(connection: Connection) -> None:
    connection.exec_driver_sql("BEGIN")
