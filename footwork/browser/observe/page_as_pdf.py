"""The current tab as a PDF that shows no secret."""

from contextlib import suppress
from typing import IO

from playwright.async_api import Frame
from pydantic import BaseModel

from footwork.browser.errors import PageMovedError
from footwork.browser.printer import copy_to_print, pdf_name, write_pdf
from footwork.browser.session import BrowserSession
from footwork.policy.known_passwords import HIDDEN


class _Printable(BaseModel):
    text: str
    """With its passwords hidden, like every reply."""
    has_secret_field: bool


async def write_page(session: BrowserSession, file: IO[bytes]) -> str:
    """Returns the file's name. The tab's own print is the truer one, but only in a copy can anything be hidden."""
    tab = session.tab
    name = pdf_name(await tab.guard(tab.page.title()))
    frames = [tab.page.main_frame, *tab.all_child_frames]
    try:
        cut = [await _unless_moved(session, "spreadForPrint", frame) for frame in reversed(frames)]
        if any([await _may_show_secret(session, frame) for frame in frames]):
            await session.printer.write_copy(await copy_to_print(tab), tab.page.main_frame, name, file)
        else:
            await write_pdf(tab.send, file)
    finally:
        for frame in frames:
            await _unless_moved(session, "endSpread", frame)
    if any(cut):
        session.news.append("Of a scrolling list or frame, the PDF holds only the part that is in sight.")
    return name


async def _unless_moved(session: BrowserSession, command: str, frame: Frame) -> object:
    with suppress(PageMovedError):
        return await session.call(command, frame)
    return None


async def _may_show_secret(session: BrowserSession, frame: Frame) -> bool:
    with suppress(PageMovedError):
        printable = _Printable.model_validate(await session.call("printableWords", frame))
        return printable.has_secret_field or HIDDEN in printable.text
    # There is no telling what has come in its place.
    return True
