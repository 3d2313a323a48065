"""What agents hand to each other. The type of a message, never its words, decides what happens next."""

from typing import Literal

from autogen_agentchat.messages import BaseTextChatMessage, TextMessage
from markdown_it import MarkdownIt

from footwork.core.events import Status
from footwork.sandbox.code import Code
from footwork.teams.conversation import Said

_PYTHON = ("python", "python3", "py")
_SHELL = ("sh", "bash", "shell")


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


def code_in(reply: str) -> list[Code]:
    """Read as Markdown, so that it is the very blocks that the person is shown, with any backticks inside them."""
    fences = (token for token in MarkdownIt().parse(reply) if token.type == "fence" and token.content.strip())
    blocks = (((fence.info.lower().split() or [""])[0], fence.content) for fence in fences)
    return [Code("python" if name in _PYTHON else "sh", source) for name, source in blocks if name in _PYTHON + _SHELL]
