"""What happens in a chat. The chat page, the command line and the history only render these.

Stored events must keep opening: add fields with defaults, and migrate anything else.
"""

from datetime import UTC, datetime
from typing import Annotated, ClassVar, Literal, Protocol
from uuid import uuid4

from pydantic import BaseModel, Field, JsonValue, TypeAdapter, field_validator

from footwork.core.row_cards import Matching, RowCounts
from footwork.core.traces import Trace

Status = Literal["done", "needs_user", "stopped", "limit", "failed", "interrupted"]
ApprovalKind = Literal["write", "address", "share", "tool", "network", "host_code", "remember", "schedule", "standing"]
"""To change something on a site; to reach a private host; to give a site that was not named what may be private;
to use a tool that is not read-only; to let code reach a host; to run code outside a sandbox; to keep a memory;
to add a schedule; or to let a schedule send the same form in every run."""
Decision = Literal["approved", "site", "declined"]
Holder = Literal["team", "person", "nobody"]
MOST_PLAN_STEPS = 20


def new_id() -> str:
    return str(uuid4())


class BaseEvent(BaseModel):
    stored: ClassVar[bool] = True

    id: str = Field(default_factory=new_id)
    at: datetime = Field(default_factory=lambda: datetime.now(UTC))
    run: str | None = None
    """Filled in by the run's journal."""
    lane: str | None = None
    """For one of several surfers side by side, the id of its turn."""

    @field_validator("*")
    @classmethod
    def _storable(cls, value: object) -> object:
        """Half an emoji, as text that was cut short can hold, cannot be written as UTF-8."""
        return value.encode("utf-16", "surrogatepass").decode("utf-16", "replace") if isinstance(value, str) else value


class PersonSaid(BaseEvent):
    """A task, an answer or a correction."""

    type: Literal["person_said"] = "person_said"
    text: str
    files: list[str] = []
    """Attachments, by their names in the chat's workspace."""
    pressed: bool = False
    """The person pressed a button, and the text is what that means."""
    plan: list[str] = []
    """The steps that they approved."""


class Job(BaseModel):
    """Work that needs no team, such as a routine. It holds all that Continue needs to take it up again."""

    kind: str
    title: str
    given: dict[str, JsonValue] = {}

    @property
    def answers_in_plain_text(self) -> bool:
        """A routine's outputs are a page's own words, whether it is run by hand or by a schedule."""
        return self.kind in ("routine", "schedule") and "routine" in self.given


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


class TurnStarted(BaseEvent):
    """What follows, up to the next turn, is this agent's work."""

    type: Literal["turn_started"] = "turn_started"
    agent: str
    title: str
    inside: str | None = None
    """The id of the turn that this one is part of, when the agent belongs to a nested team."""


class TurnResumed(BaseEvent):
    """The turns inside this one are over, and what follows is its own work again."""

    type: Literal["turn_resumed"] = "turn_resumed"
    turn: str


class TextStreamed(BaseEvent):
    """All that the agent has written so far in its current reply. Empty when it starts over."""

    stored: ClassVar[bool] = False
    type: Literal["text_streamed"] = "text_streamed"
    text: str


class AgentSaid(BaseEvent):
    type: Literal["agent_said"] = "agent_said"
    text: str


class ActionStarted(BaseEvent):
    stored: ClassVar[bool] = False
    type: Literal["action_started"] = "action_started"
    title: str


class ActionDone(BaseEvent):
    """One browser action or tool call. The title and the detail are plain text for the person, with no refs."""

    type: Literal["action_done"] = "action_done"
    tool: str
    title: str
    """Such as: Clicked 'Save'"""
    detail: str = ""
    """What came of it, when that is more than the title says."""
    ok: bool = True
    url: str = ""
    page_title: str = ""
    is_reloadable: bool = True
    """False when loading that address again could repeat a write."""
    screenshot: str | None = None
    trace: Trace | None = None


class CodeRan(BaseEvent):
    type: Literal["code_ran"] = "code_ran"
    language: Literal["python", "sh"]
    code: str
    output: str
    ok: bool


class TableHead(BaseModel):
    """The start of a table, as plain text."""

    header: list[str]
    rows: list[list[str]]
    total_rows: int
    total_columns: int


class FileSaved(BaseEvent):
    """A new or changed file in the chat's workspace, to be offered to the person."""

    type: Literal["file_saved"] = "file_saved"
    name: str
    picture: str | None = None
    """A copy among the screenshots, which stays as it is when the file is written again."""
    table: TableHead | None = None


class PageNeed(BaseModel):
    """What the open page wants that only the person should give."""

    kind: Literal["sign_in", "code", "captcha"]
    origin: str


class QuestionAsked(BaseEvent):
    type: Literal["question_asked"] = "question_asked"
    text: str
    need: PageNeed | None = None
    plan: list[str] = []
    """The steps, when the question is whether to go ahead with them."""
    go_on: str = ""
    """The label of a button for having nothing to add, when the question allows that."""
    choices: list[str] = []
    """The labels of buttons, each of which answers with its words."""
    matching: Matching | None = None


class PlanUpdated(BaseEvent):
    type: Literal["plan_updated"] = "plan_updated"
    steps: list[str]
    done: list[int] = []
    """The numbers of the steps that are ticked off, from 1."""


