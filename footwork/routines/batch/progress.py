"""How far a batch has come, counted as it goes."""

import time
from collections.abc import Iterable

from footwork.core.events import Journal, RowsCounted, RowsCounting
from footwork.core.row_cards import RowCounts
from footwork.core.wording import shorten
from footwork.store.batches import BatchRow

_MOST_PROBLEMS = 5
_SECONDS_BETWEEN_NEWS = 0.3
_ROWS_FOR_AN_ESTIMATE = 3


class BatchProgress:
    def __init__(self, journal: Journal, title: str, rows: Iterable[BatchRow]) -> None:
        self.counts = RowCounts(title=title, total=0)
        self._journal = journal
        self._told_at = 0.0
        self._timed, self._seconds = 0, 0.0
        for row in rows:
            self.counts.total += 1
            self._count(row)

    def add(self, row: BatchRow, seconds: float | None) -> None:
        """`seconds` is None for a row that says nothing about the others, as when it waited for the person."""
        self._count(row)
        if seconds is not None:
            self._timed, self._seconds = self._timed + 1, self._seconds + seconds
        if self._timed >= _ROWS_FOR_AN_ESTIMATE:
            self.counts.seconds_left = self.counts.left * self._seconds / self._timed
        if time.monotonic() - self._told_at >= _SECONDS_BETWEEN_NEWS:
            self.tell()

    def tell(self) -> None:
        self._told_at = time.monotonic()
        self._journal.emit(RowsCounting(counts=self.counts.model_copy(deep=True)))

    def keep(self) -> None:
        self._journal.emit(RowsCounted(counts=self.counts))

    def _count(self, row: BatchRow) -> None:
        counts = self.counts
        if row.status in ("done", "failed", "unknown", "skipped"):
            setattr(counts, row.status, getattr(counts, row.status) + 1)
        if row.status in ("failed", "unknown") and len(counts.problems) < _MOST_PROBLEMS:
            counts.problems.append(f"Row {row.number}: {shorten(row.problem, 300)}")
