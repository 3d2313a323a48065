"""What the gate hands back to whoever drives the browser."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Outcome:
    title: str
    """As the person reads it: Clicked 'Save'"""
    result: str
    """As the model reads it: what the page showed afterwards, or why the action was not done."""
    ok: bool = True
    changed: bool = True
    """Whether the page, its scroll position, its tabs or the workspace is any different."""
    ends_batch: bool = False
    """The calls that follow in the same reply were planned for a page that is gone, or for a success."""
    note: str | None = None
    """Something to remember after old steps are trimmed."""
    question: str | None = None
    """Only the person can say how to go on."""
    problem: str = ""
    """Why it is not ok, as the person reads it."""
    is_declined: bool = False


@dataclass(frozen=True)
class View:
    """The open page, as a model is shown it."""

    url: str
    text: str
    screenshot: bytes | None
    """A JPEG with the refs drawn in. None when the page cannot be pictured."""
