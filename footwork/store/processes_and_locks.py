"""Which Footwork processes are alive, by a file lock that is freed however one ends, and which may run in a chat."""

from collections.abc import Callable, Collection
from contextlib import closing
from pathlib import Path
from typing import NamedTuple, Protocol

from filelock import FileLock, Timeout
from sqlalchemy import ColumnElement, Engine, func, select, update

from footwork.core.events import new_id
from footwork.core.private_files import make_private_folder
from footwork.store.database import LOCK, commit, fetch, fetch_values, is_postgres
from footwork.store.tables import chats, events
from footwork.store.version_check import refuse_paired


class LiveProcesses(Protocol):
    id: str

    def is_alive(self, process: str) -> bool: ...

    def when_lost(self, callback: Callable[[], object]) -> None:
        """Called in another thread, once the others have taken this process for dead. It can store nothing more."""

    def close(self) -> None: ...


def announce(home: Path, engine: Engine) -> LiveProcesses:
    """Marks this process as alive, until what it returns is closed."""
    if is_postgres(engine):
        from footwork.store.postgres.live_processes import PostgresLiveProcesses

        return PostgresLiveProcesses(engine)
    with FileLock(home / LOCK):
        # The store may have been moved since it was opened.
        refuse_paired(home)
        return LocalLiveProcesses(home)


def is_used_here(home: Path) -> bool:
    with closing(LocalLiveProcesses(home)) as own:
        return any(own.is_alive(each.name) for each in (home / "processes").iterdir() if each.name != own.id)


class LocalLiveProcesses:
    def __init__(self, home: Path) -> None:
        self.id = new_id()
        self._folder = make_private_folder(home / "processes")
        self._lock = FileLock(self._folder / self.id, thread_local=False)
        self._lock.acquire()

    def is_alive(self, process: str) -> bool:
        if process == self.id:
            return True
        try:
            with FileLock(self._folder / process, blocking=False):
                pass
        except Timeout:
            return True
        (self._folder / process).unlink(missing_ok=True)
        return False

    def when_lost(self, callback: Callable[[], object]) -> None:
        """A file lock is never lost."""

    def close(self) -> None:
        self._lock.release()
        (self._folder / self.id).unlink(missing_ok=True)


class LockState(NamedTuple):
    process: str
    stop_asked: bool


class ChatLocks:
    def __init__(self, engine: Engine, process: str, is_alive: Callable[[str], bool]) -> None:
        self._engine, self._process, self._is_alive = engine, process, is_alive

    def locked_by(self, chat_id: str) -> str | None:
        """The process that has the chat's lock. It may be dead."""
        return next(iter(fetch_values(self._engine, select(chats.c.held_by).where(chats.c.id == chat_id))), None)

    def is_locked(self, chat_id: str) -> bool:
        return (process := self.locked_by(chat_id)) is not None and self._is_alive(process)

    def is_elsewhere(self, chat_id: str) -> bool:
        process = self.locked_by(chat_id)
        return process is not None and process != self._process and self._is_alive(process)

    def take(self, chat_id: str) -> bool:
        """False while a living process has it, even this one."""
        process = self.locked_by(chat_id)
        if process and self._is_alive(process):
            return False
        return self._change(chat_id, chats.c.held_by == process, held_by=self._process, stop_asked=False)

    def release(self, chat_id: str) -> None:
        self._change(chat_id, chats.c.held_by == self._process, held_by=None)

    def ask_to_stop(self, chat_id: str) -> None:
        self._change(chat_id, chats.c.held_by.is_not(None), stop_asked=True)

    def among(self, chat_ids: Collection[str]) -> dict[str, LockState]:
        locked = chats.c.id.in_(chat_ids), chats.c.held_by.is_not(None)
        rows = fetch(self._engine, select(chats.c.id, chats.c.held_by, chats.c.stop_asked).where(*locked))
        return {row.id: LockState(row.held_by, row.stop_asked) for row in rows}

    def lengths(self, chat_ids: Collection[str]) -> dict[str, int]:
        """How many events each has."""
        query = select(events.c.chat_id, func.count()).where(events.c.chat_id.in_(chat_ids)).group_by(events.c.chat_id)
        return {row[0]: row[1] for row in fetch(self._engine, query)}

    def _change(self, chat_id: str, condition: ColumnElement[bool], **columns: object) -> bool:
        return commit(self._engine, update(chats).where(chats.c.id == chat_id, condition).values(columns))
