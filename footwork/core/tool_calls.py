"""How a tool is described to a model, and how the model asks for it."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class ToolSpec:
    name: str
    description: str
    parameters: dict[str, Any]
    """A JSON schema."""


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: str
    """JSON as the model wrote it, so possibly malformed."""


@dataclass(frozen=True)
class ToolResult:
    call_id: str
    name: str
    text: str
