"""Which Footwork processes are alive. On one machine each holds a file lock, which is freed however it ends."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Protocol

from filelock import FileLock, Timeout
from sqlalchemy import Engine

from footwork.core.events import new_id
from footwork.core.private_files import make_private_folder
from footwork.store.database import LOCK, is_postgres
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
