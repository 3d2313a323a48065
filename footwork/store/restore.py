"""From a backup to a data folder. It is unpacked and checked aside, and moved into place only when it is whole."""

import json
import os
import shutil
import sqlite3
import stat
import time
import zlib
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import BadZipFile, ZipFile, ZipInfo

from sqlalchemy import delete, update
from sqlalchemy.exc import DatabaseError

from footwork.core.errors import FootworkError
from footwork.core.events import new_id
from footwork.core.private_files import make_private_folder, write_private
from footwork.core.settings import database_url
from footwork.core.users import own_folders
from footwork.store.backup import FORMAT, MANIFEST, Manifest, is_plain_name
from footwork.store.backup_secrets import SEALED, BackupSecrets, is_browser_state
from footwork.store.batches import doubt_unsent_rows
from footwork.store.database import open_sqlite
from footwork.store.kept_files import link_or_copy
from footwork.store.saved_model import move_key_to_vault
from footwork.store.tables import api_starts, chats, listeners, runs, schedules, workers
from footwork.store.vault import Vault
from footwork.store.version_check import DATABASE, PAIRING, known_schemas, schema_of

# What zipfile raises for bytes that it cannot make sense of, and what the manifest and the database do.
_DAMAGE = (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, KeyError, TypeError, sqlite3.Error)


@dataclass(frozen=True)
class Restored:
    manifest: Manifest
    has_secrets: bool
    doubted_rows: int
    paused_schedules: int


def restore(source: Path, home: Path, ask_passphrase: Callable[[], str] = str) -> Restored:
    """Only a backup with sealed secrets asks. With an empty passphrase, it is restored without them."""
    try:
        if home.exists() and any(home.iterdir()):
            raise FootworkError(
                f"{home} is not empty, so nothing was restored; move it aside, or set FOOTWORK_HOME to a new folder."
            )
        # On the home's own disk, so that moving in is only renaming.
        nearest = next(each for each in (home, *home.parents) if each.exists())
        with ZipFile(source) as archive:
            manifest = _check(archive, source, nearest)
            passphrase = ask_passphrase() if manifest.secrets == "sealed" else ""
            secrets = _unseal(archive, passphrase) if passphrase else BackupSecrets()
            has_secrets = bool(passphrase) or manifest.secrets == "plain"
            with TemporaryDirectory(prefix=".footwork-", dir=nearest) as scratch:
                for entry in archive.infolist():
                    is_useless = is_browser_state(entry.filename) and not has_secrets
                    if not entry.is_dir() and entry.filename not in (MANIFEST, SEALED) and not is_useless:
                        _unpack(archive, entry, Path(scratch))
                _link_same_files(manifest, Path(scratch))
                _check_database(Path(scratch), source)
                restored = Restored(manifest, has_secrets, *_make_safe(Path(scratch)))
                if address := database_url():
                    _hand_to_postgres(Path(scratch), address)
                _put_in_place(secrets, Path(scratch))
                make_private_folder(home)
                for path in sorted(Path(scratch).iterdir(), key=lambda each: each.name in (DATABASE, PAIRING)):
                    path.rename(home / path.name)
    except (*_DAMAGE, DatabaseError) as error:
        raise FootworkError(
            f"{source} is damaged or is no Footwork backup, so nothing was restored; try another copy."
        ) from error
    except OSError as error:
        raise FootworkError(
            f"Nothing was restored ({error.strerror or error}); check that {source} is whole and can be read, "
            f"and that {home} can be written."
        ) from error
    return restored


