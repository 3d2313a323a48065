"""An answer's sources, and what sites replied to its writes, as a card under it."""

from footwork.chat.showing.sheet import Sheet
from footwork.core.events import RunEnded


def show_sources(sheet: Sheet, ended: RunEnded) -> None:
    if ended.sources or ended.replies or ended.unseen_links:
        shown = ended.model_dump(mode="json", include={"sources", "replies", "unseen_links"})
        sheet.card(ended.id, "Sources", pictures=f"/footwork/chats/{sheet.chat_id}/screenshots/", **shown)
