"""A data folder as one zip file, and copying a database's tables. Both may be done while Footwork runs."""

import hashlib
import os
import shutil
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from fnmatch import fnmatch
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from pydantic import AwareDatetime, BaseModel
from sqlalchemy import Connection, Row, Table, delete, func, insert, select, text
from sqlalchemy.exc import DatabaseError

from footwork.core.errors import FootworkError
from footwork.core.password_hashes import SHORTEST
from footwork.core.users import own_folders
from footwork.core.wording import count
from footwork.store.backup_secrets import (
    SEALED,
    BackupSecrets,
    in_own_folder,
    is_browser_state,
    is_of_a_vault,
    without_secrets,
)
from footwork.store.database import is_postgres, open_database, open_sqlite
from footwork.store.saved_model import MODEL_FILE, move_key_to_vault
from footwork.store.tables import metadata
from footwork.store.version_check import DATABASE, PAIRING, known_schemas

MANIFEST = "footwork-backup.json"
FORMAT = 1
# Footwork makes these again. The queue is left from older versions, and nothing reads it.
_MADE_AGAIN = ("chainlit", "processes", "sandbox", "queue.db*", "launch-token", "footwork.log*", "*.lock")
_NOT_AS_THEY_ARE = (f"{DATABASE}*", f"{PAIRING}*", ".footwork-*", MANIFEST, SEALED)
_ROWS_AT_ONCE = 200


class Manifest(BaseModel):
    format: int
    database_schema: str
    made_at: AwareDatetime
    holds: list[str]
    files: int
    """A zip file has no checksum of its own list, so damage there could lose files unnoticed."""
    secrets: Literal["plain", "sealed", "left out"] = "plain"
    same_files: dict[str, str] = {}
    """Each further name of a file that is stored once, with the name that it is stored under."""


@dataclass
class Backup:
    holds: list[str] = field(default_factory=list)
    is_sealed: bool = False
    vault_problem: str = ""
    """Why a vault could be copied only as it is, without its key."""
    secret_files: list[str] = field(default_factory=list)
    """Those of the person's own that hold a secret."""
    left_out: list[str] = field(default_factory=list)
    """Links, and whatever else is no plain file."""
    linked: dict[tuple[int, ...], list[str]] = field(default_factory=dict)
    """The names of each file that has several."""


def back_up(home: Path, target: Path, ask_passphrase: Callable[[], str] = str) -> Backup:
    """With an empty passphrase, the secrets are left out."""
    if not any((home / name).exists() for name in (DATABASE, PAIRING)):
        raise FootworkError(f"There is nothing to back up in {home}; check FOOTWORK_HOME.")
    if os.path.lexists(target):
        raise FootworkError(f"{target} exists already; give the backup a new file name.")
    if target.resolve().is_relative_to(home):
        raise FootworkError(f"A backup cannot go inside the folder that it copies; choose a place outside {home}.")
    passphrase = ask_passphrase()
    if 0 < len(passphrase) < SHORTEST:
        raise FootworkError(
            f"A passphrase needs {SHORTEST} characters or more, so no backup was made; use a few words."
        )
    try:
        with TemporaryDirectory(prefix=".footwork-", dir=target.parent) as scratch:
            draft = Path(scratch) / "backup.zip"
            draft.touch(mode=0o600)
            with draft.open("wb") as file:
                with ZipFile(file, "w") as archive:
                    backup = _fill(archive, home, Path(scratch), passphrase)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
    except (OSError, sqlite3.Error, DatabaseError, UnicodeError) as error:
        cause = error.strerror if isinstance(error, OSError) else getattr(error, "orig", error)
        of_ours = isinstance(error, OSError) and Path(error.filename or "").is_relative_to(home)
        way_on = f"check {getattr(error, 'filename', '')}" if of_ours else f"check that {target.parent} can take it"
        raise FootworkError(f"No backup was made ({cause}); {way_on}.") from error
    return backup


