"""Finding things on the page, waiting for them, and noting them down."""

import asyncio
from contextlib import suppress

from footwork.actions.action import ActionContext, said
from footwork.actions.undrawn_rows import Reached, not_covered, scroll_through
from footwork.browser.errors import ActionError, PageMovedError
from footwork.browser.observe.view_as_text import line_of, quoted
from footwork.browser.observe.whole_page import find_text
from footwork.core.arguments import Arguments

_MOST_MATCHES = 20
_LONGEST_NOTE = 2000
_LONGEST_WAIT_SECONDS = 60
_POLL_SECONDS = 0.15


class Find(Arguments):
    """Search the whole page for exact words. Gives refs."""

    text: str


async def find(call: Find, context: ActionContext) -> None:
    if not call.text.strip():
        raise ActionError("There was nothing to look for.", "Give some text.")
    context.announce("Looked for", "look for", f"{said(call.text)} on the page")
    found = await find_text(context.session, call.text, _MOST_MATCHES)
    reached = Reached(["a scrolling list's undrawn rows"] * bool(found.unreached.partly_drawn))
    # Looking for a button must not cost a scroll through the grid beside it.
    if (found.unreached.partly_drawn and not found.names_a_control) or (found.unreached.growing and not found.total):
        reached = await scroll_through(context, found.unreached, call.text, _MOST_MATCHES, grows=not found.total)
        found = await find_text(context.session, call.text, _MOST_MATCHES)
    lines = [*dict.fromkeys(map(line_of, found.items))]
    if found.total > _MOST_MATCHES:
        lines.append(f"({found.total - _MOST_MATCHES} more matches; use more words to narrow them.)")
    if len(reached.matches) > (1 if lines else 0):
        lines.append("Matching rows of the scrolling list (for the refs of one, find a whole cell that only it has):")
        lines += [quoted(each.name) for each in reached.matches]
    gaps = not_covered(found.unreached, reached.gaps)
    if not lines:
        where = "that was searched" if gaps else "visible on this page"
        lines = [f"Nothing {where} contains {said(call.text)}. Try fewer or other words."]
        context.detail = "It is not in the part that could be searched." if gaps else "It is not on this page."
    context.result = "\n".join([*lines, *gaps])


class Wait(Arguments):
    """Wait for text to come or go. Loading is already waited for."""

    text: str | None = None
    gone: bool = False
    seconds: float | None = None


async def wait(call: Wait, context: ActionContext) -> None:
    text = (call.text or "").strip()
    seconds = min(call.seconds if call.seconds and call.seconds > 0 else 10 if text else 2, _LONGEST_WAIT_SECONDS)
    if not text:
        context.announce("Waited", "wait", f"{seconds:g} s")
        await asyncio.sleep(seconds)
        return
    context.announce("Waited for", "wait for", f"{said(text)} to {'go' if call.gone else 'appear'}")
    give_up_at = context.session.traffic.clock.now() + seconds
    while True:
        with suppress(PageMovedError):
            found = await find_text(context.session, text, limit=0)
            if bool(found.total) != call.gone:
                context.result = f"{said(text)} is {'not ' * call.gone}on the page."
                return
        if context.session.traffic.clock.now() > give_up_at:
            state = "was still there" if call.gone else "had not appeared"
            raise ActionError(f"It {state} after {seconds:g} s.", "Check the view before waiting again.")
        await asyncio.sleep(_POLL_SECONDS)


class Note(Arguments):
    """Keep a fact, in up to 2000 characters. Old steps and pages are forgotten."""

    text: str


async def note(call: Note, context: ActionContext) -> None:
    if not call.text.strip() or len(call.text) > _LONGEST_NOTE:
        raise ActionError("The note was empty or too long.", f"Write up to {_LONGEST_NOTE} characters.")
    context.announce("Made a note", "make a note")
    context.note = context.detail = call.text.strip()
    context.result = "Noted."
