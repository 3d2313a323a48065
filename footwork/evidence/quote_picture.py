"""A picture of a quote where it stood. No address is loaded again for it, so it can repeat nothing."""

import asyncio
import logging
import re
from html import escape
from io import BytesIO

from footwork.browser.errors import ActionError, DriverError, FrozenError
from footwork.browser.observe.snapshot import Box
from footwork.browser.session import BrowserSession
from footwork.core.errors import FootworkError
from footwork.core.wording import shorten
from footwork.evidence.answer_check import Found
from footwork.evidence.pages_read import Evidence
from footwork.policy.known_passwords import Secrets

_SCREENSHOT = "A screenshot from when the page was read, with the quote highlighted."
_REDRAWN = {
    "page": "Not a screenshot: the page's text as it was read, set out afresh with the quote highlighted.",
    "document": "Not the document's own layout: its text as it was read, set out afresh with the quote highlighted.",
}
_MARKER, _OUTLINE = (255, 221, 0, 90), "#d97706"
_CONTEXT_CHARACTERS, _CONTEXT_LINES = 600, 6
_STYLE = """<style>
body { width: 760px; margin: 0; background: #fff; color: #1f2937; font: 17px/1.5 system-ui, sans-serif }
header { padding: 12px 28px; background: #f3f4f6; border-bottom: 1px solid #d1d5db; font-size: 14px }
header b { display: block; font-size: 16px }
main { padding: 20px 28px; white-space: pre-wrap; unicode-bidi: plaintext; tab-size: 12 }
header, main { overflow-wrap: anywhere }
mark { background: #ffe866; outline: 2px solid #d97706; border-radius: 2px }
</style>"""
logger = logging.getLogger(__name__)

_LOADS_NOTHING = """<!doctype html><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">"""
_LONGEST_SECONDS = 20


async def picture_each(quotes: list[Found], evidence: Evidence, session: BrowserSession) -> list[tuple[bytes, str]]:
    """A JPEG and its caption for each. Both are empty for one that could not be drawn."""
    sheets = [_sheet(found, session.oversight.secrets) for found in quotes if not found.boxes]
    redrawn = iter(await _draw_html(session, sheets) if sheets else [])
    pictures = []
    for found in quotes:
        if found.boxes:
            pictures.append((await asyncio.to_thread(_highlighted, evidence, found), _SCREENSHOT))
        else:
            pictures.append((jpeg := next(redrawn, b""), _REDRAWN[found.reading.kind] if jpeg else ""))
    return pictures


def _highlighted(evidence: Evidence, found: Found) -> bytes:
    from PIL import Image, ImageDraw

    image = Image.open(BytesIO(evidence.content(found.reading.picture))).convert("RGB")
    pen = ImageDraw.Draw(image, "RGBA")
    for left, top, right, bottom in _lines(found.boxes):
        pen.rounded_rectangle((left - 3, top - 2, right + 3, bottom + 2), 3, _MARKER, _OUTLINE, 2)
    image.save(jpeg := BytesIO(), "JPEG", quality=85)
    return jpeg.getvalue()


def _lines(words: list[Box]) -> list[Box]:
    lines: list[Box] = []
    for box in (each for each in words if each[0] <= each[2] and each[1] <= each[3]):
        last = lines[-1] if lines else None
        if last and last[1] < (box[1] + box[3]) / 2 < last[3]:
            lines[-1] = (min(last[0], box[0]), min(last[1], box[1]), max(last[2], box[2]), max(last[3], box[3]))
        else:
            lines.append(box)
    return lines


def _sheet(found: Found, secrets: Secrets) -> str:
    def plain(text: str) -> str:
        return escape(secrets.hide(text))

    (start, end), text, reading = found.span, found.text, found.reading
    before = "\n".join(text[max(start - _CONTEXT_CHARACTERS, 0) : start].split("\n")[-_CONTEXT_LINES:])
    after = "\n".join(text[end : end + _CONTEXT_CHARACTERS].split("\n")[:_CONTEXT_LINES])
    # A cut may have fallen inside a number.
    if len(before) == _CONTEXT_CHARACTERS:
        before = re.sub(r"^\S{0,40}", "…", before)
    if len(after) == _CONTEXT_CHARACTERS:
        after = re.sub(r"\S{0,40}\Z", "…", after, count=1)
    return (
        f"{_STYLE}<header><b>{plain(reading.title)}</b>{plain(shorten(reading.url, 200))}</header>"
        f"<main>{plain(before)}<mark>{plain(text[start:end])}</mark>{plain(after)}</main>"
    )


async def _draw_html(session: BrowserSession, sheets: list[str]) -> list[bytes]:
    """A JPEG of each sheet's body, made in a page that has no cookies and can load nothing. Fewer if that fails."""
    drawn: list[bytes] = []
    blank = session.beside(signed_in=False)
    try:
        async with asyncio.timeout(_LONGEST_SECONDS):
            await blank.open_tab()
            for sheet in sheets:
                await blank.tab.page.set_content(_LOADS_NOTHING + sheet)
                drawn.append(await blank.tab.page.locator("body").screenshot(type="jpeg", quality=85))
    except (ActionError, DriverError, FootworkError, FrozenError, TimeoutError):
        logger.warning("A quote could not be pictured", exc_info=True)
    finally:
        await blank.close()
    return drawn
