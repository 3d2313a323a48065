"""From SQLite to PostgreSQL: all of it, or nothing."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock

from footwork.core.errors import FootworkError
from footwork.core.settings import database_url
from footwork.core.users import own_folders
from footwork.store.backup import copy_tables
from footwork.store.database import LOCK, open_sqlite
from footwork.store.postgres.connection import connect
from footwork.store.postgres.folder_pairing import filling
from footwork.store.processes_and_locks import is_used_here
from footwork.store.service_keys import ServiceKeys
from footwork.store.version_check import DATABASE, PAIRING, refuse_newer


def move_to_postgres(home: Path) -> dict[str, int]:
    """Returns how many rows each table has."""
    if not (address := database_url()):
        raise FootworkError("Set FOOTWORK_DATABASE_URL to a new, empty PostgreSQL database first.")
    if not (home / DATABASE).exists() and not (home / PAIRING).exists():
        raise FootworkError(f"There is nothing to move in {home}; check FOOTWORK_HOME.")
    refuse_newer(home)
    try:
        # No Footwork starts on the folder while this is held.
        with FileLock(home / LOCK), TemporaryDirectory(prefix=".footwork-", dir=home) as scratch:
            if (home / PAIRING).exists():
                raise FootworkError(f"The chats of {home} are in PostgreSQL already.")
            if is_used_here(home):
                raise FootworkError(f"Footwork is running on {home}, so nothing was moved; stop it first.")
            # An older schema is brought up to date in a copy, so the file itself stays as it is.
            for name in (DATABASE, f"{DATABASE}-wal"):
                if (home / name).exists():
                    shutil.copyfile(home / name, Path(scratch) / name)
            counts = fill_from_sqlite(Path(scratch), address, home)
        # Sealed again, so that workers on other computers can open them.
        for keys in map(ServiceKeys, own_folders(home)):
            keys.put(keys.readable())
        return counts
    except OSError as error:
        raise FootworkError(f"The move failed ({error.strerror}); check that {home} can be written.") from error


def fill_from_sqlite(folder: Path, address: str, home: Path) -> dict[str, int]:
    postgres, sqlite = connect(address), open_sqlite(folder)
    try:
        with sqlite.connect() as source, filling(postgres, home) as target:
            counts = copy_tables(source, target)
            # Or the first queries would be planned as if the tables were empty.
            target.exec_driver_sql(f"ANALYZE {', '.join(counts)}")
        return counts
    finally:
        sqlite.dispose()
        postgres.dispose()