def _fill(archive: ZipFile, home: Path, scratch: Path, passphrase: str) -> Backup:
    backup, secrets, made_at = Backup(is_sealed=bool(passphrase)), BackupSecrets(), datetime.now(UTC)
    # The database first: a file is written before the event that names it, so none that it names can be missed.
    _copy_database(home, scratch)
    with closing(sqlite3.connect(scratch / DATABASE, isolation_level=None)) as copy:
        # Someone who has signed out since must not be signed in again by a restore.
        copy.execute("DELETE FROM sign_ins")
        # Nor may a revoked token or a withdrawn link come back.
        copy.execute("DELETE FROM api_tokens")
        copy.execute("DELETE FROM invitations")
        chats = {row[0] for row in copy.execute("SELECT id FROM chats")}
        accounts, memories, schedules = (
            copy.execute(f"SELECT count(*) FROM {rows}").fetchone()[0]
            for rows in ("users WHERE state = 'active'", "memories", "schedules")
        )
    _add(archive, scratch / DATABASE, DATABASE)
    move_key_to_vault(home)
    for top in sorted(home.iterdir()):
        if not any(fnmatch(top.name, pattern) for pattern in (*_MADE_AGAIN, *_NOT_AS_THEY_ARE)):
            for path in _walk(top, home, chats, backup.left_out):
                # A running Footwork may have just removed it.
                with suppress(FileNotFoundError):
                    _add_or_hold_back(archive, home, path, backup, secrets)
    if passphrase:
        for folder in own_folders(home):
            backup.vault_problem = secrets.add_vault(home, folder) or backup.vault_problem
        archive.writestr(SEALED, secrets.seal(passphrase))

    names, vaults = archive.namelist(), secrets.vaults.values()
    same_files = {name: first for first, *others in backup.linked.values() for name in others}
    own_names = list(map(in_own_folder, names))
    kinds = [
        (accounts, "account"),
        (len(chats), "chat"),
        (sum(fnmatch(name, "chats/*/screenshots/*") for name in names), "screenshot"),
        (sum(fnmatch(name, "chats/*/workspace/*") for name in (*names, *same_files)), "file"),
        (sum(fnmatch(name, "agents/[!.]*/team.yaml") for name in own_names), "team"),
        (sum(fnmatch(name, "routines/[!.]*.yaml") for name in own_names), "routine"),
        (schedules, "schedule"),
        (memories, "remembered fact"),
        (sum(len(each.logins) for each in vaults), "saved login"),
        (sum(len(each.sites) for each in vaults), "signed-in site"),
        (sum(len(each.service_keys) for each in vaults), "saved key"),
    ]
    backup.holds = [count(number, noun) for number, noun in kinds if number or noun == "chat"]
    backup.holds += ["the choice of model"] * (MODEL_FILE in names)
    manifest = Manifest(
        format=FORMAT,
        database_schema=known_schemas()[-1],
        made_at=made_at,
        holds=backup.holds,
        files=len(names),
        same_files=same_files,
        secrets="sealed" if passphrase else "left out",
    )
    archive.writestr(MANIFEST, manifest.model_dump_json(indent=2))
    return backup


def _copy_database(home: Path, scratch: Path) -> None:
    """As it is at one moment, and as SQLite wherever it lives, so that a backup restores to either."""
    engine = open_database(home)
    try:
        if not is_postgres(engine):
            with closing(sqlite3.connect(home / DATABASE)) as live, closing(sqlite3.connect(scratch / DATABASE)) as to:
                live.backup(to)
            return
        copy = open_sqlite(scratch)
        try:
            with engine.connect() as source, copy.begin() as target:
                copy_tables(source.execution_options(isolation_level="REPEATABLE READ"), target)
        finally:
            copy.dispose()
    finally:
        engine.dispose()


def _add_or_hold_back(archive: ZipFile, home: Path, path: Path, backup: Backup, secrets: BackupSecrets) -> None:
    name = path.relative_to(home).as_posix()
    if is_of_a_vault(name) or (is_browser_state(name) and not backup.is_sealed):
        return
    if (shown := without_secrets(home, name)) is None:
        stat = path.stat()
        identity = stat.st_dev, stat.st_ino, stat.st_size, stat.st_mtime_ns
        if identity not in backup.linked:
            _add(archive, path, name)
        if stat.st_nlink > 1:
            backup.linked.setdefault(identity, []).append(name)
        return
    secrets.files[name] = path.read_bytes()
    backup.secret_files.append(name)
    if shown:
        archive.writestr(name, shown)


