"""What a Python function and a server's tool have in common."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from pydantic import PositiveFloat

from footwork.core.settings import FromEnvironment
from footwork.core.tools import ToolSpec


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
