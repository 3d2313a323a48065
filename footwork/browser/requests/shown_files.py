"""The files that a tab shows or points to, such as a PDF in a frame, and getting their content."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from io import SEEK_END, BytesIO
from typing import IO, Self
from urllib.parse import urldefrag

from playwright.async_api import Frame

from footwork.browser.errors import ActionError
from footwork.browser.requests.fetch_file import fetch
from footwork.browser.requests.held_files import HeldFile, file_name, read_in_page
from footwork.browser.session import BrowserSession
from footwork.browser.tab import Tab
from footwork.files.file_kind import SAMPLE_BYTES, is_pdf
from footwork.policy.addresses import origin_of, web_address

_NOT_AGAIN = "The site did not hand over the PDF a second time."
_OTHER_WAY = "Use the screenshot, or look for a download link."


@dataclass(frozen=True)
class ShownFile:
    address: str
    frame: Frame
    """That shows it, or points to it."""
    is_pdf: bool = False

    @classmethod
    def of(cls, tab: Tab) -> Self:
        return cls(tab.url, tab.page.main_frame, tab.page.main_frame in tab.pdf_frames)

    @property
    def name(self) -> str:
        return file_name(self.address, "application/pdf")


def shown_pdfs(tab: Tab) -> list[ShownFile]:
    frames = {urldefrag(frame.url).url: frame for frame in tab.pdf_frames if not frame.is_detached()}
    return [ShownFile(address, frame, is_pdf=True) for address, frame in frames.items()]


async def content_of_pdf(session: BrowserSession, pdf: ShownFile, largest: int) -> bytes:
    held = await _held(session, pdf, largest)
    file = BytesIO(held.content if held else b"")
    if not held and pdf.address.startswith("http"):
        with suppress(ActionError):
            await fetch(session, pdf.address, file, largest)
    if not is_pdf(file.getvalue()):
        raise ActionError(_NOT_AGAIN, _OTHER_WAY)
    return file.getvalue()


async def write_shown_file(session: BrowserSession, shown: ShownFile, file: IO[bytes]) -> str:
    """Returns its name. What is on the web is fetched anew, which gives the site's name for it and takes any size."""
    largest = session.downloads.largest
    if shown.address.startswith("http"):
        try:
            name = await fetch(session, web_address(shown.address), file, largest)
            file.seek(0)
            if not shown.is_pdf or is_pdf(file.read(SAMPLE_BYTES)):
                file.seek(0, SEEK_END)
                return name
        except ActionError:
            if not shown.is_pdf:
                raise
        # A link that works only once may still be in the cache.
        file.seek(0)
        file.truncate()
    held = await _held(session, shown, largest)
    if shown.is_pdf and not (held and is_pdf(held.content)):
        raise ActionError(_NOT_AGAIN, _OTHER_WAY)
    if not held:
        raise ActionError("The page no longer holds that file.", "Click it instead.")
    await asyncio.to_thread(file.write, held.content)
    return held.name


async def _held(session: BrowserSession, shown: ShownFile, largest: int) -> HeldFile | None:
    """A blob is held by the document that made it, which may be in another tab."""
    frames = [shown.frame]
    if shown.address.startswith("blob:"):
        site = origin_of(shown.address.removeprefix("blob:"))
        answering = (frame for tab in session.tabs if not tab.dialog for frame in tab.page.frames)
        frames += [frame for frame in answering if origin_of(frame.url) == site]
    elif shown.address.startswith("data:"):
        frames += filter(None, [shown.frame.parent_frame])
    return await session.tab.guard(read_in_page(frames, shown.address, largest))
