"""A run's start, its wait in line, and its end."""

from datetime import datetime
from typing import ClassVar, Literal

from pydantic import BaseModel, JsonValue

from footwork.core.events.approvals import SentValue
from footwork.core.events.base import BaseEvent

Status = Literal["done", "incomplete", "needs_user", "stopped", "limit", "failed", "interrupted"]


class Job(BaseModel):
    """Work that needs no team, such as a routine. It holds all that Continue needs to take it up again."""

    kind: str
    title: str
    given: dict[str, JsonValue] = {}

    @property
    def is_recording(self) -> bool:
        """The person shows a chore, which can then be saved as a routine."""
        return self.kind == "recording"

    @property
    def runs_routine(self) -> bool:
        return "routine" in self.given

    @property
    def answers_in_plain_text(self) -> bool:
        """A routine's outputs are a page's own words, whether it is run by hand or by a schedule."""
        return self.kind in ("routine", "schedule") and self.runs_routine


class RunStarted(BaseEvent):
    type: Literal["run_started"] = "run_started"
    team: str
    tour: str | None = None
    """The name of the tour, when a script stands in for the model."""
    continued: bool = False
    """It was started by the Continue button, with no new message."""
    answered: bool = False
    """It was started by the answer to a question that outlived the run before."""
    plan_first: bool = False
    job: Job | None = None
    called_by: str = ""
    """The program that started it, if a person did not."""
    output_schema: dict[str, JsonValue] | None = None


class LineChanged(BaseEvent):
    """The run has to wait for its turn, or its turn has come."""

    type: Literal["line_changed"] = "line_changed"
    waiting: bool


class PlaceChanged(BaseEvent):
    stored: ClassVar[bool] = False
    type: Literal["place_changed"] = "place_changed"
    place: int
    """In the line of runs, from 1."""


class Source(BaseModel):
    """A quote in an answer, as plain text. Sources are numbered by their order, from 1."""

    url: str
    """The address of the page, or the name of the file, that it is said to be from."""
    text: str
    found: bool
    """Whether that page showed these words. It does not say that they are true."""
    title: str = ""
    read_at: datetime | None = None
    picture: str | None = None
    """Among the screenshots, with the quote highlighted."""
    caption: str = ""
    """What the picture is."""


class SiteReply(BaseModel):
    """One line of a run's receipt: an approved change and the site's reply, as plain text that code put together."""

    url: str
    action: str
    text: str
    """The site's own notice. Empty when it gave none."""
    headline: str = ""
    values: list[SentValue] = []
    """With the headline, as on its card."""
    outcome: Literal["sent", "draft", "unclear", "error", "unseen"] = "sent"
    """It left the browser; it did so as a draft; it did, and may have been no change; the site answered it with an
    error or not at all; or the press was made, and nothing was seen to leave."""


class Totals(BaseModel):
    steps: int = 0
    seconds: float = 0
    """Time spent working, without the time spent waiting for the person."""
    model_calls: int = 0
    tokens: int = 0
    dollars: float | None = None
    """The cost of the calls whose price is known; None when there were none."""
    unpriced_calls: int = 0
    estimated_dollars: float = 0
    """What those calls count as towards the spending limit."""


class RunEnded(BaseEvent):
    type: Literal["run_ended"] = "run_ended"
    status: Status
    answer: str
    """The answer, the open question, or what went wrong."""
    files: list[str] = []
    sources: list[Source] = []
    unseen_links: list[str] = []
    """The addresses in the answer that no page, file or message had shown."""
    replies: list[SiteReply] = []
    outputs: dict[str, str] = {}
    """What a routine read, by name."""
    data: JsonValue = None
    """The result, if the run was given a schema and this fits it."""
    totals: Totals = Totals()
    needs_model: bool = False
    """Choosing a model or a key is the way on."""
    keeps_question: bool = False
    """Footwork closed while a question was open, and an answer still takes the work up."""
