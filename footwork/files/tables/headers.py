"""Finding where a table starts, below any titles, and whether its first row names the columns."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, pairwise

from footwork.files.file_kind import UnreadableError
from footwork.files.tables.values import Sheet, filled_records, sort_of

_SAMPLE_ROWS = 100
_MOST_COLUMNS = 20_000
_MOST_TITLES = 40
_ROWS_COMPARED = 10
_YEAR = re.compile(r"(19|20)\d\d")


@dataclass(frozen=True)
class Start:
    """A table's first row."""

    row: int
    is_header: bool


@dataclass(frozen=True)
class _Line:
    number: int
    cells: list[str]
    sorts: dict[int, str]
    """Of the cells that are filled, by position."""

    @property
    def is_words(self) -> bool:
        return all(sort == "text" or _YEAR.fullmatch(self.cells[place]) for place, sort in self.sorts.items())


def find_start(sheet: Sheet) -> Start | None:
    top = list(islice(filled_records(sheet), _SAMPLE_ROWS))
    if any(len(cells) > _MOST_COLUMNS for _, cells in top):
        raise UnreadableError(f"The table has more than the {_MOST_COLUMNS:,} columns that can be previewed.")
    lines = [
        _Line(number, cells, {place: sort_of(cell) for place, cell in enumerate(cells) if cell.strip()})
        for number, cells in top
    ]
    if not lines:
        return None
    widths = sorted(len(line.sorts) for line in lines if len(line.sorts) > 1) or [1]
    usual = widths[len(widths) // 2]
    wide = [line for line in lines if len(line.sorts) >= min(usual, 2) and 2 * len(line.sorts) >= usual]
    first = 0
    numbers = {line.number for line in lines}
    for index, line in enumerate(wide[1:_MOST_TITLES], 1):
        if _takes_over(line, wide[first:index], wide[index + 1 :], line.number - 1 not in numbers):
            first = index
    if _is_header(wide[first], wide[first + 1 :]):
        return Start(wide[first].number, True)
    # A header can leave most columns unnamed. A title does not stand over the last column.
    for line in lines:
        if line.number == wide[first].number - 1 and line.is_words and max(wide[first].sorts) in line.sorts:
            return Start(line.number, True)
    return Start(wide[first].number, False)


def _takes_over(line: _Line, above: Sequence[_Line], below: Sequence[_Line], follows_gap: bool) -> bool:
    """Whether what looked like the start was a preamble, such as a statement's account number and period."""
    if not line.is_words or not below:
        return False
    gain = len(line.sorts) - max(len(each.sorts) for each in above)
    valued = [place for place in _columns_of_values(below) if line.sorts.get(place) == "text"]
    if not valued:
        return follows_gap and gain > 0 and len(above[0].sorts) <= min(2, len(line.sorts) - 2)
    if gain > 0:
        return True
    if len(line.sorts) == 1:
        return all(each.is_words for each in above)
    # A header with values under it is a table already.
    is_table = above[0].is_words and all(
        above[0].sorts.get(place) and each.sorts.get(place) == below[0].sorts.get(place)
        for each in above[1:]
        for place in valued
    )
    return follows_gap and gain == 0 and not is_table


def _columns_of_values(lines: Sequence[_Line]) -> dict[int, str]:
    sorts = Counter((place, sort) for line in lines[:_ROWS_COMPARED] for place, sort in line.sorts.items() if sort)
    return {place: sort for (place, sort), count in sorts.items() if count > sorts[place, "text"]}


def _is_header(line: _Line, below: Sequence[_Line]) -> bool:
    columns = _columns_of_values(below)
    values = {place: sort for place, sort in line.sorts.items() if sort in ("number", "date")}
    if not values or any(line.sorts.get(place) not in (None, "", sort) for place, sort in columns.items()):
        return True
    # Columns can be named by years, or by the numbers of weeks or months.
    names = [line.cells[place].strip() for place in values]
    if below and all(map(_YEAR.fullmatch, names)):
        return not any(_YEAR.fullmatch(below[0].cells[place]) for place in values if place in below[0].sorts)
    counts_up = all(map(str.isdecimal, names)) and all(int(b) == int(a) + 1 for a, b in pairwise(names))
    return counts_up and len(names) > 2 and len(values) < len(line.sorts)
