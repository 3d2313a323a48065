"""A database and a data folder belong together: each holds the same id, and neither is used with another."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Connection, Engine, func, insert, inspect, select, text
from sqlalchemy.exc import DatabaseError

from footwork.core.errors import FootworkError
from footwork.core.events import new_id
from footwork.core.private_files import make_private_folder, write_private
from footwork.store.migrate import migrate
from footwork.store.postgres.connection import data_folder, lock_key, name_of, own_metadata
from footwork.store.version_check import DATABASE, PAIRING, NewerFolderError, WrongFolderError, known_schemas

# Written before the database commits and renamed after, so that a crash between the two strands neither.
_PENDING = f"{PAIRING}.new"
_SCHEMA = lock_key("schema")


def open_paired(engine: Engine, home: Path) -> None:
    with _alone(engine) as connection:
        is_new = not check(connection, home)
        if is_new:
            _create(connection)
            _pair(connection, home)
        else:
            migrate(connection)
        connection.commit()
        _confirm(home)


@contextmanager
def filling(engine: Engine, home: Path) -> Iterator[Connection]:
    """An empty database, with today's tables. It becomes the folder's if the block ends well, or stays empty."""
    with _alone(engine) as connection:
        if inspect(connection).get_table_names():
            raise FootworkError(
                f"Nothing was changed, since {name_of(engine.url)} is in use already; "
                "set FOOTWORK_DATABASE_URL to a new, empty database."
            )
        _create(connection)
        yield connection
        _pair(connection, home)
        connection.commit()
        _confirm(home)


def check(connection: Connection, home: Path) -> bool:
    """Changes nothing. True if the two are a pair, and False if both are new."""
    connection.execute(select(func.pg_advisory_xact_lock_shared(_SCHEMA)))
    name, tables = name_of(connection.engine.url), inspect(connection).get_table_names()
    if data_folder.name in tables:
        if connection.scalar(text("SELECT version_num FROM alembic_version")) not in known_schemas():
            raise NewerFolderError(home)
        if connection.scalar(select(data_folder.c.id)) not in (_read(home / _PENDING), _read(home / PAIRING)):
            raise WrongFolderError(
                f"{home} is not the data folder of {name}; "
                "set FOOTWORK_HOME to the folder that the other Footworks share, or name another database."
            )
        return True
    if tables:
        raise WrongFolderError(
            f"Another program has tables in {name}; set FOOTWORK_DATABASE_URL to a database of Footwork's own."
        )
    if (home / PAIRING).exists():
        raise WrongFolderError(
            f"{home} belongs to another database than {name}, which is empty; correct FOOTWORK_DATABASE_URL."
        )
    if (home / DATABASE).exists():
        raise WrongFolderError(
            f"The chats of {home} are still in SQLite; run `footwork move-to-postgres`, or unset FOOTWORK_DATABASE_URL."
        )
    return False


@contextmanager
def _alone(engine: Engine) -> Iterator[Connection]:
    """Several processes may start at once. The lock lasts past the commit, until the folder is marked too."""
    try:
        with engine.connect() as connection:
            try:
                connection.execute(select(func.pg_advisory_lock(_SCHEMA)))
                yield connection
            finally:
                connection.invalidate()
    except DatabaseError as error:
        cause = str(error.orig).partition("\n")[0]
        raise FootworkError(
            f"Footwork could not set up {name_of(engine.url)} ({cause}), and left it as it was; "
            "check that the user in FOOTWORK_DATABASE_URL owns it."
        ) from None


def _create(connection: Connection) -> None:
    if connection.scalar(text("SHOW server_encoding")) != "UTF8":
        raise FootworkError(
            f"Not every language can be stored in {name_of(connection.engine.url)}; create it with ENCODING 'UTF8'."
        )
    migrate(connection)
    own_metadata.create_all(connection)


def _pair(connection: Connection, home: Path) -> None:
    connection.execute(insert(data_folder).values(id=(pair := new_id())))
    try:
        write_private(make_private_folder(home) / _PENDING, pair)
    except OSError as error:
        raise FootworkError(
            f"Footwork cannot write to {home} ({error.strerror}); set FOOTWORK_HOME to a folder you can write to."
        ) from error


def _confirm(home: Path) -> None:
    if (home / _PENDING).exists():
        (home / _PENDING).replace(home / PAIRING)


def _read(path: Path) -> str | None:
    try:
        return path.read_text("utf-8").strip()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise FootworkError(f"Footwork cannot read {path} ({error.strerror}); run it as that file's owner.") from error
