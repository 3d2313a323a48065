"""What there is to tell, and its words. Only `content` holds anything from a page, a model or the person."""

import re
from dataclasses import dataclass
from typing import Literal

from footwork.core.card_numbers import could_be_issued
from footwork.core.event_wording import describe_approval
from footwork.core.events import ApprovalAsked, QuestionAsked, RunEnded
from footwork.core.events.messages import RowCounts
from footwork.core.secret_patterns import (
    MASK,
    environment_secrets,
    hide_all_keys,
    hide_tokens_in_addresses,
    hide_told_secrets,
    without_credentials,
    without_values,
)
from footwork.core.wording import with_steps
from footwork.notifications.plain_text import inert
from footwork.store.notification_targets import Occasion

_LONGEST_CONTENT = 1_200
_DIGITS = re.compile(r"(?<!\d)\d(?:[ -]?\d){13,18}(?!\d)")
_ENDINGS = {
    "failed": "failed",
    "limit": "stopped at a limit",
    "incomplete": "could not be finished",
    "interrupted": "was interrupted",
}
_TONES: dict[Occasion, Literal["info", "warning", "failure"]] = {
    "waits": "warning",
    "fails": "failure",
    "changes": "info",
}
_LAST_FOR_NOW = "More messages like this one are held back for a while."


@dataclass(frozen=True)
class Message:
    title: str
    body: str
    tone: Literal["info", "warning", "failure"] = "info"


TEST = Message("Footwork: a test", "This is a test. Footwork can reach you here.")


@dataclass(frozen=True)
class News:
    occasion: Occasion
    what: str
    """To follow its subject: "failed"."""
    content: str = ""


def news_of_waiting(event: ApprovalAsked | QuestionAsked) -> News:
    if isinstance(event, ApprovalAsked):
        return News("waits", "is waiting for your approval", describe_approval(event))
    return News("waits", "is waiting for your answer", with_steps(event.text, event.plan))


def news_of_end(ended: RunEnded, counts: RowCounts | None, changes: list[str]) -> News | None:
    if ended.status == "stopped":
        return None
    if ended.status in _ENDINGS:
        return News("fails", _ENDINGS[ended.status], ended.answer)
    if counts and (counts.failed or counts.unknown) and not counts.left:
        return News("fails", "has rows that need looking at", ended.answer)
    if ended.status == "needs_user":
        return News("waits", "is waiting for you", ended.answer)
    return News("changes", "found a change", "\n".join(changes)) if changes else None


def message_for(news: News, link: str, content: str, *, is_scheduled: bool, is_last: bool) -> Message:
    """The link comes before the content, since some services cut a long message short."""
    told = f"{'schedule' if is_scheduled else 'chore'} {news.what}"
    parts = [f"A {told}.\n{link}", content, _LAST_FOR_NOW if is_last else ""]
    return Message(f"Footwork: a {told}", "\n\n".join(filter(None, parts)), _TONES[news.occasion])


def fit_to_send(content: str) -> str:
    """Known passwords must have been hidden already. This hides what looks like a secret, and only then cuts."""
    content = hide_all_keys(without_values(content, environment_secrets()))
    content = hide_told_secrets(hide_tokens_in_addresses(without_credentials(content)))
    content = _DIGITS.sub(lambda found: MASK if could_be_issued(re.sub(r"\D", "", found[0])) else found[0], content)
    cut = content if len(content) <= _LONGEST_CONTENT else content[:_LONGEST_CONTENT] + "…"
    return inert(cut.replace("**", ""))
