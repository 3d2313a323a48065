"""What was allowed, what may have been sent, and who has the browser."""

from typing import Literal

from pydantic import BaseModel

from footwork.core.events.base import BaseEvent

ApprovalKind = Literal[
    "write", "address", "share", "tool", "network", "host_code", "remember", "schedule", "standing", "certificate",
    "shared_code",
]  # fmt: skip
"""To change something on a site; to reach a private host; to give a site that was not named what may be private;
to use a tool that is not read-only; to let code reach a host; to run code outside a sandbox; to keep a memory;
to add a schedule; to let a schedule send the same form in every run; to trust one certificate at one address; or to
run the code of another user's routine."""
Decision = Literal["approved", "site", "harmless", "declined"]
"""Yes; yes to all on that site for this task; yes, and it changes nothing, so do not ask about it again; no."""
Holder = Literal["team", "person", "nobody"]


class SentValue(BaseModel):
    label: str
    value: str
    old: str | None = None
    """What it was before, if it has been changed. Of a long text, this and `value` hold only the lines that differ."""
    is_hidden: bool = False
    """An amount, a recipient or a destination that would be sent, and that the page does not show."""


class Shape(BaseModel):
    """A kind of request on one site, whatever values it carries."""

    site: str
    key: str
    words: str
    """Such as: POST /api/list, after button 'Next'"""


class ApprovalAsked(BaseEvent):
    """All of it is plain text with secrets masked, and any of it may have come from a page."""

    type: Literal["approval_asked"] = "approval_asked"
    kind: ApprovalKind
    origin: str
    """Where it would go, such as https://shop.example, or the name of the tool."""
    action: str
    """What led to it, such as: Click 'Buy'"""
    headline: str = ""
    """For a write, the control and what it concerns, in the page's words: Pay · Birch Print · 240"""
    values: list[SentValue] = []
    details: list[SentValue] = []
    """Hidden fields and the request itself, to be folded away."""
    team_says: str = ""
    """The model's own sentence on what it will change. Nothing has checked it."""
    subject: Literal["press", "request", "drafts"] = "request"
    """A press that has not been made; what the page is trying to send; or that, and this document's later drafts."""
    shapes: list[Shape] = []
    """What the answer "harmless" would cover. With none, it is not offered."""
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
    by_program: str = ""
    """The name of the program that answered, with the right to."""
    cause: Literal["stop", "take_over", "message"] | None = None
    """What the person did instead of pressing Decline."""


class WriteBegun(BaseEvent):
    """An approved write, or a use of a tool that changes things, is about to go. The fields are those of its card."""

    type: Literal["write_begun"] = "write_begun"
    origin: str
    action: str
    headline: str = ""
    values: list[SentValue] = []
    details: list[SentValue] = []

    @classmethod
    def of(cls, request: ApprovalAsked) -> "WriteBegun":
        return cls(**{name: getattr(request, name) for name in ("origin", "action", "headline", "values", "details")})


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
    keeps_steps: bool = False
    """What the person does is logged. An older Footwork did not do that."""


class SiteOpenedByPerson(BaseEvent):
    """They typed its address into the live view."""

    type: Literal["site_opened_by_person"] = "site_opened_by_person"
    origin: str


class PrivateSeen(BaseEvent):
    """The team has seen a private or signed-in site."""

    type: Literal["private_seen"] = "private_seen"
    origin: str
