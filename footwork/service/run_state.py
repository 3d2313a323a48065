"""Where a run stands, as a program is told it. It is worked out from the chat's events alone."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Literal

from pydantic import BaseModel, Field, JsonValue

from footwork.core.event_wording import describe_approval
from footwork.core.events import (
    ApprovalAnswered,
    ApprovalAsked,
    Event,
    QuestionAsked,
    RunEnded,
    RunStarted,
    SiteReply,
    Source,
    Status,
    Totals,
)
from footwork.core.wording import with_steps
from footwork.policy.run_limits import Tally
from footwork.runs.crash_recovery import Unfinished


class RunState(BaseModel):
    """Where a run stands. Once it has ended, this is its result."""

    # Not docstrings, which Pydantic takes a tenth of a second to find, at every start.
    run: str = Field(description="The run's id.")
    status: Status | Literal["running"] = Field(
        description="It is `running` until the run ends, also while it waits for an answer."
    )
    answer: str = Field(
        default="", description="The answer, the open question, the change that awaits approval, or what went wrong."
    )
    data: JsonValue = Field(
        default=None, description="If a schema was given and the run is `done`, the result as data that fits it."
    )
    card: ApprovalAsked | None = Field(default=None, description="The approval that the run is waiting for.")
    question: QuestionAsked | None = Field(default=None, description="The question that the run is waiting on.")
    link: str = Field(default="", description="The run's chat, where a person can watch and answer.")
    files: list[str] = Field(default=[], description="The paths of the files that the run downloaded or made.")
    sources: list[Source] = Field(default=[], description="The answer's quotes, and whether each was found.")
    unseen_links: list[str] = Field(
        default=[], description="The addresses in the answer that no page, file or message had shown."
    )
    replies: list[SiteReply] = Field(default=[], description="The approved changes, each with the site's reply.")
    outputs: dict[str, str] = Field(default={}, description="What a routine read, by name.")
    totals: Totals = Totals()
    next_run: str | None = Field(
        default=None, description="The run that came after it in the chat, as when a person has pressed Continue."
    )

    @property
    def is_waiting(self) -> bool:
        return self.status == "running" and bool(self.card or self.question)


def state_of(run: str, history: Sequence[Event], link: str) -> RunState:
    own = [event for event in history if event.run == run]
    runs = [event.run for event in history if isinstance(event, RunStarted)]
    after = next(iter(runs[runs.index(run) + 1 :]), None) if run in runs else None
    if ended := next((event for event in reversed(own) if isinstance(event, RunEnded)), None):
        fields = {name: value for name, value in ended if name in RunState.model_fields}
        return RunState(**fields, link=link, next_run=after)
    tally, unfinished = Tally(), Unfinished()
    for event in own:
        tally.add(event)
        unfinished.hear(event)
    answered = {event.approval for event in own if isinstance(event, ApprovalAnswered)}
    card = next((event for event in own if isinstance(event, ApprovalAsked) and event.id not in answered), None)
    question = unfinished.question
    answer = describe_approval(card) if card else _in_words(question) if question else ""
    totals = tally.totals(datetime.now(UTC))
    return RunState(run=run, status="running", answer=answer, card=card, question=question, link=link, totals=totals)


def _in_words(question: QuestionAsked) -> str:
    if question.matching:
        return f"{question.text}\n{question.matching.describe()}"
    return with_steps(question.text, question.plan or question.choices)