def _walk(path: Path, home: Path, chats: set[str], left_out: list[str]) -> Iterator[Path]:
    """A link is followed only at the top, where someone may have moved a whole folder to another disk."""
    if path.name == "__pycache__" or (path.parent == home / "chats" and path.name not in chats):
        return
    is_followed = path.parent == home or not path.is_symlink()
    if is_followed and path.is_dir():
        try:
            inside = sorted(path.iterdir())
        except FileNotFoundError:
            return
        for each in inside:
            yield from _walk(each, home, chats, left_out)
    elif is_followed and path.is_file() and is_plain_name(path.relative_to(home).as_posix()):
        yield path
    elif os.path.lexists(path):
        left_out.append(path.relative_to(home).as_posix())


def is_plain_name(name: str) -> bool:
    """Whether it stays inside the folder that it is unpacked into."""
    odd = "\\:" if os.name == "nt" else "\\"
    return not any(each in name for each in odd) and all(part.strip(". ") for part in name.split("/"))


def _add(archive: ZipFile, path: Path, name: str) -> None:
    entry = ZipInfo.from_file(path, name, strict_timestamps=False)
    entry.compress_type = ZIP_DEFLATED
    with path.open("rb") as source, archive.open(entry, "w", force_zip64=True) as packed:
        shutil.copyfileobj(source, packed)


def copy_tables(source: Connection, target: Connection) -> dict[str, int]:
    """In the caller's transactions. Returns how many rows each table has."""
    for table in reversed(metadata.sorted_tables):
        target.execute(delete(table))
    counts = {}
    for table in metadata.sorted_tables:
        counts[table.name] = written = 0
        for rows in _read(source, table):
            target.execute(insert(table), [row._asdict() for row in rows])
            counts[table.name] += len(rows)
            written += _checksum(rows)
        if written != sum(map(_checksum, _read(target, table))):
            raise FootworkError(f"The copy of the table {table.name} differs, so it was thrown away; report this.")
        _continue_numbers(source, target, table)
    return counts


def _read(connection: Connection, table: Table) -> Iterator[Sequence[Row[Any]]]:
    with connection.execute(select(table).execution_options(yield_per=_ROWS_AT_ONCE)) as result:
        yield from result.partitions()


def _checksum(rows: Sequence[Row[Any]]) -> int:
    """A sum, since the two databases need not give their rows in the same order."""
    return sum(int.from_bytes(hashlib.sha256(repr([*map(_comparable, row)]).encode()).digest()) for row in rows)


def _comparable(value: object) -> object:
    if isinstance(value, datetime):
        return value.replace(tzinfo=None)
    return value.replace("\0", "\ufffd") if isinstance(value, str) else value


def _continue_numbers(source: Connection, target: Connection, table: Table) -> None:
    """Where the source would go on, which is past the highest number if that row was deleted."""
    if (column := table.autoincrement_column) is None:
        return
    sequence = func.pg_get_serial_sequence(table.name, column.name)
    in_sqlite = {"name": table.name}
    if is_postgres(source):
        used = source.scalar(text(f"SELECT last_value FROM {source.scalar(select(sequence))} WHERE is_called"))
    else:
        used = source.scalar(text("SELECT seq FROM sqlite_sequence WHERE name = :name"), in_sqlite)
    if not (last := max(used or 0, target.scalar(select(func.max(column))) or 0)):
        return
    if is_postgres(target):
        target.execute(select(func.setval(sequence, last)))
    elif table.dialect_options["sqlite"]["autoincrement"]:
        target.execute(text("DELETE FROM sqlite_sequence WHERE name = :name"), in_sqlite)
        target.execute(text("INSERT INTO sqlite_sequence VALUES (:name, :last)"), in_sqlite | {"last": last})
