"""A data folder as one zip file. It may be made while Footwork runs."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from datetime import UTC, datetime
from fnmatch import fnmatch
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from pydantic import AwareDatetime, BaseModel

from footwork.core.errors import FootworkError
from footwork.core.wording import count
from footwork.store.database import open_database
from footwork.store.vault import Vault
from footwork.store.vault_key import VaultError
from footwork.store.versions import DATABASE, known_schemas

MANIFEST = "footwork-backup.json"
FORMAT = 1
# Footwork makes these again. The queue is only a copy of what the database knows.
_MADE_AGAIN = ("chainlit", "processes", "sandbox", "queue.db*", "launch-token", "footwork.log*", "*.lock")
_COPIED_APART = (f"{DATABASE}*", "logins.*", MANIFEST)


class Manifest(BaseModel):
    format: int
    database_schema: str
    made_at: AwareDatetime
    holds: list[str]
    files: int
    """A zip file has no checksum of its own list, so damage there could lose files unnoticed."""


@dataclass
class Backup:
    holds: list[str] = field(default_factory=list)
    logins_problem: str = ""
    """Why the logins could be copied only as they are, without their key."""
    left_out: list[str] = field(default_factory=list)
    """Links, and whatever else is no plain file."""


def back_up(home: Path, target: Path) -> Backup:
    if not (home / DATABASE).exists():
        raise FootworkError(f"There is nothing to back up in {home}; check FOOTWORK_HOME.")
    if os.path.lexists(target):
        raise FootworkError(f"{target} exists already; give the backup a new file name.")
    if target.resolve().is_relative_to(home):
        raise FootworkError(f"A backup cannot go inside the folder that it copies; choose a place outside {home}.")
    open_database(home).dispose()
    try:
        with TemporaryDirectory(prefix=".footwork-", dir=target.parent) as scratch:
            draft = Path(scratch) / "backup.zip"
            draft.touch(mode=0o600)
            with draft.open("wb") as file:
                with ZipFile(file, "w") as archive:
                    backup = _fill(archive, home, Path(scratch))
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
    except (OSError, sqlite3.Error, UnicodeError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        of_ours = isinstance(error, OSError) and Path(error.filename or "").is_relative_to(home)
        way_on = f"check {getattr(error, 'filename', '')}" if of_ours else f"check that {target.parent} can take it"
        raise FootworkError(f"No backup was made ({cause}); {way_on}.") from error
    return backup


def _fill(archive: ZipFile, home: Path, scratch: Path) -> Backup:
    backup, made_at = Backup(), datetime.now(UTC)
    # The database first: a file is written before the event that names it, so none that it names can be missed.
    with closing(sqlite3.connect(home / DATABASE)) as live, closing(sqlite3.connect(scratch / DATABASE)) as copy:
        live.backup(copy)
        chats = {row[0] for row in copy.execute("SELECT id FROM chats")}
        memories, schedules = (
            copy.execute(f"SELECT count(*) FROM {table}").fetchone()[0] for table in ("memories", "schedules")
        )
    logins = []
    try:
        contents = Vault(home).copy_to(scratch)
        logins = [(len(contents.logins), "saved login"), (len(contents.sites), "signed-in site")]
    except VaultError as error:
        backup.logins_problem = str(error)
        shutil.copyfile(Vault(home).path, Vault(scratch).path)
    for path in (scratch / DATABASE, *scratch.glob("logins.*")):
        _add(archive, path, path.name)
    for top in sorted(home.iterdir()):
        if not any(fnmatch(top.name, pattern) for pattern in (*_MADE_AGAIN, *_COPIED_APART)):
            for path in _walk(top, home, chats, backup.left_out):
                _add(archive, path, path.relative_to(home).as_posix())

    names = archive.namelist()
    kinds = [
        (len(chats), "chat"),
        (sum(fnmatch(name, "chats/*/screenshots/*") for name in names), "screenshot"),
        (sum(fnmatch(name, "chats/*/workspace/*") for name in names), "file"),
        (sum(fnmatch(name, "agents/[!.]*/team.yaml") for name in names), "team"),
        (sum(fnmatch(name, "routines/[!.]*.yaml") for name in names), "routine"),
        (schedules, "schedule"),
        (memories, "remembered fact"),
        *logins,
    ]
    backup.holds = [count(number, noun) for number, noun in kinds if number or noun == "chat"]
    backup.holds += ["the choice of model"] * ("model.json" in names)
    manifest = Manifest(
        format=FORMAT, database_schema=known_schemas()[-1], made_at=made_at, holds=backup.holds, files=len(names)
    )
    archive.writestr(MANIFEST, manifest.model_dump_json(indent=2))
    return backup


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
    try:
        entry = ZipInfo.from_file(path, name, strict_timestamps=False)
        source = path.open("rb")
    except FileNotFoundError:
        # A running Footwork has just removed it.
        return
    entry.compress_type = ZIP_DEFLATED
    with source, archive.open(entry, "w", force_zip64=True) as packed:
        shutil.copyfileobj(source, packed)
