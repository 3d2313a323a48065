"""Telling the person when a chore was to change something, and no change left the browser."""

import re
from collections.abc import Sequence

from footwork.browser.approvals import control_words
from footwork.browser.session import BrowserSession
from footwork.core.events import ApprovalAsked, CodeRan, ControlChanged, Event, FileSaved, PersonSaid, RunEnded

_NOTHING = "Footwork's own record shows that nothing was sent: no change left the browser."
_ONLY_HARMLESS = (
    "Footwork's own record shows no change leaving the browser, only requests that it took for harmless. "
    "Check on the site."
)
_BETWEEN_ORDERS = re.compile(r"[,.;:!\n]\s|\b(?:and|then|please)\b", re.IGNORECASE)


def nothing_sent(browser: BrowserSession, history: Sequence[Event]) -> str:
    """The sentence to add to the answer, or none."""
    chore, oversight = _since_the_last_answer(history), browser.oversight
    changes = [*oversight.receipt, *(each for event in chore if isinstance(event, RunEnded) for each in event.replies)]
    if any(each.outcome != "unseen" for each in changes) or any(map(_may_have_changed_something, chore)):
        return ""
    was_tried = oversight.sending.was_tried or any(tab.input_history.unsaved for tab in browser.tabs)
    # "Save the report" is done once there is a file.
    is_local = any(isinstance(event, FileSaved | CodeRan) for event in chore)
    was_asked = any(_orders_a_change(event.text) for event in chore if isinstance(event, PersonSaid))
    if not (was_tried or (was_asked and not is_local)):
        return ""
    return _ONLY_HARMLESS if oversight.sending.has_passed else _NOTHING


def _since_the_last_answer(history: Sequence[Event]) -> Sequence[Event]:
    ends = [at for at, event in enumerate(history, 1) if isinstance(event, RunEnded) and event.status == "done"]
    return history[max(ends, default=0) :]


def _may_have_changed_something(event: Event) -> bool:
    """By a way that the browser's record does not cover: a tool, code, a schedule, or the person's own hands."""
    if isinstance(event, ApprovalAsked):
        return event.kind not in ("write", "address", "share")
    return isinstance(event, ControlChanged) and event.holder == "person"


def _orders_a_change(request: str) -> bool:
    beginnings = (words[0] for clause in _BETWEEN_ORDERS.split(request) if (words := clause.split()))
    return any(control_words.may_change(word) for word in beginnings if word.isalpha())
