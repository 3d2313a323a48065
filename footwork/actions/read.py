"""Reading the whole page, or a file, as Markdown, a part at a time."""

import asyncio
import base64
import math
from collections.abc import Awaitable, Callable, Hashable
from io import BytesIO
from weakref import WeakKeyDictionary

from footwork.actions.action import ActionContext, said
from footwork.browser.crash_recovery import observe_safely
from footwork.browser.errors import ActionError, DriverError
from footwork.browser.observe.snapshot import Snapshot
from footwork.browser.observe.view_as_text import defused, one_line, quoted
from footwork.browser.observe.whole_page import visible_html
from footwork.browser.requests.fetch_file import TooLargeError, fetch
from footwork.browser.session import BrowserSession
from footwork.core.arguments import Arguments
from footwork.core.errors import FootworkError
from footwork.evidence.pages_read import LONGEST_TEXT
from footwork.files.documents.markdown import from_html, split_into_parts
from footwork.files.file_kind import LARGEST_FILE, TOO_LARGE, UnreadableError, is_pdf
from footwork.files.worker_client import convert

_PART_LENGTH = 12_000
_DOCUMENTS_KEPT = 3

# Each chat's latest documents, so that the next part needs no second download or conversion.
_converted: WeakKeyDictionary[BrowserSession, dict[Hashable, list[str]]] = WeakKeyDictionary()
# Asked from the tab itself, this has its sign-in, reaches its cache and its blobs, and can stop at the limit.
_FETCH_IN_TAB = """async (limit) => {
  const reader = (await fetch(location.href, { cache: "force-cache" })).body.getReader();
  const chunks = [];
  for (let size = 0, next; !(next = await reader.read()).done; chunks.push(next.value)) {
    if ((size += next.value.length) > limit) return reader.cancel().then(() => null);
  }
  const file = new FileReader();
  await new Promise((done) => { file.onloadend = done; file.readAsDataURL(new Blob(chunks)); });
  return file.result.split(",")[1] ?? "";
}"""


class Read(Arguments):
    """Read the whole page, or an attached or downloaded file (PDF, Word, Excel, text), as Markdown in parts."""

    file: str | None = None
    part: int | None = None


async def read(call: Read, context: ActionContext) -> None:
    part = call.part or 1
    try:
        if call.file:
            await _read_file(context, call.file, part)
        else:
            await _read_what_is_open(context, part)
    except UnreadableError as error:
        raise ActionError(str(error)) from None


async def _read_what_is_open(context: ActionContext, part: int) -> None:
    session = context.session
    if session.latest is None or session.latest.url != session.tab.url:
        session.latest, _ = await observe_safely(session)
    tab, page = session.tab, session.latest.page if session.latest else Snapshot()
    if page.content_type == "application/pdf":
        context.announce("Read", "read", said(tab.title) if tab.title else "the PDF")
        parts = await _parts(session, (tab.url, page.document_id), ".pdf", lambda: _opened_pdf(session))
        _check_part(part, len(parts))
        _show(context, tab.url, part, len(parts), parts[part - 1])
        context.document = (tab.url, tab.title, _worth_keeping(parts, part))
    elif tab.url == "about:blank" and not page.items and (names := context.workspace.names()):
        # An address that turns out to be a download leaves a new tab blank.
        await _read_file(context, max(names, key=lambda name: context.workspace.path(name).stat().st_mtime_ns), part)
    else:
        await _read_page(context, part)


async def _read_page(context: ActionContext, part: int) -> None:
    tab = context.session.tab
    context.announce("Read", "read", said(tab.title) if tab.title else "the page")
    html, length = await visible_html(context.session, (part - 1) * _PART_LENGTH, part * _PART_LENGTH)
    parts = max(math.ceil(length / _PART_LENGTH), 1)
    _check_part(part, parts)
    markdown = defused(await asyncio.to_thread(from_html, html))
    _show(context, tab.url, part, parts, markdown or "(The page shows no text.)")


async def _read_file(context: ActionContext, name: str, part: int) -> None:
    context.announce("Read", "read", said(name))
    try:
        path = context.workspace.path(name)
        version = path.stat()
        if version.st_size > LARGEST_FILE:
            raise UnreadableError(TOO_LARGE)
        key = (name, version.st_size, version.st_mtime_ns)
        parts = await _parts(context.session, key, path.suffix.lower(), lambda: asyncio.to_thread(path.read_bytes))
    except FootworkError as error:
        raise ActionError(str(error)) from None
    except OSError:
        raise ActionError("The computer did not let the file be opened.") from None
    _check_part(part, len(parts))
    _show(context, quoted(name), part, len(parts), parts[part - 1])
    context.document = (name, "", _worth_keeping(parts, part))


def _worth_keeping(parts: list[str], part: int) -> str:
    """All of it, unless that is too much to keep."""
    return "\n".join(parts) if sum(map(len, parts)) + len(parts) < LONGEST_TEXT else parts[part - 1]


async def _parts(
    session: BrowserSession, key: Hashable, suffix: str, load: Callable[[], Awaitable[bytes]]
) -> list[str]:
    kept = _converted.setdefault(session, {})
    if key not in kept:
        text = await convert(await load(), suffix)
        has_header = suffix in (".csv", ".tsv")
        kept[key] = await asyncio.to_thread(lambda: split_into_parts(defused(text), _PART_LENGTH, has_header))
        if len(kept) > _DOCUMENTS_KEPT:
            del kept[next(iter(kept))]
    return kept[key]


def _check_part(part: int, parts: int) -> None:
    if not 1 <= part <= parts:
        raise ActionError("There is no such part.", f"The parts are numbered 1 to {parts}.")


def _show(context: ActionContext, source: str, part: int, parts: int, text: str) -> None:
    context.detail = f"Part {part} of {parts}." if parts > 1 else ""
    context.result = f"{one_line(source, 300)}, part {part} of {parts}:\n\n{text.rstrip()}"


async def _opened_pdf(session: BrowserSession) -> bytes:
    tab = session.tab
    content = b""
    try:
        encoded = await tab.guard(tab.page.evaluate(_FETCH_IN_TAB, LARGEST_FILE))
        if encoded is None:
            raise UnreadableError(TOO_LARGE)
        content = base64.b64decode(encoded)
    except DriverError:
        # The site's content security policy can forbid the tab to fetch anything.
        content = await _fetched(session, tab.url) if tab.url.startswith("http") else b""
    if not is_pdf(content):
        raise ActionError(
            "The site did not hand over the PDF a second time, so its text could not be read.",
            "Use the screenshot, or look for a download link.",
        )
    return content


async def _fetched(session: BrowserSession, address: str) -> bytes:
    file = BytesIO()
    try:
        await fetch(session, address, file, LARGEST_FILE)
    except TooLargeError:
        raise UnreadableError(TOO_LARGE) from None
    except ActionError:
        return b""
    return file.getvalue()
