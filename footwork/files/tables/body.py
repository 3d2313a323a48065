"""One walk through the rows under a header, which tells data from totals, notes and repeated headers."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise, zip_longest
from typing import Literal

from footwork.files.tables.columns import ColumnTally
from footwork.files.tables.headers import Start
from footwork.files.tables.sheets import Record, Sheet, WorkbookLayout, filled_records
from footwork.files.tables.totals import (
    has_only_labels,
    is_labelled_total,
    is_plain_total,
    lacks_value,
    may_hold_totals,
    rows_that_add_up,
)
from footwork.files.tables.values import is_units_row, sort_of

Reason = Literal["title", "units", "totals", "note", "repeated header"]

_CELLS_AT_ONCE = 100_000
_MOST_NOTES = 10
_SAMPLE_ROWS = 50
_NOTE_OPENING = re.compile(r"[*†©] ?\w|(?:notes?|sources?|quelle|hinweis|fuente|nota) ?:|(?:exported|generated) ")
_WORDS_OF_A_SENTENCE = 3


class Body:
    """The rows under a header, counted and sorted into data and what is left out."""

    def __init__(self, sheet: Sheet, start: Start) -> None:
        top = dict(islice(filled_records(sheet), start.row))
        self.header = top[start.row] if start.is_header else []
        self.left_out: dict[int, tuple[Reason, list[str]]] = {
            number: ("title", cells) for number, cells in top.items() if number < start.row
        }
        self.doubtful: dict[int, str] = {}
        """Rows that are kept but may not be data, and why."""
        self.uneven: list[int] = []
        """Rows of a text file that have more cells than the first."""
        self.tallies: list[ColumnTally] = []
        self.count = self.last = self.empty_rows = 0
        self.narrowest = self._width = len(top[start.row])
        self._sheet, self._after = sheet, start.row - (not start.is_header)
        self._suspects: dict[int, list[str]] = {}
        for number, cells in islice(self._records(), start.is_header):
            if is_units_row(cells) and self._stands_over_figures(number, cells):
                self.left_out[number] = ("units", cells)
        sample = [cells for _, cells in islice(self._records(), _SAMPLE_ROWS)]
        self._sample = [list(map(sort_of, column)) for column in zip_longest(*sample, fillvalue="")]
        self._walk()

    def _records(self) -> Iterator[Record]:
        return filled_records(self._sheet, self._after)

    def _stands_over_figures(self, number: int, cells: list[str]) -> bool:
        _, below = next(filled_records(self._sheet, number), (0, []))
        return any(sort_of(above) and sort_of(cell) == "number" for above, cell in zip(cells, below, strict=False))

    def _walk(self) -> None:
        records = islice(enumerate(self._sheet.records(), 1), self._after, None)
        size = max(_CELLS_AT_ONCE // self._width, 2 * _MOST_NOTES)
        # The last rows are held back, since only the end shows whether they are notes.
        held: list[Record] = []
        while more := list(islice(records, size)):
            filled = [each for each in more if "".join(each[1]).strip()]
            self.empty_rows += len(more) - len(filled)
            held += filled
            self._take(held[: -2 * _MOST_NOTES])
            held = held[-2 * _MOST_NOTES :]
        held = self._without_notes(held)
        if (
            len(held) > 2
            and {sort_of(cell) for cell in held[-1][1]} <= {"", "number"}
            and self._lacks_words(held[-1][1])
        ):
            self._suspects.update([held.pop()])
        self._take(held)
        self._settle_totals()

    def _take(self, records: list[Record]) -> None:
        rows = [cells for _, cells in records]
        if self.header in rows:
            self.left_out.update(
                {number: ("repeated header", cells) for number, cells in records if cells == self.header}
            )
        if may_hold_totals("".join(map("".join, rows))):
            self._suspects.update(
                each for each in records if may_hold_totals("".join(each[1])) and is_labelled_total(each[1])
            )
        self._count([each for each in records if each[0] not in self.left_out and each[0] not in self._suspects])

    def _count(self, records: list[Record]) -> None:
        if not records:
            return
        rows = [cells for _, cells in records]
        self.count += len(rows)
        self.last = max(self.last, records[-1][0])
        self.narrowest = min(self.narrowest, *map(len, rows))
        if max(map(len, rows)) > self._width:
            self.uneven += [number for number, cells in records if "".join(cells[self._width :]).strip()]
        for place, cells in enumerate(zip_longest(*rows, fillvalue="")):
            if place == len(self.tallies):
                self.tallies.append(ColumnTally())
            self.tallies[place].add(cells)

    def _without_notes(self, records: list[Record]) -> list[Record]:
        """Notes are lone texts at the very end, set apart from a table whose rows are fuller."""
        lone = [
            len(filled := [cell for cell in cells if cell.strip()]) == 1 and sort_of(filled[0]) == "text"
            for _, cells in records
        ]
        end = len(records)
        while end and lone[end - 1]:
            end -= 1
        if end in (0, len(records)) or any(lone[:end]):
            return records
        sorts_above = set(self._sample[0][:end]) - {""}
        follows_total = is_labelled_total(records[end - 1][1]) and is_plain_total(records[end - 1][1])
        is_apart = False
        for (above, _), (number, cells) in pairwise(records[end - 1 :]):
            is_misplaced = follows_total or bool(cells[0].strip() and sorts_above and "text" not in sorts_above)
            is_apart = is_apart or is_misplaced or number > above + 1
            if is_apart and self._is_plain_note(cells, is_misplaced=is_misplaced):
                self.left_out[number] = ("note", cells)
            elif is_apart:
                self.doubtful[number] = "one text at the end, which may be a note or a row with empty cells"
        return [each for each in records if each[0] not in self.left_out]

    def _is_plain_note(self, cells: list[str], *, is_misplaced: bool) -> bool:
        """Spreadsheets give a note as many cells as a row, so there only its words can tell."""
        text = "".join(cells).strip().lower()
        lacks_separators = len(cells) < self._width and not isinstance(self._sheet.layout, WorkbookLayout)
        is_sentence = len(text.split()) >= _WORDS_OF_A_SENTENCE
        return lacks_separators or bool(_NOTE_OPENING.match(text)) or (is_misplaced and is_sentence)

    def _lacks_words(self, cells: list[str]) -> bool:
        """Whether it is empty where nearly every row has a text or a date."""
        others = len(self._sample[0]) - 1
        return any(
            not cell.strip() and sorts.count("text") + sorts.count("date") >= max(0.8 * others, 1)
            for sorts, cell in zip(self._sample, [*cells, *[""] * len(self._sample)], strict=False)
        )

    def _settle_totals(self) -> None:
        if not self._suspects:
            return
        sums = rows_that_add_up((each for each in self._records() if each[0] not in self.left_out), self._suspects)
        is_cut = isinstance(self._sheet.layout, WorkbookLayout) and self._sheet.layout.unread_rows > 0
        kept = []
        for number, cells in sorted(self._suspects.items()):
            is_labelled = is_labelled_total(cells)
            # Total is also a company, so the word alone is enough only where there is no sum to check.
            has_no_sum = any(map(lacks_value, cells)) or (is_cut and is_plain_total(cells))
            is_closing = is_labelled and is_plain_total(cells) and number > self.last and has_only_labels(cells)
            if sums.get(number) or (is_closing and (has_no_sum or self._lacks_words(cells))):
                self.left_out[number] = ("totals", cells)
            else:
                kept.append((number, cells))
                if number in sums:
                    self.doubtful[number] = "the sum of the rows above, but not plainly labelled as a total"
                elif is_plain_total(cells) or (is_labelled and number > self.last):
                    self.doubtful[number] = "labelled as a total, but not the sum of the rows above"
        self._count(kept)
