"""What agents hand to each other. The type of a message, never its words, decides what happens next."""

from typing import Literal

from autogen_agentchat.messages import BaseTextChatMessage, TextMessage

from footwork.core.events import Status
from footwork.teams.conversation import Said


class KeepGoing(BaseTextChatMessage):
    type: Literal["KeepGoing"] = "KeepGoing"
    content: str = "Going on."
    to: str | None = None
    after_person: bool = False
    """The person has just spoken, so the work goes to someone who can hear them."""


class CodeOutput(BaseTextChatMessage):
    type: Literal["CodeOutput"] = "CodeOutput"
    author: str
    ok: bool


class Question(BaseTextChatMessage):
    type: Literal["Question"] = "Question"
    plan: list[str] = []


class Ending(BaseTextChatMessage):
    type: Literal["Ending"] = "Ending"
    status: Status


OWN_TYPES: tuple[type[BaseTextChatMessage], ...] = (KeepGoing, CodeOutput, Question, Ending)


def as_message(said: Said) -> TextMessage:
    return TextMessage(id=said.id, source=said.source, content=said.text)
