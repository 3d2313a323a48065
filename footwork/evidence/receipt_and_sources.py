"""What a run changed, and what was checked of its answer, as lines of plain text."""

from footwork.core.event_wording import describe_value, hidden_first, on_one_line
from footwork.core.events import RunEnded, SiteReply
from footwork.core.wording import shorten

RECEIPT = "What was changed"
_LONGEST = 2000
_MOST_VALUES = 8
_OUTCOMES = {
    "sent": "Sent from the browser.",
    "draft": "Sent from the browser as a draft.",
    "unclear": "Sent from the browser. Footwork could not tell whether it changes anything.",
    "error": "Sent, but the site answered with an error or not at all. Check there before you try again.",
    "unseen": "Pressed, but nothing was seen to leave the browser. Check on the site whether it took effect.",
}


def describe_outcome(change: SiteReply) -> str:
    return _OUTCOMES[change.outcome]


def is_in_doubt(change: SiteReply) -> bool:
    return change.outcome in ("error", "unseen")


def describe_receipt(ended: RunEnded) -> list[str]:
    lines = [f"{RECEIPT}:"] if ended.replies else []
    for number, change in enumerate(ended.replies, 1):
        values = [describe_value(each) for each in hidden_first(change.values)]
        if len(values) > _MOST_VALUES:
            values[_MOST_VALUES - 1 :] = [f"And {len(values) - _MOST_VALUES + 1} more values."]
        parts = [f"Where: {on_one_line(shorten(change.url, 200))}", *values, describe_outcome(change)]
        parts += [f"The site replied: “{on_one_line(shorten(change.text, _LONGEST))}”"] if change.text else []
        lines.append(f"{number}. {on_one_line(change.headline or change.action)}")
        lines += [f"   {line}" for part in parts for line in part.split("\n")]
    return lines


def describe_checks(ended: RunEnded) -> list[str]:
    """The sources and unseen links, each piece on one line, so that no page can write a line that passes for one."""
    lines = []
    if ended.sources:
        lines.append("Sources (a match shows that the page said so, not that it is true):")
    for number, source in enumerate(ended.sources, 1):
        verdict = "The page said" if source.found else "Not found on the page"
        lines += [f"[{number}] {verdict}: “{shorten(source.text, _LONGEST)}”", f"    {shorten(source.url, _LONGEST)}"]
    return lines + [f"This link was never seen, and may not exist: {link}" for link in ended.unseen_links]