def _check(archive: ZipFile, source: Path, disk: Path) -> Manifest:
    written = json.loads(archive.read(MANIFEST))
    if written["format"] > FORMAT or written["database_schema"] not in known_schemas():
        raise _newer(source)
    for entry in archive.infolist():
        is_plain = stat.S_IFMT(entry.external_attr >> 16) in (0, stat.S_IFREG, stat.S_IFDIR)
        if not is_plain or not is_plain_name(entry.filename.removesuffix("/")):
            raise FootworkError(
                f"{source} holds a link or a path that leads outside the data folder ({entry.filename[:80]!r}), "
                "so nothing was restored; use a file that `footwork backup` made."
            )
    if (size := sum(entry.file_size for entry in archive.infolist())) > shutil.disk_usage(disk).free:
        raise FootworkError(f"The backup needs {size / 1e6:,.0f} MB, which {disk} does not have free; make room first.")
    manifest = Manifest.model_validate(written)
    if sum(not entry.is_dir() and entry.filename != MANIFEST for entry in archive.infolist()) < manifest.files:
        raise BadZipFile("Files are missing.")
    return manifest


def _unseal(archive: ZipFile, passphrase: str) -> BackupSecrets:
    secrets = BackupSecrets.unseal(archive.read(SEALED), passphrase)
    if not all(map(is_plain_name, [*secrets.files, *secrets.vaults.keys() - {"."}])):
        raise BadZipFile("A path leads outside the data folder.")
    return secrets


def _put_in_place(secrets: BackupSecrets, home: Path) -> None:
    """Under new keys of this computer's. A backup with plain secrets has brought them as files."""
    for folder in own_folders(home):
        Vault(folder).renew_key()
    for name, content in secrets.files.items():
        write_private(home / name, content)
    for name, contents in secrets.vaults.items():
        Vault(home / name).fill(contents)
    move_key_to_vault(home)


def _newer(source: Path) -> FootworkError:
    return FootworkError(f"{source} was made by a newer Footwork, so nothing was restored; upgrade Footwork first.")


def _unpack(archive: ZipFile, entry: ZipInfo, folder: Path) -> None:
    *parents, name = entry.filename.split("/")
    for parent in parents:
        (folder := folder / parent).mkdir(mode=0o700, exist_ok=True)
    path = folder / name
    # A team's own tool may be a program.
    path.touch(mode=0o600 | (entry.external_attr >> 16 & stat.S_IXUSR), exist_ok=False)
    with archive.open(entry) as packed, path.open("wb") as file:
        shutil.copyfileobj(packed, file)
    # Screenshots expire by this.
    written_at = time.mktime((*entry.date_time, 0, 0, -1))
    os.utime(path, (written_at, written_at))


def _link_same_files(manifest: Manifest, folder: Path) -> None:
    for name, stored in manifest.same_files.items():
        if not (is_plain_name(name) and is_plain_name(stored)) or (folder / name).exists():
            raise BadZipFile("A path leads outside the data folder, or is there twice.")
        for parent in reversed(Path(name).parents):
            (folder / parent).mkdir(mode=0o700, exist_ok=True)
        link_or_copy(folder / stored, folder / name)


def _check_database(folder: Path, source: Path) -> None:
    if schema_of(folder) not in known_schemas():
        raise _newer(source)
    with closing(sqlite3.connect(folder / DATABASE)) as connection:
        if (verdict := connection.execute("PRAGMA quick_check").fetchone()[0]) != "ok":
            raise sqlite3.DatabaseError(verdict)


def _hand_to_postgres(folder: Path, address: str) -> None:
    from footwork.store.postgres.from_sqlite import fill_from_sqlite

    fill_from_sqlite(folder, address, folder)
    (folder / DATABASE).unlink()


def _make_safe(folder: Path) -> tuple[int, int]:
    """The Footwork that was backed up has gone on working since, and may still be running somewhere."""
    engine = open_sqlite(folder)
    try:
        with engine.begin() as connection:
            # No process here has this work. A process's id also names a file, so none is taken from an archive.
            connection.execute(update(runs).values(process=new_id()))
            connection.execute(update(api_starts).values(process=new_id()))
            connection.execute(update(chats).values(held_by=None))
            connection.execute(delete(workers))
            connection.execute(delete(listeners))
            pausing = update(schedules).where(~schedules.c.paused).values(paused=True, news="came from a backup")
            return doubt_unsent_rows(connection), connection.execute(pausing).rowcount
    finally:
        engine.dispose()
