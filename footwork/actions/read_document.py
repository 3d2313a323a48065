"""Reading a file, or a PDF that the browser shows, as Markdown, a part at a time."""

import asyncio
import base64
from collections.abc import Awaitable, Callable, Hashable
from io import BytesIO
from weakref import WeakKeyDictionary

from footwork.actions.action import ActionContext, said
from footwork.browser.errors import ActionError, DriverError
from footwork.browser.observe.view_as_text import defused, one_line, quoted
from footwork.browser.requests.fetch_file import TooLargeError, fetch
from footwork.browser.session import BrowserSession
from footwork.core.errors import FootworkError
from footwork.evidence.pages_read import LONGEST_TEXT
from footwork.files.documents.markdown import split_into_parts
from footwork.files.file_kind import LARGEST_FILE, TOO_LARGE, UnreadableError, is_pdf
from footwork.files.worker_client import convert

PART_LENGTH = 12_000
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


async def read_open_pdf(context: ActionContext, document_id: str, part: int) -> None:
    session, tab = context.session, context.session.tab
    context.announce("Read", "read", said(tab.title) if tab.title else "the PDF")
    parts = await _parts(session, (tab.url, document_id), ".pdf", lambda: _opened_pdf(session))
    check_part(part, len(parts))
    show_part(context, tab.url, part, len(parts), parts[part - 1])
    context.document = (tab.url, tab.title, _worth_keeping(parts, part))


async def read_file(context: ActionContext, name: str, part: int) -> None:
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
    check_part(part, len(parts))
    show_part(context, quoted(name), part, len(parts), parts[part - 1])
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
        kept[key] = await asyncio.to_thread(lambda: split_into_parts(defused(text), PART_LENGTH, has_header))
        if len(kept) > _DOCUMENTS_KEPT:
            del kept[next(iter(kept))]
    return kept[key]


def check_part(part: int, parts: int) -> None:
    if not 1 <= part <= parts:
        raise ActionError("There is no such part.", f"The parts are numbered 1 to {parts}.")


def show_part(context: ActionContext, source: str, part: int, parts: int, text: str) -> None:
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
