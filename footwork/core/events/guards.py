"""What was allowed, what may have been sent, and who has the browser."""

from typing import Literal

from pydantic import BaseModel

from footwork.core.events.base import BaseEvent

ApprovalKind = Literal["write", "address", "share", "tool", "network", "host_code", "remember", "schedule", "standing"]
"""To change something on a site; to reach a private host; to give a site that was not named what may be private;
to use a tool that is not read-only; to let code reach a host; to run code outside a sandbox; to keep a memory;
to add a schedule; or to let a schedule send the same form in every run."""
Decision = Literal["approved", "site", "declined"]
Holder = Literal["team", "person", "nobody"]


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


class SendBegun(BaseEvent):
    """A routine is about to do a step that may commit something."""

    type: Literal["send_begun"] = "send_begun"
    called_off: bool = False
    """It ended with nothing sent after all."""


class ControlChanged(BaseEvent):
    type: Literal["control_changed"] = "control_changed"
    holder: Holder


class SiteOpenedByPerson(BaseEvent):
    """They typed its address into the live view."""

    type: Literal["site_opened_by_person"] = "site_opened_by_person"
    origin: str


class PrivateSeen(BaseEvent):
    """The team has seen a private or signed-in site."""

    type: Literal["private_seen"] = "private_seen"
    origin: str
