"""What an app and a chore are."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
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
    """What the script read from the page, or the model's last words."""
    files: Sequence[Path]

    @property
    def is_unchanged(self) -> bool:
        return self.before == self.after

    def added(self, kind: str) -> list[Any]:
        return [each for each in self.after[kind] if each not in self.before[kind]]

    def removed(self, kind: str) -> list[Any]:
        return [each for each in self.before[kind] if each not in self.after[kind]]

    @property
    def changes(self) -> str:
        changed = (kind for kind in self.after if self.after[kind] != self.before[kind])
        return str({kind: {"added": self.added(kind), "removed": self.removed(kind)} for kind in changed})[:3000]

    def became(self, **expected: Iterable[object]) -> bool:
        """These kinds hold just these records, in any order, and every other kind is as it was."""
        return all(
            Counter(self.after[kind]) == Counter(records) for kind, records in {**self.before, **expected}.items()
        )

    def gained(self, **new: Iterable[object]) -> bool:
        """Nothing else has changed."""
        return self.became(**{kind: [*self.before[kind], *records] for kind, records in new.items()})

    def revised(self, kind: str, *new: tuple[object, ...]) -> list[Any]:
        """The records as they were, with each of these in place of the one that has the same first field."""
        return list(({each[0]: each for each in self.before[kind]} | {each[0]: each for each in new}).values())

    def tells(self, pattern: object) -> bool:
        """Nothing has changed, and the answer holds this as whole words."""
        return self.is_unchanged and bool(re.search(rf"\b(?:{pattern})\b", self.answer, re.IGNORECASE))

    def has_table(self, records: Sequence[Sequence[object]]) -> bool:
        """Nothing has changed, and a CSV file has a heading and one row for each record. It may have more columns."""

        def is_whole(file: Path) -> bool:
            lines = csv.reader(file.read_text("utf-8-sig", errors="replace").splitlines())
            rows = [{cell.strip() for cell in row} for row in lines if row][1:]
            return len(rows) == len(records) and all(
                any(set(map(str, each)) <= row for row in rows) for each in records
            )

        return self.is_unchanged and any(is_whole(file) for file in self.files if file.suffix == ".csv")


@dataclass(frozen=True)
class Chore:
    name: str
    task: str
    script: Callable[[Surfer], str | None]
    is_right: Callable[[Outcome], bool]
    attachments: Mapping[str, bytes] = field(default_factory=dict)
    sheet: str = ""
    """As CSV. The chore is then kept as a routine and given these rows twice, and the second time nothing may go."""
    is_long: bool = False
    """It takes three or more records, or several screens."""
    is_declined: bool = False
    """Its script has the person decline, so nothing may change."""

    @property
    def is_playable(self) -> bool:
        """By a model, from the task alone."""
        return not (self.sheet or self.is_declined)

    def task_on(self, site: Site) -> str:
        return f"On {site.url} : {self.task}"

    def write_attachments(self, folder: Path) -> list[Path]:
        for name, content in self.attachments.items():
            (folder / name).write_bytes(content)
        return [folder / name for name in self.attachments]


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

    def name_of(self, chore: Chore) -> str:
        return f"{self.name}-{chore.name}"
