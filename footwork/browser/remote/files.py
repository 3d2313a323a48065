"""Moving files to and from a browser that shares no disk with Footwork."""

import asyncio
import base64
from contextlib import suppress
from pathlib import Path

from playwright.async_api import Browser, CDPSession, Download, ElementHandle, Frame, Page

from footwork.browser.errors import ActionError, DriverError
from footwork.browser.remote.devtools_session import BrowserDevTools

# Playwright's own limit.
_LARGEST_CDP_UPLOAD = 50 * 2**20
_PIECE = 2**20
_NEW_FIELD = "Object.assign(document.createElement('input'), { type: 'file', multiple: true })"
_DROP = """(zone, field) => {
  const { x, y, width, height } = zone.getBoundingClientRect();
  const [clientX, clientY] = [x + width / 2, y + height / 2];
  const hit = zone.getRootNode().elementFromPoint(clientX, clientY);
  const dataTransfer = new DataTransfer();
  for (const file of field.files) dataTransfer.items.add(file);
  const details = { dataTransfer, clientX, clientY, bubbles: true, cancelable: true, composed: true };
  for (const stage of ["dragenter", "dragover", "drop"]) {
    (zone.contains(hit) ? hit : zone).dispatchEvent(new DragEvent(stage, details));
  }
}"""
_SAVE_NOTHING_AS = """(download) => {
  // With any other type, Chromium would add an extension to the name.
  const href = URL.createObjectURL(new Blob([], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { download, href }).click();
}"""


class DownloadReader:
    """Reads a download from the browser's own disk, where CDP leaves it, through a page of Footwork's."""

    def __init__(self, page: Page, devtools: CDPSession, browser_devtools: BrowserDevTools, folder: str) -> None:
        self._page = page
        self._devtools = devtools
        self._browser_devtools = browser_devtools
        self._folder = folder
        self._emptying = asyncio.Lock()

    async def receive_from(self, context_id: str, *, naming: str = "allowAndName") -> None:
        where = {"behavior": naming, "browserContextId": context_id, "downloadPath": self._folder}
        await self._browser_devtools.send("Browser.setDownloadBehavior", where)

    async def save(self, download: Download, path: Path) -> None:
        name = (await download.path()).name
        try:
            await self._read(name, path)
        finally:
            with suppress(DriverError):
                await self._empty(name)

    async def _read(self, name: str, path: Path) -> None:
        send, group = self._devtools.send, {"objectGroup": name}
        try:
            field = (await send("Runtime.evaluate", {"expression": _NEW_FIELD, **group}))["result"]["objectId"]
            await send("DOM.setFileInputFiles", {"objectId": field, "files": [f"{self._folder}/{name}"]})
            first = {"objectId": field, "functionDeclaration": "function () { return this.files[0]; }", **group}
            chosen = (await send("Runtime.callFunctionOn", first))["result"]["objectId"]
            handle = f"blob:{(await send('IO.resolveBlob', {'objectId': chosen}))['uuid']}"
            with await asyncio.to_thread(path.open, "wb") as file:
                piece = {"eof": False, "data": ""}
                while not piece["eof"]:
                    piece = await send("IO.read", {"handle": handle, "size": _PIECE})
                    data = str(piece["data"])
                    await asyncio.to_thread(
                        file.write, base64.b64decode(data) if piece.get("base64Encoded") else data.encode()
                    )
            await send("IO.close", {"handle": handle})
        finally:
            await send("Runtime.releaseObjectGroup", group)

    async def _empty(self, name: str) -> None:
        """CDP cannot delete a file, but an empty download can take its place."""
        async with self._emptying:
            async with self._page.expect_download() as started:
                await self._page.evaluate(_SAVE_NOTHING_AS, name)
            await (await started.value).failure()


remote_browsers: dict[Browser | None, DownloadReader | None] = {}
"""Those that are connected. Playwright's own server needs no reader."""


async def save_download(download: Download, path: Path) -> None:
    reader = remote_browsers.get(download.page.context.browser)
    await (reader.save(download, path) if reader else download.save_as(path))


def check_upload(page: Page, paths: list[Path]) -> None:
    if remote_browsers.get(page.context.browser) and sum(path.stat().st_size for path in paths) >= _LARGEST_CDP_UPLOAD:
        raise ActionError(f"This browser is reached by CDP, which takes under {_LARGEST_CDP_UPLOAD >> 20} MB at once.")


async def drop_copies(frame: Frame, zone: ElementHandle, paths: list[Path]) -> None:
    """Drop the files' contents. A real drop names paths, and would hand over what the browser's machine has there."""
    field = (await frame.evaluate_handle(_NEW_FIELD)).as_element()
    assert field
    await field.set_input_files(paths)
    await zone.evaluate(_DROP, field)
