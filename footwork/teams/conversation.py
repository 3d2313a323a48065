"""A chat's conversation as the team remembers it, saved after every step in a format that owes nothing to AutoGen.

It only grows at the end, and is trimmed in large, rare steps, so that a provider can cache the start of a prompt.
"""

from collections.abc import Collection
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from footwork.core.arguments import ToolCall
from footwork.core.events import PlanUpdated, new_id
from footwork.core.wording import shorten

PERSON = "person"
FOOTWORK = "footwork"
CUT_OFF = "This was started but cut off, so it may or may not have happened. Look before you repeat it."

_MOST_STEPS, _STEPS_KEPT = 20, 6
_OUTLINE_LINES, _OUTLINE_CHANGES = 30, 60
_LONG_RESULT = 1_500
_MOST_READING, _READING_KEPT = 48_000, 24_000
_MOST_REMARKS, _REMARKS_KEPT = 24, 12


class Said(BaseModel):
    kind: Literal["said"] = "said"
    id: str = Field(default_factory=new_id)
    source: str
    text: str
    files: list[str] = []
    output_for: str | None = None
    """The agent whose code printed it."""


class Attempt(BaseModel):
    """One tool call and its result."""

    call: ToolCall
    title: str = ""
    result: str = "Not run."
    ok: bool = False
    change: str = ""
    """What it sent, and what the site confirmed that with."""


class RememberedStep(BaseModel):
    """One reply with actions. Each call has a result from the start, so a run may be cut off anywhere."""

    kind: Literal["step"] = "step"
    agent: str = "web_surfer"
    text: str
    attempts: list[Attempt]


class Outline(BaseModel):
    """All that is left of old steps."""

    kind: Literal["outline"] = "outline"
    lines: list[str]
    changes: list[str] = []
    """These outlast the lines, so that no change is made twice or forgotten in the answer."""


Entry = Annotated[Said | RememberedStep | Outline, Field(discriminator="kind")]


class Plan(BaseModel):
    steps: list[str]
    done: list[int] = []

    def tick(self, numbers: list[int]) -> None:
        self.done = sorted({*self.done, *numbers} & set(range(1, len(self.steps) + 1)))

    def as_text(self) -> str:
        steps = enumerate(self.steps, 1)
        return "\n".join(f"{number}. {step}{' (done)' if number in self.done else ''}" for number, step in steps)

    def as_event(self) -> PlanUpdated:
        return PlanUpdated(steps=self.steps, done=self.done)


class AgentState(BaseModel):
    """What a Python agent saved after its latest whole turn."""

    made_by: str
    """Its class or factory then. Another would not know the format."""
    state: dict[str, Any]
    handed: list[str]
    """The ids of the messages that it had been given."""
    handed_over_by: str | None = None
    """The member of an AutoGen team whose handoff ended the turn."""


class Conversation(BaseModel):
    version: Literal[1] = 1
    entries: list[Entry] = []
    notes: list[str] = []
    plan: Plan | None = None
    last_heard: str | None = None
    """The id of the person's latest message that is in here."""
    originals: dict[str, dict[str, str]] = {}
    """For each agent, the providers' own replies that must be sent back."""
    at_work: str | None = None
    """The agent that last had the work, and takes it up again after a question or a stop."""
    was_complete: bool = True
    """Of the latest answer, which the person may accept only after a restart."""
    teams: dict[str, "Conversation"] = {}
    """Those of nested teams."""
    taken_in: list[str] = []
    """In a nested team's conversation, the ids of what it has been told from outside."""
    states: dict[str, AgentState] = {}

    def said(self) -> list[Said]:
        return [entry for entry in self.entries if isinstance(entry, Said)]

    def among(self, ids: Collection[str], *, or_by: str) -> list[Entry]:
        """These messages, and one agent's own work with the output of its code."""

        def is_kept(entry: Entry) -> bool:
            if isinstance(entry, Said):
                return entry.id in ids or or_by in (entry.source, entry.output_for)
            return isinstance(entry, RememberedStep) and entry.agent == or_by

        return list(filter(is_kept, self.entries))

    def trim(self) -> None:
        self._fold_old_steps()
        self._drop_old_reading()
        self._drop_old_output()
        self._drop_old_remarks()

    def _steps(self) -> list[RememberedStep]:
        return [entry for entry in self.entries if isinstance(entry, RememberedStep)]

    def _fold_old_steps(self) -> None:
        steps = self._steps()
        if len(steps) <= _MOST_STEPS:
            return
        old = {id(step) for step in steps[:-_STEPS_KEPT]}
        entries: list[Entry] = []
        for entry in self.entries:
            if isinstance(entry, RememberedStep) and id(entry) in old:
                lines = [shorten(each.title, 100) for each in entry.attempts if each.title]
                entry = Outline(lines=lines, changes=[each.change for each in entry.attempts if each.change])
            if isinstance(entry, Outline) and entries and isinstance(entries[-1], Outline):
                entries[-1].lines += entry.lines
                entries[-1].changes += entry.changes
            else:
                entries.append(entry)
        room, room_for_changes = _OUTLINE_LINES, _OUTLINE_CHANGES
        for entry in reversed(entries):
            if isinstance(entry, Outline):
                entry.lines = entry.lines[-room:] if room else []
                entry.changes = entry.changes[-room_for_changes:] if room_for_changes else []
                room, room_for_changes = room - len(entry.lines), room_for_changes - len(entry.changes)
        self.entries = [entry for entry in entries if not isinstance(entry, Outline) or entry.lines or entry.changes]

    def _drop_old_reading(self) -> None:
        steps = self._steps()
        size = sum(len(each.result) for step in steps for each in step.attempts if len(each.result) > _LONG_RESULT)
        if size <= _MOST_READING:
            return
        # The model has not seen the latest step's results yet.
        for attempt in (each for step in steps[:-1] for each in step.attempts):
            if size > _READING_KEPT and len(attempt.result) > _LONG_RESULT:
                size -= len(attempt.result)
                attempt.result = _trimmed(attempt.result)

    def _drop_old_output(self) -> None:
        outputs = [said for said in self.said() if said.output_for and len(said.text) > _LONG_RESULT]
        if sum(len(output.text) for output in outputs) > _MOST_READING:
            for output in outputs[:-1]:
                output.text = _trimmed(output.text)

    def _drop_old_remarks(self) -> None:
        """What the person said is never dropped."""
        remarks = [said for said in self.said() if said.source != PERSON]
        if len(remarks) > _MOST_REMARKS:
            old = {id(remark) for remark in remarks[:-_REMARKS_KEPT]}
            self.entries = [entry for entry in self.entries if id(entry) not in old]


def _trimmed(text: str) -> str:
    return f"{text[:200]}\n(The rest was trimmed. Ask again if you need it.)"
