"""Sentences on what the lines of a view cannot show: copied text, messages that have gone, PDFs and a close-up."""

import json

from footwork.browser.observe.changes import is_on_screen
from footwork.browser.observe.screenshots import CloseUp
from footwork.browser.observe.snapshot import Observation
from footwork.browser.observe.view_as_text import defused, quoted
from footwork.browser.requests.shown_files import shown_pdfs
from footwork.browser.session import BrowserSession
from footwork.core.wording import count

_LONGEST_COPY = 1500


def copy_remarks(session: BrowserSession) -> list[str]:
    remarks = []
    for copy in session.handovers.take_copies():
        # As JSON, it is exact and still one line.
        text = json.dumps(defused(copy.text)[:_LONGEST_COPY], ensure_ascii=False)
        rest = f" (the start of {count(copy.length, 'character')})" if len(copy.text) > _LONGEST_COPY else ""
        remarks.append(f"The page copied to the clipboard: {text}{rest}.")
    return remarks


def missed_remarks(session: BrowserSession, *told: Observation | None) -> list[str]:
    """`told` are the looks whose content the model is told of."""
    messages = session.handovers.take_messages()
    missed = [quoted(text, 200) for text in messages if not any(is_on_screen(text, seen) for seen in told)]
    return [f"Shown meanwhile, and now gone: {', '.join(missed)}."] if missed else []


def pdf_remarks(session: BrowserSession) -> list[str]:
    if not session.current or not (pdfs := shown_pdfs(session.tab)):
        return []
    names = ", ".join(quoted(pdf.name, 80) for pdf in pdfs)
    return [f"The page shows {count(len(pdfs), 'PDF')} ({names}): read gives the text, and download saves it."]


def close_up_remark(close_up: CloseUp) -> str:
    left, top, right, bottom = map(round, close_up.box)
    return (
        f"The picture is zoomed in: the part from {left},{top} to {right},{bottom} as it was then, enlarged "
        f"{close_up.scale:.1f} times. Coordinates still refer to the whole screen."
    )
