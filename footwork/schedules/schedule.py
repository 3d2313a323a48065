"""What a schedule does, and where it stands."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Json

from footwork.core.events import SentValue
from footwork.core.wording import shorten
from footwork.routines.standing_approval import Permit
from footwork.schedules.times import When


class SchedulePlan(BaseModel, frozen=True):
    """What the person confirms: a routine with its inputs, or a task with its team."""

    when: When
    routine: str = ""
    inputs: dict[str, str] = {}
    task: str = ""
    team: str
    named: list[str] = []
    """The task's sites that the person typed themselves."""
    private: bool = False
    """The task was written in a chat that had seen something private."""

    @property
    def title(self) -> str:
        return self.routine or shorten(self.task, 60)

    def to_confirm(self) -> list[SentValue]:
        what = [("Routine", self.routine), *self.inputs.items()]
        if not self.routine:
            what = [("Task", self.task), ("Team", self.team), ("Cost", "Each run uses the AI model")]
        lines = [("When", self.when.describe()), ("Next", "; ".join(self.when.coming())), *what]
        return [SentValue(label=label, value=value) for label, value in lines]


class ScheduleState(BaseModel):
    """The writes of a run that the person saw, and whether they may be sent again unasked."""

    routine: str
    """A digest of the routine as it was."""
    permit: Permit
    approved: bool | None = None


class Schedule(BaseModel):
    id: int
    chat_id: str | None
    """None once the person has deleted the chat."""
    plan: Json[SchedulePlan]
    paused: bool
    settled_at: datetime
    """Each time up to here has been run, skipped or reported as missed."""
    activity: Literal["", "running", "waiting"]
    news: str
    """What the person has not seen yet, to follow the title: "missed a time"."""
    standing: Json[ScheduleState] | None

    def describe_state(self) -> str:
        doing = {"running": "Running now. ", "waiting": "Waiting for you. "}.get(self.activity, "")
        news = f" It {self.news}." if self.news else ""
        return doing + ("Paused." if self.paused else f"Next: {self.plan.when.coming(1)[0]}.") + news