class SentValue(BaseModel):
    label: str
    value: str


class ApprovalAsked(BaseEvent):
    """All of it is plain text with secrets masked, and any of it may have come from a page."""

    type: Literal["approval_asked"] = "approval_asked"
    kind: ApprovalKind
    origin: str
    """Where it would go, such as https://shop.example, or the name of the tool."""
    action: str
    """What led to it, such as: Click 'Buy'"""
    values: list[SentValue] = []
    only_packages: bool = False
    """Footwork fetches packages from there, and the code gets no connection of its own."""
    may_repeat: str = ""
    """What led to an earlier write like this one, which was cut off and may have arrived."""
    screenshot: str | None = None


class ApprovalAnswered(BaseEvent):
    type: Literal["approval_answered"] = "approval_answered"
    approval: str
    decision: Decision
    by_person: bool = True


class WriteBegun(BaseEvent):
    """An approved write, or a use of a tool that changes things, is about to go. The fields are those of its card."""

    type: Literal["write_begun"] = "write_begun"
    origin: str
    action: str
    values: list[SentValue] = []

    @classmethod
    def of(cls, request: ApprovalAsked) -> "WriteBegun":
        return cls(origin=request.origin, action=request.action, values=request.values)


class WritesSettled(BaseEvent):
    """What came of them is stored."""

    type: Literal["writes_settled"] = "writes_settled"
    writes: list[str]


class ControlChanged(BaseEvent):
    type: Literal["control_changed"] = "control_changed"
    holder: Holder


class LineChanged(BaseEvent):
    """The run has to wait for its turn, or its turn has come."""

    type: Literal["line_changed"] = "line_changed"
    waiting: bool


class PlaceChanged(BaseEvent):
    stored: ClassVar[bool] = False
    type: Literal["place_changed"] = "place_changed"
    place: int
    """In the line of runs, from 1."""


class SiteOpenedByPerson(BaseEvent):
    """They typed its address into the live view."""

    type: Literal["site_opened_by_person"] = "site_opened_by_person"
    origin: str


class PrivateSeen(BaseEvent):
    """The team has seen a private or signed-in site."""

    type: Literal["private_seen"] = "private_seen"
    origin: str


class Notice(BaseEvent):
    """One plain sentence about a fault that the run is recovering from."""

    type: Literal["notice"] = "notice"
    text: str


class SendBegun(BaseEvent):
    """A routine is about to do a step that may commit something."""

    type: Literal["send_begun"] = "send_begun"
    called_off: bool = False
    """It ended with nothing sent after all."""


class RepairOffered(BaseEvent):
    """A model mended a routine's steps for this run. `before` and `after` are the routine, as JSON."""

    type: Literal["repair_offered"] = "repair_offered"
    routine: str
    changes: list[str]
    before: str
    after: str


class Announced(BaseEvent):
    """Plain words from Footwork itself that belong to no run, such as that a scheduled one was missed."""

    type: Literal["announced"] = "announced"
    text: str


class RowsCounting(BaseEvent):
    stored: ClassVar[bool] = False
    type: Literal["rows_counting"] = "rows_counting"
    counts: RowCounts


class RowsCounted(BaseEvent):
    """How far a batch had come when its run ended."""

    type: Literal["rows_counted"] = "rows_counted"
    counts: RowCounts


class ModelCalled(BaseEvent):
    type: Literal["model_called"] = "model_called"
    model: str
    input_tokens: int
    cached_tokens: int
    output_tokens: int
    dollars: float | None
    """None when the model's price is not known."""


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
    """What a page showed after a write, as plain text that code took from it."""

    url: str
    action: str
    text: str


class Totals(BaseModel):
    steps: int = 0
    seconds: float = 0
    """Time spent working, without the time spent waiting for the person."""
    model_calls: int = 0
    tokens: int = 0
    dollars: float | None = None
    """The cost of the calls whose price is known; None when there were none."""
    unpriced_calls: int = 0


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
    totals: Totals = Totals()
    needs_model: bool = False
    """Choosing a model or a key is the way on."""
    keeps_question: bool = False
    """Footwork closed while a question was open, and an answer still takes the work up."""


Event = Annotated[
    PersonSaid
    | RunStarted
    | TurnStarted
    | TurnResumed
    | TextStreamed
    | AgentSaid
    | ActionStarted
    | ActionDone
    | CodeRan
    | FileSaved
    | QuestionAsked
    | PlanUpdated
    | ApprovalAsked
    | ApprovalAnswered
    | WriteBegun
    | WritesSettled
    | ControlChanged
    | LineChanged
    | PlaceChanged
    | SiteOpenedByPerson
    | PrivateSeen
    | Notice
    | SendBegun
    | RepairOffered
    | Announced
    | RowsCounting
    | RowsCounted
    | ModelCalled
    | RunEnded,
    Field(discriminator="type"),
]
EVENT: TypeAdapter[Event] = TypeAdapter(Event)


class Journal(Protocol):
    """Where a run writes what happens."""

    def emit(self, event: Event) -> None: ...

    def keep_screenshot(self, jpeg: bytes) -> str:
        """Store the picture, and return the name that an event refers to it by."""
        ...
