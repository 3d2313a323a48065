"""What a team or a routine does, step by step."""

from typing import ClassVar, Literal

from footwork.core.events.base import BaseEvent
from footwork.core.events.messages import RowCounts, TableHead
from footwork.core.traces import Trace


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
    by_person: bool = False
    """They did it themselves, in the live view."""


class CodeRan(BaseEvent):
    type: Literal["code_ran"] = "code_ran"
    language: Literal["python", "sh"]
    code: str
    output: str
    ok: bool
    in_kernel: bool = False
    """It could use the variables of earlier blocks."""


class FileSaved(BaseEvent):
    """A new or changed file in the chat's workspace, to be offered to the person."""

    type: Literal["file_saved"] = "file_saved"
    name: str
    picture: str | None = None
    """A copy among the screenshots, which stays as it is when the file is written again."""
    table: TableHead | None = None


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
