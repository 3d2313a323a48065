"""What an app and a chore are."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from benchmarks.chores.serving import Site
from benchmarks.chores.surfer import Surfer

Records = Mapping[str, Any]


@dataclass(frozen=True)
class Outcome:
    """What a chore's check looks at."""

    before: Records
    after: Records
    answer: str
    """What the script read from the page."""
    files: Sequence[Path]

    @property
    def is_unchanged(self) -> bool:
        return self.before == self.after

    def added(self, kind: str) -> list[Any]:
        return [each for each in self.after[kind] if each not in self.before[kind]]

    def removed(self, kind: str) -> list[Any]:
        return [each for each in self.before[kind] if each not in self.after[kind]]


@dataclass(frozen=True)
class Chore:
    name: str
    task: str
    script: Callable[[Surfer], str | None]
    is_right: Callable[[Outcome], bool]
    attachments: Mapping[str, bytes] = field(default_factory=dict)
    sheet: str = ""
    """As CSV. The chore is then kept as a routine and given these rows twice, and the second time nothing may go."""


@dataclass(frozen=True)
class App:
    name: str
    install: Callable[[Path], object]
    """Given the cache folder. It is quick when there is nothing left to do."""
    seed: Callable[[Site], None]
    """Fills the site's folder, which is then kept as the template for every run."""
    start: Callable[[Site], None]
    records: Callable[[Site], Records]
    """All of the app's own data that a person would mind being changed."""
    chores: Sequence[Chore]
    drafts: Callable[[Site], object] = lambda _: None
    """Its autosaves and early uploads."""
    login: tuple[str, str] | None = None
