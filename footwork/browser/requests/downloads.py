"""Files that pages hand over, saved into the chat's workspace."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

from playwright.async_api import BrowserContext, CDPSession, Download

from footwork.browser.errors import ActionError, DriverError
from footwork.browser.remote.files import remote_browsers, save_download
from footwork.core.errors import FootworkError
from footwork.core.private_files import make_private_folder
from footwork.store.workspace import Workspace, safe_name

LARGEST_DOWNLOAD = 10**9
TOO_LARGE = f"larger than the {LARGEST_DOWNLOAD // 10**9} GB that can be downloaded"
MOST_DOWNLOADS = 100
"""From one step, or between two."""
_TOO_MANY = f"The page started more than {MOST_DOWNLOADS} downloads at once, and the others were not kept."

Fill = Callable[[IO[bytes]], Awaitable[str]]
"""Writes a file, and returns the name that it should have."""


class TooLargeError(Exception):
    """The file is over the limit. Part of it may have been written."""


@dataclass(frozen=True)
class _Coming:
    name: str
    download: Download | None = None
    """None for a file that Footwork makes for the page."""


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
        self._running: dict[asyncio.Task[None], _Coming] = {}
        self._waited_for: set[asyncio.Task[None]] = set()
        self._saved: list[str] = []
        self._failed: list[str] = []
        self._started = 0
        self.saved_in_all = 0

    @property
    def unfinished(self) -> list[str]:
        return [each.name for task, each in self._running.items() if not task.done()]

    @property
    def has_untold(self) -> bool:
        return bool(self._saved)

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
        work = self._save(download) if self._admits_one_more() else _refuse(download)
        self._run(work, _Coming(self._name(download), download))

    def start_making(self, name: str, fill: Fill) -> None:
        """For a file that a page asked for, which counts as its download."""
        if self._admits_one_more():
            name = safe_name(self._without_secrets(name))
            self._run(self._make(name, fill), _Coming(name))

    async def keep(self, fill: Fill) -> None:
        with self._temporary_folder() as folder:
            whole = Path(folder, "file")
            with await asyncio.to_thread(whole.open, "w+b") as file:
                name = await fill(file)
                if file.tell() > self.largest:
                    raise TooLargeError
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
        for task, coming in list(self._running.items()):
            task.cancel()
            if coming.download:
                with suppress(DriverError):
                    await coming.download.cancel()

    def _admits_one_more(self) -> bool:
        self._started += 1
        if self._started == MOST_DOWNLOADS + 1:
            self._tell(_TOO_MANY)
        return self._started <= MOST_DOWNLOADS

    def _run(self, work: Coroutine[None, None, None], coming: _Coming) -> None:
        task = asyncio.create_task(work)
        self._running[task] = coming
        task.add_done_callback(self._running.pop)

    async def _make(self, name: str, fill: Fill) -> None:
        try:
            await self.keep(fill)
        except Exception as error:  # A dead driver raises a bare Exception.
            self._failed.append(name)
            if isinstance(error, TooLargeError):
                self._tell_too_large(name)
            elif isinstance(error, ActionError):
                self._tell(error.problem)

    def _tell_too_large(self, name: str) -> None:
        self._tell(f"{name!r} is {TOO_LARGE}, so none of it was kept.")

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
                self._tell_too_large(self._name(download))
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
        self.saved_in_all += 1
        self._saved.append(whole.replace(self._workspace.reserve(name)).name)


async def _refuse(download: Download) -> None:
    with suppress(DriverError):
        await download.cancel()
        await download.delete()


async def _detach(devtools: CDPSession) -> None:
    with suppress(DriverError):
        await devtools.detach()
