"""The text of a view."""

from footwork.browser.observe.control_lines import line_of, one_line, quoted
from footwork.browser.observe.snapshot import Observation, OpenDialog, Snapshot
from footwork.browser.tab import SCREEN

_LONGEST_BODY = 14_000


def view_text(seen: Observation, remarks: list[str]) -> str:
    head = [f"Page: {one_line(seen.page.title) or '(no title)'}", f"Address: {one_line(seen.url, 300)}"]
    if len(seen.tabs) > 1:
        head.append("Tabs:")
        for number, tab in enumerate(seen.tabs, 1):
            current = " (current)" if tab.is_current else ""
            head.append(f"  {number}. {quoted(tab.title, 60)} {one_line(tab.url, 80)}{current}")
    head += filter(None, [seen.problem, *map(one_line, remarks)])
    if seen.dialog:
        return "\n".join([*head, dialog_sentence(seen.dialog)])
    if seen.page.loading:
        head.append("The page is still loading something; wait if what you need is missing.")
    if "html" not in seen.page.content_type:
        head.append(f"This is a file of type {one_line(seen.page.content_type, 60)}.")
    return "\n".join([*head, f"On screen ({_position(seen.page)}):", _body(seen)])


def dialog_sentence(dialog: OpenDialog) -> str:
    if dialog.kind == "beforeunload":
        return "A dialog asks whether to leave the page and lose unsaved changes. Answer it with the dialog tool."
    return f"A dialog ({dialog.kind}) is open: {quoted(dialog.message, 500)}. Answer it with the dialog tool."


def _position(page: Snapshot) -> str:
    room = page.room
    if page.is_room_in_pane:
        # How much more is on the pane's own line, in its own heights.
        return f"a pane has more {' and '.join(side for side, pixels in room if pixels)}"
    width, height = SCREEN
    screens = {
        "above": room.above / height,
        "below": room.below / height,
        "to the left": room.left / width,
        "to the right": room.right / width,
    }
    more = [f"{max(count, 0.1):.1f} screens {side}" for side, count in screens.items() if count > 0.005]
    return ", ".join(more) or "the whole page"


def _body(seen: Observation) -> str:
    lines = list(filter(None, map(line_of, seen.page.items)))
    length = 0
    for count, line in enumerate(lines):
        length += len(line) + 1
        if length > _LONGEST_BODY:
            return "\n".join([*lines[:count], f"({len(lines) - count} more lines are on screen; use find or read.)"])
    return "\n".join(lines) or "(nothing)"
