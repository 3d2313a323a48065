"""Which Footwork processes are alive. Each holds a file lock, which the system frees however it ends."""

from pathlib import Path

from filelock import FileLock, Timeout

from footwork.core.events import new_id
from footwork.core.private_files import make_private_folder


class Presence:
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

    def close(self) -> None:
        self._lock.release()
        (self._folder / self.id).unlink(missing_ok=True)
