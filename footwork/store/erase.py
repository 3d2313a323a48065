"""Erasing all that one user typed, approved or stored. If it is cut off, it can be repeated."""

import json
import shutil
from contextlib import suppress
from pathlib import Path

from sqlalchemy import Engine, delete, select, update

from footwork.core.errors import FootworkError
from footwork.core.private_files import write_private
from footwork.core.users import FIRST, own_folder
from footwork.store.chat_files import ChatFiles
from footwork.store.database import fetch_values, is_postgres, open_sqlite, rewrite_files
from footwork.store.notification_targets import StoredTargets
from footwork.store.tables import approvals, chats, metadata, spend
from footwork.store.vault import Vault
from footwork.store.version_check import DATABASE


def erase_data(engine: Engine, home: Path, owner: str) -> None:
    # The files first: once the rows are gone, nothing says whose a chat's folder is.
    try:
        for chat_id in fetch_values(engine, select(chats.c.id).where(chats.c.owner == owner)):
            ChatFiles(home, chat_id).delete()
        _erase_own_folder(home, owner)
        _erase_log_lines(home, owner)
    except OSError as error:
        raise FootworkError(
            f"{error.filename} could not be erased ({error.strerror}); mend that and try again."
        ) from None
    _erase_rows(engine, owner)
    if is_postgres(engine) and (home / DATABASE).exists():
        # The move to PostgreSQL has left it.
        earlier = open_sqlite(home)
        try:
            _erase_rows(earlier, owner)
        finally:
            earlier.dispose()


def _erase_rows(engine: Engine, owner: str) -> None:
    """From every table that has an owner; the others' rows go with their chat or schedule.

    The ledger keeps what was spent, and when and how something was approved, but not what or where.
    """
    with engine.begin() as connection:
        for table in reversed(metadata.sorted_tables):
            if "owner" in table.c and table not in (approvals, spend):
                connection.execute(delete(table).where(table.c.owner == owner))
        nothing = {"origin": "", "action": "", "sent": "[]", "headline": "", "details": "[]"}
        connection.execute(update(approvals).where(approvals.c.owner == owner).values(nothing))
    rewrite_files(engine)


def _erase_own_folder(home: Path, owner: str) -> None:
    vault = Vault(folder := own_folder(home, owner))
    vault.erase()
    StoredTargets(folder).erase()
    # The first user's folder is the data folder itself, and the keys of services there are everybody's.
    if owner != FIRST:
        vault.service_keys.put(dict.fromkeys(vault.service_keys.names(), ""))
    for own in [folder / "agents", folder / "routines"] if owner == FIRST else [folder]:
        if own.is_symlink():
            own.unlink()
        elif own.exists():
            shutil.rmtree(own)


def _erase_log_lines(home: Path, owner: str) -> None:
    """An error in one of their runs can quote an address or what was typed."""

    def is_theirs(line: bytes) -> bool:
        with suppress(ValueError, KeyError, TypeError):
            return bool(json.loads(line)["user"] == owner)
        return False

    for path in home.glob("footwork.log*"):
        lines = path.read_bytes().splitlines(keepends=True) if path.suffix != ".lock" else []
        if len(others := [line for line in lines if not is_theirs(line)]) < len(lines):
            write_private(path, b"".join(others))
