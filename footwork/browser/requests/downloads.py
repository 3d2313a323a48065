"""Files that pages hand over, saved into the chat's workspace."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

from playwright.async_api import BrowserContext, CDPSession, Download

from footwork.browser.errors import DriverError
from footwork.browser.remote.files import remote_browsers, save_download
from footwork.core.errors import FootworkError
from footwork.core.private_files import make_private_folder
from footwork.store.workspace import Workspace, safe_name

LARGEST_DOWNLOAD = 10**9
TOO_LARGE = f"larger than the {LARGEST_DOWNLOAD // 10**9} GB that can be downloaded"
MOST_DOWNLOADS = 100
"""From one step, or between two."""
_TOO_MANY = f"The page started more than {MOST_DOWNLOADS} downloads at once, and the others were not kept."


class Downloads:
    def __init__(
        self, workspace: Workspace, without_secrets: Callable[[str], str], tell: Callable[[str], None]
    ) -> None:
        self.largest = LARGEST_DOWNLOAD
        self._tell = tell
        self._addresses: dict[str, str] = {}
        """Of the downloads under way in any chat, by DevTools' id."""
        self._too_large: set[str] = set()
        self._without_secrets = without_secrets
        self._workspace = workspace
        self._running: dict[asyncio.Task[None], Download] = {}
        self._waited_for: set[asyncio.Task[None]] = set()
        self._saved: list[str] = []
        self._failed: list[str] = []
        self._started = 0

    @property
    def unfinished(self) -> list[str]:
        return [self._name(each) for task, each in self._running.items() if not task.done()]

    async def watch(self, context: BrowserContext, context_id: Callable[[], str]) -> None:
        """Playwright tells nothing of a download's size until it has ended, and DevTools does."""
        assert context.browser
        devtools = await context.browser.new_browser_cdp_session()
        devtools.on("Browser.downloadWillBegin", lambda event: self._addresses.update({event["guid"]: event["url"]}))
        devtools.on("Browser.downloadProgress", lambda event: self._on_progress(devtools, context_id(), event))
        context.on("close", lambda _: _detach(devtools))
        # This is set for the browser's first context, which no chat uses. The events come from all.
        behavior = "default" if context.browser in remote_browsers else "deny"
        await devtools.send("Browser.setDownloadBehavior", {"behavior": behavior, "eventsEnabled": True})

    def start(self, download: Download) -> None:
        self._started += 1
        if self._started == MOST_DOWNLOADS + 1:
            self._tell(_TOO_MANY)
        task = asyncio.create_task(self._save(download) if self._started <= MOST_DOWNLOADS else _refuse(download))
        self._running[task] = download
        task.add_done_callback(self._running.pop)

    async def keep(self, fill: Callable[[IO[bytes]], Awaitable[str]]) -> None:
        """`fill` writes the file, and returns the name that it should have."""
        with self._temporary_folder() as folder:
            whole = Path(folder, "file")
            with await asyncio.to_thread(whole.open, "wb") as file:
                name = await fill(file)
            self._move_in(whole, self._without_secrets(name))

    async def finish(self, seconds: float) -> None:
        """Wait once for each download. A longer one goes on, and is reported when it ends."""
        new = set(self._running) - self._waited_for
        self._waited_for = set(self._running)
        if new:
            await asyncio.wait(new, timeout=seconds)

    def take(self) -> tuple[list[str], list[str]]:
        """The names of the files saved, and of those that failed, since the last time."""
        saved, failed, self._saved, self._failed = self._saved, self._failed, [], []
        self._started = self._started if self._running else 0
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
            with self._temporary_folder() as folder:
                await save_download(download, whole := Path(folder, "file"))
                # It can end before word of its size has come.
                if (await asyncio.to_thread(whole.stat)).st_size > self.largest:
                    self._too_large.add(download.url)
                    raise OSError(TOO_LARGE)
                self._move_in(whole, self._name(download))
        except (DriverError, OSError, FootworkError):
            self._failed.append(self._name(download))
            if download.url in self._too_large:
                self._tell(f"{self._name(download)!r} is {TOO_LARGE}, so none of it was kept.")
        self._too_large.discard(download.url)
        with suppress(DriverError):
            await download.delete()

    async def _on_progress(self, devtools: CDPSession, context_id: str, event: dict[str, Any]) -> None:
        if event["state"] != "inProgress":
            self._addresses.pop(event["guid"], None)
        elif max(event["totalBytes"], event["receivedBytes"]) > self.largest and event["guid"] in self._addresses:
            self._too_large.add(address := self._addresses.pop(event["guid"]))
            try:
                await devtools.send("Browser.cancelDownload", {"guid": event["guid"], "browserContextId": context_id})
            except DriverError:
                # It is another chat's.
                self._too_large.discard(address)

    def _temporary_folder(self) -> TemporaryDirectory[str]:
        """Beside the workspace, so that half a file is never offered, uploaded or read by code."""
        return TemporaryDirectory(dir=make_private_folder(self._workspace.folder).parent, ignore_cleanup_errors=True)

    def _move_in(self, whole: Path, name: str) -> None:
        whole.chmod(0o600)
        self._saved.append(whole.replace(self._workspace.reserve(name)).name)


async def _refuse(download: Download) -> None:
    with suppress(DriverError):
        await download.cancel()
        await download.delete()


async def _detach(devtools: CDPSession) -> None:
    with suppress(DriverError):
        await devtools.detach()
