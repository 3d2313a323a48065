"""The one card that shows how far a batch is. It moves down past whatever has been said since."""

from chainlit.element import ElementDict
from chainlit.step import StepDict

from footwork.chat.showing.markdown import as_plain_text
from footwork.chat.showing.sheet import AUTHOR, Sheet
from footwork.core.events import RowsCounted, RowsCounting
from footwork.core.wording import duration


class RowsCard:
    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._step: StepDict | None = None
        self._card: ElementDict | None = None

    def show(self, event: RowsCounting | RowsCounted) -> None:
        sheet, counts, is_live = self._sheet, event.counts, isinstance(event, RowsCounting)
        if self._step and not (is_live and self._step["id"] == next(reversed(sheet.steps))):
            sheet.remove_card(self._card)
            sheet.remove_step(self._step)
            self._step = None
        step = self._step or sheet.step(
            event, event.id, "assistant_message", AUTHOR, output=as_plain_text(counts.title)
        )
        self._card = sheet.card(
            step["id"],
            "Rows",
            words=counts.describe(),
            timeLeft=duration(counts.seconds_left) if is_live and counts.seconds_left else None,
            **counts.model_dump(exclude={"title", "seconds_left"}),
        )
        self._step = step if is_live else None
