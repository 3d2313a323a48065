"""Reading one field exactly, a part at a time."""

import math
import re

from footwork.actions.action import ActionContext, called, named
from footwork.actions.read_document import PART_LENGTH, check_part
from footwork.browser.input.field_text import FieldText
from footwork.browser.observe.view_as_text import defused


async def read_field(context: ActionContext, ref: str, part: int) -> None:
    field = await context.find(ref)
    context.announce("Read", "read", called(field.control))
    held = await FieldText.of(field)
    text = defused(held.text)
    parts = max(math.ceil(len(text) / PART_LENGTH), 1)
    check_part(part, parts)
    context.detail = f"Part {part} of {parts}." if parts > 1 else ""
    form = "" if held.words is None else " as Markdown"
    shown = fenced(text[(part - 1) * PART_LENGTH : part * PART_LENGTH])
    context.result = f"{named(field.control)}{form}, part {part} of {parts}:\n{shown}"
    if text != held.text or held.hides_something:
        context.result += "\nSome of it is hidden or cannot be shown. Change it with edit, since type would lose that."


def fenced(text: str) -> str:
    """Between lines that the text cannot hold, so that its first and last spaces show and it cannot end early."""
    fence = "`" * max([3, *(len(each) + 1 for each in re.findall(r"`+", text))])
    return f"{fence}\n{text}\n{fence}"
