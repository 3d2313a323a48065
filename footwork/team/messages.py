"""What agents hand to each other. The type of a message, never its words, decides what happens next."""

from typing import Literal

from autogen_agentchat.messages import BaseTextChatMessage

from footwork.core.events import Status


class KeepGoing(BaseTextChatMessage):
    type: Literal["KeepGoing"] = "KeepGoing"


class Question(BaseTextChatMessage):
    type: Literal["Question"] = "Question"
    plan: list[str] = []


class Ending(BaseTextChatMessage):
    type: Literal["Ending"] = "Ending"
    status: Status
