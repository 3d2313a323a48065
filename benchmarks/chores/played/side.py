"""What both sides are given, and what they give back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.speed.wire import Prompt


@dataclass(frozen=True)
class Assignment:
    task: str
    site_url: str
    login: tuple[str, str] | None
    attachments: Sequence[Path]
    model: str
    model_url: str
    folder: Path
    """For all that the side writes. It lasts until the result has been checked."""
    log: Path


@dataclass(frozen=True)
class Ending:
    status: str
    answer: str
    files: Sequence[Path] = ()
    cards: int = 0
    questions: int = 0


@dataclass(frozen=True)
class Side:
    carry_out: Callable[[Assignment], Ending]
    kind_of: Callable[[Prompt], str]
    """What a request to the model is for."""
    install: Callable[[], object] = lambda: None
