"""A block of code, and what came of it."""

from dataclasses import dataclass
from typing import Literal

from footwork.core.errors import FootworkError


@dataclass(frozen=True)
class Code:
    language: Literal["python", "sh"]
    source: str


@dataclass(frozen=True)
class CodeResult:
    ok: bool
    output: str
    """What it printed, ending with a plain sentence if a limit, a refusal or a non-zero exit ended it."""
    files: list[str]
    """The names in the workspace that are new or changed."""


class NoSandboxError(FootworkError):
    """Code cannot run on this machine, and the text says what to install or set."""
