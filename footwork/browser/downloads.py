"""Files that pages hand over, saved into the chat's workspace."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from playwright.async_api import Download

from footwork.browser.errors import DriverError
from footwork.core.errors import FootworkError
from footwork.store.workspace import Workspace, safe_name


class Downloads:
    def __init__(self, workspace: Workspace, without_secrets: Callable[[str], str]) -> None:
        self._without_secrets = without_secrets
        self._workspace = workspace
        self._running: dict[asyncio.Task[None], Download] = {}
        self._waited_for: set[asyncio.Task[None]] = set()
        self._saved: list[str] = []
        self._failed: list[str] = []

    @property
    def unfinished(self) -> list[str]:
        return [self._name(each) for task, each in self._running.items() if not task.done()]

    def start(self, download: Download) -> None:
        task = asyncio.create_task(self._save(download))
        self._running[task] = download
        task.add_done_callback(self._running.pop)

    async def keep(self, wanted_name: str, content: bytes) -> None:
        path = self._workspace.reserve(self._without_secrets(wanted_name))
        await asyncio.to_thread(path.write_bytes, content)
        self._saved.append(path.name)

    async def finish(self, seconds: float) -> None:
        """Wait once for each download. A longer one goes on, and is reported when it ends."""
        new = set(self._running) - self._waited_for
        self._waited_for = set(self._running)
        if new:
            await asyncio.wait(new, timeout=seconds)

    def take(self) -> tuple[list[str], list[str]]:
        """The names of the files saved, and of those that failed, since the last time."""
        saved, failed, self._saved, self._failed = self._saved, self._failed, [], []
        return saved, failed

    async def cancel(self) -> None:
        for task, download in list(self._running.items()):
            task.cancel()
            with suppress(DriverError):
                await download.cancel()

    def _name(self, download: Download) -> str:
        return safe_name(self._without_secrets(download.suggested_filename))

    async def _save(self, download: Download) -> None:
        try:
            # The name is taken only when the file is whole, so that half a file is never offered or uploaded.
            await download.path()
            path = self._workspace.reserve(self._name(download))
            try:
                await download.save_as(path)
            except BaseException:
                path.unlink(missing_ok=True)
                raise
            path.chmod(0o600)
            self._saved.append(path.name)
        except (DriverError, OSError, FootworkError):
            self._failed.append(self._name(download))
        with suppress(DriverError):
            await download.delete()
