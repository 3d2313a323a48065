"""What the rest of Footwork knows about a model. Importing this does not import pydantic-ai."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

from footwork.core.arguments import ToolCall, ToolResult, ToolSpec

PRESENT = "\n\n--- Now ---\n"
"""In a tool's result, what parts its own text from the fleeting message that is sent inside it."""
PICTURE_LEFT_OUT = "(A picture was left out here, because this model reads text only.)"


@dataclass(frozen=True)
class Picture:
    data: bytes
    media_type: str = "image/jpeg"


@dataclass(frozen=True)
class Instructions:
    text: str


@dataclass(frozen=True)
class FromUser:
    parts: tuple[str | Picture, ...]
    fleeting: bool = False
    """The next request will not repeat this message, so it is not cached. After calls, it goes inside their results.

    Only more messages of this class may follow it, and those stay the user's.
    """


@dataclass(frozen=True)
class FromModel:
    text: str = ""
    calls: tuple[ToolCall, ...] = ()
    original: str | None = None
    """The provider's own reply as opaque text, when it holds reasoning or signatures that must be sent back."""


@dataclass(frozen=True)
class FromTools:
    results: tuple[ToolResult, ...]


Message = Instructions | FromUser | FromModel | FromTools


def text_in(messages: Iterable[Message]) -> str:
    return "\n".join(map(_text_of, messages))


def pictures_in(messages: Iterable[Message]) -> list[Picture]:
    parts = (part for message in messages if isinstance(message, FromUser) for part in message.parts)
    return [part for part in parts if isinstance(part, Picture)]


def _text_of(message: Message) -> str:
    match message:
        case FromUser(parts):
            return "\n".join(part for part in parts if isinstance(part, str))
        case FromTools(results):
            return "\n".join(result.text for result in results)
        case FromModel(text, calls):
            return "\n".join([text, *(f"{each.name} {each.arguments}" for each in calls)])
    return message.text


@dataclass(frozen=True)
class Usage:
    model: str
    input_tokens: int = 0
    """Including the cached ones."""
    cached_tokens: int = 0
    output_tokens: int = 0
    dollars: float | None = None


def _ignore(_: object) -> None:
    pass


@dataclass(frozen=True)
class Listener:
    """Hears about a request while it is under way."""

    on_text: Callable[[str], None] = _ignore
    """All the reply's text so far. Empty when a failed attempt is thrown away."""
    on_notice: Callable[[str], None] = _ignore
    """One plain sentence about a wait, a retry or a change of model."""
    on_usage: Callable[[Usage], None] = _ignore
    """Once for each attempt that the provider may charge for."""


class Model(Protocol):
    @property
    def name(self) -> str: ...

    async def reply(self, messages: Sequence[Message], tools: Sequence[ToolSpec], listener: Listener) -> FromModel:
        """A whole reply that has text or calls, or else a FootworkError. Cancelling ends the request at once."""
        ...
