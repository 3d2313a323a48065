"""What a Python function and a server's tool have in common."""

import re
from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, TypeVar

from pydantic import PositiveFloat

from footwork.core.arguments import ToolSpec
from footwork.core.errors import FootworkError
from footwork.core.settings import FromEnvironment
from footwork.store.workspace import Workspace

Function = TypeVar("Function", bound=Callable[..., object])

WORKSPACE: ContextVar[Workspace] = ContextVar("workspace")


class ToolSettings(FromEnvironment):
    tool_timeout: PositiveFloat = 60


@dataclass(frozen=True)
class Tool:
    spec: ToolSpec
    read_only: bool
    parse: Callable[[str], dict[str, Any]]
    """From the model's JSON to all the arguments; raises MalformedCallError."""
    run: Callable[[dict[str, Any]], Awaitable[str]]


def tool_name(wanted: str) -> str:
    """One that every provider takes."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", wanted)[:64]


class ToolError(Exception):
    """The call failed, and the text tells the model and the person how."""


def read_only(function: Function) -> Function:
    """Declares that a tool changes nothing, so that it runs without approval. It is read from the file's text."""
    return function


def workspace() -> Workspace:
    """The files of the chat that is using the tool."""
    try:
        return WORKSPACE.get()
    except LookupError:
        raise FootworkError("workspace() works only inside a tool, while it is being used") from None
