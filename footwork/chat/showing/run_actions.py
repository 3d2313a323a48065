"""The row of buttons under a run's answer."""

from footwork.chat.showing.sheet import Sheet
from footwork.core.events import ActionDone, Event, Job, RepairOffered, RunEnded, RunStarted


class RunActions:
    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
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
            self._sheet.card(ended.id, "Repair", **self._repair.model_dump(include={"run", "routine", "changes"}))
        can_be_routine = ended.status == "done" and self._used_browser and not self.job
        if ended.status == "done" or ended.totals.steps:
            self._sheet.card(
                ended.id, "RunActions", chat=self._sheet.chat_id, run=ended.run, canBeRoutine=can_be_routine
            )
