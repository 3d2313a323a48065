"""Reading the whole page, or a file, as Markdown, a part at a time."""

import asyncio
import math

from footwork.actions.action import ActionContext, said
from footwork.actions.read_document import (
    PART_LENGTH,
    check_part,
    read_file,
    read_open_pdf,
    read_page_with_pdfs,
    show_part,
)
from footwork.actions.read_field import read_field
from footwork.actions.undrawn_rows import not_covered, scroll_through
from footwork.browser.crash_recovery import observe_safely
from footwork.browser.errors import ActionError
from footwork.browser.observe.snapshot import Snapshot
from footwork.browser.observe.view_as_text import defused
from footwork.browser.observe.whole_page import visible_html
from footwork.core.arguments import Arguments
from footwork.files.documents.markdown import from_html
from footwork.files.file_kind import UnreadableError


class Read(Arguments):
    """Read the whole page, a file, or the exact text of the field ref."""

    ref: str | None = None
    file: str | None = None
    part: int | None = None


async def read(call: Read, context: ActionContext) -> None:
    part = call.part or 1
    try:
        if call.file:
            await read_file(context, call.file, part)
        elif call.ref:
            await read_field(context, call.ref, part)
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
        await read_open_pdf(context, page.document_id, part)
    elif tab.pdf_frames:
        await read_page_with_pdfs(context, page.document_id, part)
    elif tab.url == "about:blank" and not page.items and (names := context.workspace.names()):
        # An address that turns out to be a download leaves a new tab blank.
        await read_file(context, max(names, key=lambda name: context.workspace.path(name).stat().st_mtime_ns), part)
    else:
        await _read_page(context, part)


async def _read_page(context: ActionContext, part: int) -> None:
    tab = context.session.tab
    context.announce("Read", "read", said(tab.title) if tab.title else "the page")
    stretch = ((part - 1) * PART_LENGTH, part * PART_LENGTH)
    html, length, unreached = await visible_html(context.session, *stretch)
    gaps = ["some rows of a scrolling list"] * unreached.is_cut_short
    # The later parts go by the same rows as the first.
    if len(unreached.partly_drawn) > (unreached.swept if part > 1 else 0):
        gaps = (await scroll_through(context, unreached)).gaps
        html, length, unreached = await visible_html(context.session, *stretch)
        gaps += ["a scrolling list's undrawn rows"] * (len(unreached.partly_drawn) > unreached.swept)
    parts = max(math.ceil(length / PART_LENGTH), 1)
    check_part(part, parts)
    markdown = defused(await asyncio.to_thread(from_html, html))
    if unreached.swept:
        # Quotes are otherwise checked against what is drawn.
        context.document = (tab.url, tab.title, markdown)
    text = "\n\n".join([markdown.rstrip() or "(The page shows no text.)", *not_covered(unreached, gaps)])
    show_part(context, tab.url, part, parts, text)
