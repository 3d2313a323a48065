"""A block of code, and what came of it."""

from dataclasses import dataclass
from typing import Literal

from footwork.core.errors import FootworkError


@dataclass(frozen=True)
class Code:
    language: Literal["python", "sh"]
    source: str


@dataclass(frozen=True)
class Result:
    ok: bool
    output: str
    """What it printed, ending with a plain sentence if a limit, a refusal or a non-zero exit ended it."""
    files: list[str]
    """The names in the workspace that are new or changed."""


class NoSandboxError(FootworkError):
    """Code cannot run on this machine, and the text says what to install or set."""


def as_shown(source: str) -> str:
    """For a card. Characters that hide or reorder text are spelt out, so that what is read is what runs."""
    return "".join(each if each.isprintable() or each in "\n\t" else ascii(each)[1:-1] for each in source)
