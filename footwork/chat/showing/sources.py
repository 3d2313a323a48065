"""What a run changed, and its answer's sources, as a card under that answer."""

from footwork.chat.showing.sheet import Sheet
from footwork.chat.showing.values import as_props
from footwork.core.events import RunEnded
from footwork.evidence.wording import describe_outcome, is_in_doubt


def show_sources(sheet: Sheet, ended: RunEnded) -> None:
    if ended.sources or ended.replies or ended.unseen_links:
        shown = ended.model_dump(mode="json", include={"sources", "unseen_links"})
        shown["changes"] = [
            {
                "headline": each.headline or each.action,
                "url": each.url,
                "values": as_props(each.values),
                "outcome": describe_outcome(each),
                "isInDoubt": is_in_doubt(each),
                "reply": each.text,
            }
            for each in ended.replies
        ]
        sheet.card(ended.id, "Sources", pictures=f"/footwork/chats/{sheet.chat_id}/screenshots/", **shown)
