"""What is seen of a column on all its rows, kept small: the shapes of its texts, and the types of its other cells."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import date

from footwork.files.tables.sheets import Typed
from footwork.files.tables.values import NO_VALUE, TO_SHAPE, date_formats, sort_of

_APART = "\x1f"
_PADDED_EDGES = (f" {_APART}", f"{_APART} ", f"\xa0{_APART}", f"{_APART}\xa0")
_WIDE_DIGIT = re.compile("[０-９．，－]")
_MOST_EXAMPLES = 3
# Past this many, and with more texts than values, a column is text whatever follows.
_ENOUGH_TEXTS = 1000
_FIRST_PARTS = re.compile(rf"{_APART}\s*([0-9]{{1,2}})[-/.]([0-9]{{1,2}})[-/.]")


class ColumnTally:
    def __init__(self) -> None:
        self.shapes: Counter[str] = Counter()
        """Of the numbers and dates that are written as text."""
        self.examples: dict[str, str] = {}
        self.markers: Counter[str] = Counter()
        """Such as n/a, as they are written."""
        self.texts = 0
        self.first_texts: list[str] = []
        self.stored: Counter[str] = Counter()
        self.stored_formats: set[str] = set()
        """The shapes in which stored numbers are shown."""
        self.highest_parts = (0, 0)
        """Of dates that begin with a day or a month."""
        self.is_padded = self.has_wide_digits = False
        self.filled = 0

    def add(self, cells: Sequence[str]) -> None:
        self.filled += len(cells) - cells.count("")
        if Typed in set(map(type, cells)):
            cells = [cell for cell in cells if not self._add_stored(cell)]
        joined = _APART.join(["", *cells, ""])
        self.is_padded |= any(edge in joined for edge in _PADDED_EDGES)
        if self.texts > max(_ENOUGH_TEXTS, self.filled / 100) and self.texts > self.shapes.total():
            self.texts += len(cells) - cells.count("")
            return
        shapes = joined.translate(TO_SHAPE).split(_APART)[1:-1]
        self.has_wide_digits |= not joined.isascii() and bool(_WIDE_DIGIT.search(joined))
        if len(shapes) != len(cells):
            shapes = [cell.translate(TO_SHAPE) for cell in cells]
        examples = dict(zip(reversed(shapes), reversed(cells), strict=True))
        has_dates = False
        for written, count in Counter(shapes).items():
            shape, example = written.strip(), examples[written]
            if not shape:
                self.filled -= count if written else 0
                self.markers[example] += count if written else 0
            elif shape.lower() in NO_VALUE or example.strip().lower() in NO_VALUE:
                self.markers[example] += count
            elif sort_of(shape) == "text":
                self.texts += count
                self.first_texts = [*self.first_texts, example][:_MOST_EXAMPLES]
            else:
                self.shapes[shape] += count
                self.examples.setdefault(shape, example)
                self.is_padded |= shape != written
                has_dates = has_dates or len(date_formats(shape)) > 1
        for first, second in set(_FIRST_PARTS.findall(joined)) if has_dates else ():
            self.highest_parts = (max(self.highest_parts[0], int(first)), max(self.highest_parts[1], int(second)))

    def _add_stored(self, cell: str) -> bool:
        if not isinstance(cell, Typed):
            return False
        match cell.value:
            case None:
                self.stored["missing"] += 1
            case bool():
                self.stored["other"] += 1
            case int() | float():
                self.stored["whole" if cell.value % 1 == 0 else "fraction"] += 1
                self.stored_formats.add(cell.translate(TO_SHAPE))
            case date():
                self.stored["date"] += 1
            case _:
                self.stored["other"] += 1
        return True
