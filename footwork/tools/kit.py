"""What the author of a tools.py works with."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import TypeVar

from footwork.core.errors import FootworkError
from footwork.store.workspace import Workspace

Function = TypeVar("Function", bound=Callable[..., object])

WORKSPACE: ContextVar[Workspace] = ContextVar("workspace")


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
