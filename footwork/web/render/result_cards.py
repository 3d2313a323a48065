"""The cards that show a run's results: its sources and changes, its buttons, its files and its rows."""

from typing import Any

from chainlit.element import ElementDict
from chainlit.step import StepDict

from footwork.core.events import (
    ActionDone,
    Event,
    FileSaved,
    Job,
    RepairOffered,
    RowsCounted,
    RowsCounting,
    RunEnded,
    RunStarted,
)
from footwork.core.turn_heading import AUTHOR
from footwork.core.wording import count, duration
from footwork.evidence.receipt_and_sources import describe_outcome, is_in_doubt
from footwork.routines.editing.pointing import what_to_mend
from footwork.web.render.markdown import as_plain_text
from footwork.web.render.question_cards import as_props
from footwork.web.render.step_list import StepList

_MOST_PICTURES = 6
_MOST_TABLES = 3


def show_images(step_list: StepList, message_id: str, markdown: str) -> None:
    """The chat's own pictures that a message embeds. In its text, each is a link."""
    step, query = step_list.steps[message_id].copy(), step_list.files.ticket_query
    if files := step_list.files.pictures_in(markdown)[:_MOST_PICTURES]:
        # As elements, they would stand below the message's buttons.
        step["output"] += "".join(f"\n\n![Picture {as_plain_text(each.name)}]({each.picture}{query})" for each in files)
        step_list.put(step)


def show_sources(step_list: StepList, ended: RunEnded) -> None:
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
        step_list.card(ended.id, "Sources", pictures=f"/footwork/chats/{step_list.chat_id}/screenshots/", **shown)


class RunActions:
    """Offers the buttons under an answer: to export the run, save it as a routine or keep a repair."""

    def __init__(self, step_list: StepList) -> None:
        self._step_list = step_list
        self.job: Job | None = None
        """The latest run's."""
        self._used_browser = False
        self._repair: RepairOffered | None = None

    def hear(self, event: Event) -> None:
        match event:
            case RunStarted():
                self.job = event.job
                self._used_browser &= event.continued
            case RepairOffered():
                self._repair = event
            case ActionDone(ok=True) if event.url:
                self._used_browser = True

    def offer(self, ended: RunEnded) -> None:
        if self._repair and self._repair.run == ended.run:
            self._step_list.card(ended.id, "Repair", **self._repair.model_dump(include={"run", "routine", "changes"}))
        can_be_routine = ended.status == "done" and self._used_browser and (not self.job or self.job.is_recording)
        if ended.status == "done" or ended.totals.steps:
            offers: dict[str, Any] = {"canBeRoutine": can_be_routine, "mend": what_to_mend(self.job, ended)}
            self._step_list.card(ended.id, "RunActions", chat=self._step_list.chat_id, run=ended.run, **offers)


class SavedFiles:
    """One message that gathers the files saved in a row, with previews of the first few."""

    def __init__(self, step_list: StepList, message_id: str) -> None:
        self.message_id = message_id
        self._step_list = step_list
        self._names: set[str] = set()
        self._pictures: set[str] = set()
        self._tables: set[str] = set()

    def add(self, saved: FileSaved) -> None:
        step_list, name = self._step_list, saved.name
        self._names.add(name)
        if saved.picture:
            self._pictures.add(name)
            if len(self._pictures) <= _MOST_PICTURES:
                step_list.picture_of(self.message_id, step_list.files[name], size="large")
        if saved.table:
            self._tables.add(name)
            if len(self._tables) <= _MOST_TABLES:
                step_list.card(self.message_id, "Table", key=name, name=name, **saved.table.model_dump())
        step_list.file(self.message_id, name)
        what = as_plain_text(name) if len(self._names) == 1 else count(len(self._names), "file")
        is_cut = len(self._pictures) > _MOST_PICTURES or len(self._tables) > _MOST_TABLES
        more = ". The first few are shown, and all can be downloaded." if is_cut else ""
        step_list.put(step_list.steps[self.message_id], output=step_list.marked(f"I saved {what}{more}"))


class RowsCard:
    """The progress of a batch, kept at the end of the chat."""

    def __init__(self, step_list: StepList) -> None:
        self._step_list = step_list
        self._step: StepDict | None = None
        self._card: ElementDict | None = None

    def show(self, event: RowsCounting | RowsCounted) -> None:
        step_list, counts, is_live = self._step_list, event.counts, isinstance(event, RowsCounting)
        if self._step and not (is_live and self._step["id"] == next(reversed(step_list.steps))):
            step_list.remove_card(self._card)
            step_list.remove_step(self._step)
            self._step = None
        step = self._step or step_list.step(
            event, event.id, "assistant_message", AUTHOR, output=as_plain_text(counts.title)
        )
        self._card = step_list.card(
            step["id"],
            "Rows",
            words=counts.describe(),
            timeLeft=duration(counts.seconds_left) if is_live and counts.seconds_left else None,
            **counts.model_dump(exclude={"title", "seconds_left"}),
        )
        self._step = step if is_live else None
