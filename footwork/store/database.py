"""Opening the database and bringing its schema up to date."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

# DBOS would load this in a thread, and a query in another fails while it is half loaded.
import sqlalchemy.orm  # noqa: F401
from filelock import FileLock
from sqlalchemy import URL, Connection, Engine, Executable, Text, create_engine, event, exists, func, select
from sqlalchemy.exc import DatabaseError

from footwork.core.errors import FootworkError
from footwork.core.private_files import make_private_folder
from footwork.core.settings import database_url
from footwork.store.migrate import UnknownSchemaError, migrate
from footwork.store.tables import metadata
from footwork.store.version_check import DATABASE, NewerFolderError, refuse_newer, refuse_paired

LOCK = "migrate.lock"


def open_database(home: Path) -> Engine:
    """The setting is read here and not passed in, so that no caller can forget it."""
    if not (address := database_url()):
        refuse_paired(home)
        return open_sqlite(home)
    from footwork.store.postgres.connection import connect
    from footwork.store.postgres.folder_pairing import open_paired

    open_paired(engine := connect(address), home)
    return engine


def refuse_unfit(home: Path) -> None:
    if not (address := database_url()):
        refuse_paired(home)
        refuse_newer(home)
        return
    from footwork.store.postgres.connection import connect
    from footwork.store.postgres.folder_pairing import check

    engine = connect(address)
    try:
        with engine.connect() as connection:
            check(connection, home)
    finally:
        engine.dispose()


def describe_database(home: Path) -> str:
    """Checks it too, and changes nothing."""
    refuse_unfit(home)
    if not (address := database_url()):
        return f"SQLite, in {home / DATABASE}"
    from footwork.store.postgres.connection import name_of, parse

    return name_of(parse(address))


def postgres_address() -> str | None:
    """It holds the password."""
    if not (address := database_url()):
        return None
    from footwork.store.postgres.connection import parse

    return parse(address).render_as_string(hide_password=False)


def is_postgres(database: Engine | Connection) -> bool:
    return database.dialect.name == "postgresql"


def lock_until_commit(connection: Connection, name: str) -> None:
    """Waits for other transactions that lock this name. Call it first; SQLite has one writer at a time anyway."""
    if is_postgres(connection):
        from footwork.store.postgres.connection import lock_key

        connection.execute(select(func.pg_advisory_xact_lock(lock_key(f"turn {name}"))))


def open_sqlite(home: Path) -> Engine:
    refuse_newer(home)
    path = make_private_folder(home) / DATABASE
    engine = create_engine(URL.create("sqlite", database=str(path)), hide_parameters=True)
    event.listen(engine, "connect", _prepare)
    event.listen(engine, "begin", _begin)
    try:
        # The folder may be one that others can enter. SQLite gives its side files the same mode.
        path.touch(mode=0o600)
        with FileLock(home / LOCK), engine.begin() as connection:
            migrate(connection)
    except UnknownSchemaError as error:
        raise NewerFolderError(home) from error
    except (DatabaseError, OSError) as error:
        cause = error.orig if isinstance(error, DatabaseError) else error.strerror
        raise FootworkError(
            f"Footwork cannot open {path} ({cause}); restore it from a backup, or set FOOTWORK_HOME to another folder."
        ) from error
    return engine


@contextmanager
def surviving_power_cuts(engine: Engine) -> Iterator[Connection]:
    """A transaction that is on the disk when it ends. Others outlive only a crash of Footwork, which is quicker."""
    if is_postgres(engine):
        with engine.begin() as connection:
            connection.exec_driver_sql("SET LOCAL synchronous_commit = on")
            yield connection
        return
    with engine.connect() as connection:
        driver = connection.connection.cursor()
        driver.execute("PRAGMA synchronous=FULL")
        try:
            with connection.begin():
                yield connection
        finally:
            driver.execute("PRAGMA synchronous=NORMAL")


def wipe_deleted(engine: Engine) -> None:
    """SQLite's log keeps deleted text until it is emptied. If a reader is in the way, closing Footwork does that."""
    if is_postgres(engine):
        return
    with engine.connect() as connection:
        driver = connection.connection.cursor()
        driver.execute("PRAGMA busy_timeout")
        (patience,) = driver.fetchall()[0]
        driver.execute("PRAGMA busy_timeout=0")
        try:
            driver.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        finally:
            driver.execute(f"PRAGMA busy_timeout={patience}")
            driver.close()


def rewrite_files(engine: Engine) -> None:
    """Both databases leave deleted text in their files until these are written anew. Others wait meanwhile."""
    with engine.connect() as connection:
        if is_postgres(engine):
            _rewrite_on_postgres(connection.execution_options(isolation_level="AUTOCOMMIT"))
            return
        driver = connection.connection.cursor()
        try:
            driver.execute("VACUUM")
            driver.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            problem = "it is in use" if driver.fetchall()[0][0] else ""
        except sqlite3.OperationalError as error:
            problem = str(error)
        finally:
            driver.close()
    if problem:
        raise FootworkError(f"The database's file may still hold deleted text ({problem}); try again in a moment.")


def _rewrite_on_postgres(connection: Connection) -> None:
    """With the planner's statistics, which hold sample values."""
    for table in metadata.sorted_tables:
        if not connection.scalar(select(exists().select_from(table))):
            # ANALYZE leaves those of an empty table, and setting a column's type drops them.
            for column in (each for each in table.c if isinstance(each.type, Text) and not each.foreign_keys):
                connection.exec_driver_sql(f'ALTER TABLE {table.name} ALTER COLUMN "{column.name}" TYPE text')
    connection.exec_driver_sql(f"VACUUM (FULL, ANALYZE) {', '.join(metadata.tables)}")
    # Skipped, with a warning, for a role that does not own the database.
    connection.exec_driver_sql("VACUUM FULL pg_catalog.pg_statistic")


def _prepare(connection: sqlite3.Connection, _: object) -> None:
    # The driver's own transactions leave out schema changes, so a crash could leave half a migration.
    connection.isolation_level = None
    for pragma in ("journal_mode=WAL", "synchronous=NORMAL", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")


def _begin(connection: Connection) -> None:
    connection.exec_driver_sql("BEGIN")


def fetch(engine: Engine, query: Executable) -> Sequence[Any]:
    with engine.connect() as connection:
        return connection.execute(query).all()


def fetch_values(engine: Engine, query: Executable) -> list[Any]:
    """The first column of each row."""
    return [row[0] for row in fetch(engine, query)]


def commit(engine: Engine, statement: Executable) -> bool:
    """Runs one statement as its own transaction. Returns whether it changed a row."""
    with engine.begin() as connection:
        return bool(connection.execute(statement).rowcount)
