"""What happens in a chat. The chat page, the command line and the history only render these.

Stored events must keep opening: add fields with defaults, and migrate anything else.
"""

from typing import Annotated, Protocol

from pydantic import Field, TypeAdapter

from footwork.core.events.base import BaseEvent, new_id
from footwork.core.events.guards import (
    ApprovalAnswered,
    ApprovalAsked,
    ApprovalKind,
    ControlChanged,
    Decision,
    Holder,
    PrivateSeen,
    SendBegun,
    SentValue,
    Shape,
    SiteOpenedByPerson,
    WriteBegun,
    WritesSettled,
)
from footwork.core.events.runs import (
    Job,
    LineChanged,
    PlaceChanged,
    RunEnded,
    RunStarted,
    SiteReply,
    Source,
    Status,
    Totals,
)
from footwork.core.events.talk import (
    MOST_PLAN_STEPS,
    Announced,
    Notice,
    PageNeed,
    PersonSaid,
    PlanUpdated,
    QuestionAsked,
    RepairOffered,
)
from footwork.core.events.work import (
    ActionDone,
    ActionStarted,
    AgentSaid,
    CodeRan,
    FileSaved,
    ModelCalled,
    RowsCounted,
    RowsCounting,
    TableHead,
    TextStreamed,
    TurnResumed,
    TurnStarted,
)

__all__ = [
    "EVENT",
    "MOST_PLAN_STEPS",
    "ActionDone",
    "ActionStarted",
    "AgentSaid",
    "Announced",
    "ApprovalAnswered",
    "ApprovalAsked",
    "ApprovalKind",
    "BaseEvent",
    "CodeRan",
    "ControlChanged",
    "Decision",
    "Event",
    "FileSaved",
    "Holder",
    "Job",
    "Journal",
    "LineChanged",
    "ModelCalled",
    "Notice",
    "PageNeed",
    "PersonSaid",
    "PlaceChanged",
    "PlanUpdated",
    "PrivateSeen",
    "QuestionAsked",
    "RepairOffered",
    "RowsCounted",
    "RowsCounting",
    "RunEnded",
    "RunStarted",
    "SendBegun",
    "SentValue",
    "Shape",
    "SiteOpenedByPerson",
    "SiteReply",
    "Source",
    "Status",
    "TableHead",
    "TextStreamed",
    "Totals",
    "TurnResumed",
    "TurnStarted",
    "WriteBegun",
    "WritesSettled",
    "new_id",
]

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
