"""A whole chat as a colleague reads it, with the same things left out as from an exported run."""

from dataclasses import dataclass
from itertools import groupby

from footwork.evidence.pages_read import Evidence
from footwork.export.export_run import drop_repeated_pictures, fit_to_show, template
from footwork.export.story import Story, tell_each
from footwork.policy.redaction import Redactor
from footwork.store.chat_readers import SharedChat
from footwork.store.chats import Store

_FOLDED = ("turn", "said", "step", "code")


@dataclass(frozen=True)
class DrawnChat:
    runs: list[str]
    """Each as HTML."""
    pictures: set[str]
    """The names of those that the reader may have."""


def draw_chat(owners: Store, chat: SharedChat, redact: Redactor) -> DrawnChat:
    stories = fit_to_show(tell_each(owners.events(chat.id)), Evidence(owners.files(chat.id).evidence), redact)
    runs = [_drawn(story, chat.by) for story in stories]
    entries = (each for story in stories for each in (*story.entries, *story.sources, *story.files))
    return DrawnChat(runs, {each.picture for each in entries if each.picture})


def _drawn(story: Story, by: str) -> str:
    drop_repeated_pictures(story)
    for entry in story.entries:
        entry.title = by if entry.kind == "person" else entry.title
    stretches = [(folded, list(some)) for folded, some in groupby(story.entries, lambda each: each.kind in _FOLDED)]
    return template("shared_run.html").render(story=story, stretches=stretches, by=by)
