"""What a shared run tells, in order, whatever the format."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal


@dataclass
class Entry:
    kind: Literal["person", "turn", "said", "step", "code", "file", "question", "approval", "note"]
    title: str = ""
    text: str = ""
    """Markdown for `said` and `question`. Like all else, plain text for the other kinds."""
    url: str = ""
    code: str = ""
    rows: list[list[str]] = field(default_factory=list)
    """A file's header and first rows, or the labels and values of an approval or a change."""
    picture: str | None = None
    ok: bool = True
    number: int = 0
    outcome: str = ""
    """What came of a change."""


@dataclass
class Story:
    task: str
    at: datetime
    outcome: str
    answer: str
    is_markdown: bool
    totals: str
    earlier: list[tuple[str, str]]
    """The requests and answers that this one follows up."""
    entries: list[Entry]
    sources: list[Entry]
    files: list[Entry]
    replies: list[Entry]
    """What was changed. The text of each is the site's reply."""
