"""Reading the whole page as Markdown, a part at a time."""

import asyncio
import math
import re

from footwork.actions.action import Action, AnyAction, Step, said
from footwork.browser.errors import ActionError
from footwork.browser.lines import defused, one_line
from footwork.browser.whole_page import visible_html
from footwork.core.arguments import Arguments

_PART_LENGTH = 12_000


class Read(Arguments):
    """Read the whole page as Markdown, with its tables and links. Long pages come in numbered parts."""

    part: int | None = None


async def read(call: Read, step: Step) -> None:
    tab, part = step.session.tab, call.part or 1
    step.announce("Read", "read", said(tab.title) if tab.title else "the page")
    if step.session.latest and step.session.latest.page.content_type == "application/pdf":
        raise ActionError("A PDF cannot be read as a page.", "Use the screenshot, or download it for the person.")
    html, length = await visible_html(step.session, (part - 1) * _PART_LENGTH, part * _PART_LENGTH)
    parts = max(math.ceil(length / _PART_LENGTH), 1)
    if not 1 <= part <= parts:
        raise ActionError("The page has no such part.", f"Its parts are numbered 1 to {parts}.")
    markdown = await asyncio.to_thread(_markdown, html)
    step.detail = f"Part {part} of {parts}." if parts > 1 else ""
    step.result = f"{one_line(tab.url, 300)}, part {part} of {parts}:\n\n{markdown or '(The page shows no text.)'}"


def _markdown(html: str) -> str:
    from markdownify import markdownify

    # Escapes would stop a quotation from matching the page.
    text = markdownify(
        html, heading_style="ATX", escape_underscores=False, escape_asterisks=False, table_infer_header=True
    )
    return defused(re.sub(r"\n\s*\n", "\n\n", text).strip())


ACTIONS: list[AnyAction] = [Action("read", Read, read, "reads", "read the page")]
