"""What Python functions, servers' tools and AutoGen's tools have in common."""

import os
import re
import sysconfig
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, TypeVar

from pydantic import PositiveFloat, TypeAdapter, ValidationError

from footwork.core.arguments import MalformedCallError, ToolSpec
from footwork.core.errors import FootworkError
from footwork.core.settings import FromEnvironment
from footwork.store.workspace import Workspace
from footwork.tools.list_tools import VARIABLE

T = TypeVar("T")

SHORTEST_SECRET = 8
LONGEST_DESCRIPTION = 2000
_ARGUMENTS = TypeAdapter(dict[str, Any])
_READ_ONLY = "_footwork_read_only"

WORKSPACE: ContextVar[Workspace] = ContextVar("workspace")


class ToolSettings(FromEnvironment):
    tool_timeout: PositiveFloat = 60


@dataclass(frozen=True)
class Pictured:
    """A result that comes with a picture for the person."""

    text: str
    jpeg: bytes


@dataclass(frozen=True)
class Tool:
    spec: ToolSpec
    read_only: bool
    parse: Callable[[str], dict[str, Any]]
    """From the model's JSON to all the arguments; raises MalformedCallError."""
    run: Callable[[dict[str, Any]], Awaitable[str | Pictured]]


def tool_name(wanted: str) -> str:
    """One that every provider takes."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", wanted)[:64]


class ToolError(Exception):
    """The call failed, and the text tells the model and the person how."""


def read_only(tool: T, only: Collection[str] | None = None) -> T:
    """Declares that a tool changes nothing, so that it runs without approval. `only` names some of a workbench's."""
    for each in tool if isinstance(tool, list | tuple) else [tool]:
        # What takes no mark, such as a bound method, goes on asking.
        with suppress(AttributeError):
            setattr(each, _READ_ONLY, True if only is None else frozenset([only] if isinstance(only, str) else only))
    return tool


def is_marked_read_only(holder: object, tool: str) -> bool:
    mark = getattr(holder, _READ_ONLY, None)
    return mark is True or (isinstance(mark, frozenset) and tool in mark)


def parse_loosely(spec: ToolSpec, text: str) -> dict[str, Any]:
    """For a tool that checks the rest itself."""
    try:
        arguments = _ARGUMENTS.validate_json(text.strip() or "{}")
    except ValidationError:
        raise MalformedCallError("The call was not run. Its arguments must be one JSON object.") from None
    if missing := [name for name in spec.parameters.get("required") or () if name not in arguments]:
        raise MalformedCallError(f"The call was not run. It needs {', '.join(missing)}.")
    return arguments


def filled_in(text: str, needed_by: str, secrets: list[str]) -> str:
    """With the environment's value for each ${NAME}. The values that are long enough to hide are added to `secrets`."""

    def value_of(variable: re.Match[str]) -> str:
        if not (value := os.environ.get(variable[1], "").strip()):
            raise FootworkError(
                f"{needed_by} needs the environment variable {variable[1]}; set it, and start Footwork again."
            )
        secrets.extend([value] if len(value) >= SHORTEST_SECRET else [])
        return value

    return VARIABLE.sub(value_of, text)


def program_path() -> str:
    """A PATH on which what was installed beside Footwork is found too."""
    return os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])


def workspace() -> Workspace:
    """The files of the chat that is using the tool."""
    try:
        return WORKSPACE.get()
    except LookupError:
        raise FootworkError("workspace() works only inside a tool, while it is being used") from None
