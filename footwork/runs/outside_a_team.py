"""A model call that no agent makes."""

from footwork.core.events import Journal, ModelCalled, Notice
from footwork.models.protocol import Listener


def counting(journal: Journal) -> Listener:
    """So that it counts as the team's calls do."""
    return Listener(
        on_notice=lambda text: journal.emit(Notice(text=text)),
        on_usage=lambda usage: journal.emit(ModelCalled(**vars(usage))),
    )
