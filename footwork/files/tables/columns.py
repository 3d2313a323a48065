"""What kind of values a column holds, judged on all its rows."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Literal

from footwork.files.tables.values import NO_VALUE, TO_SHAPE, Number, Typed, date_formats, is_date, number_in, sort_of

_APART = "\x1f"
_PADDED_EDGES = (f" {_APART}", f"{_APART} ", f"\xa0{_APART}", f"{_APART}\xa0")
_WIDE_DIGIT = re.compile("[０-９．，－]")
_MOST_EXAMPLES = 3
# Past this many, and with more texts than values, a column is text whatever follows.
_ENOUGH_TEXTS = 1000
_FIRST_PARTS = re.compile(rf"{_APART}\s*([0-9]{{1,2}})[-/.]([0-9]{{1,2}})[-/.]")
Kind = Literal["empty", "text", "code", "whole number", "number", "date", "mixed", "ambiguous number", "ambiguous date"]
NUMBERS = ("whole number", "number")


class ColumnTally:
    """What is seen of a column, kept small: the shapes of its texts, and the types of its other cells."""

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


@dataclass(frozen=True)
class Column:
    name: str
    """Never empty, and never the same as another's."""
    position: int
    """In the file, from 0."""
    tally: ColumnTally
    kind: Kind = "text"
    decimal: str = ""
    """This and the rest are for values that are written as text."""
    groups: str = ""
    units: tuple[str, ...] = ()
    is_dressed: bool = False
    has_odd_minus: bool = False
    date_formats: tuple[str, ...] = ()
    """Those in use. For an ambiguous date, the two that it could have."""
    example: str = ""


def judge(columns: Sequence[Column], separator: str) -> list[Column]:
    """Gives each column its kind. Where one leaves a decimal mark or a date's order open, the others may settle it."""
    marks = {"".join(_readings(column.tally)) for column in columns if not column.tally.texts} & {".", ","}
    orders = {_day_first(column.tally) for column in columns if _formats(column.tally)} - {None}
    mark, order = marks.pop() if len(marks) == 1 else "", orders.pop() if len(orders) == 1 else None
    return [_judge(column, mark, order, separator) for column in columns]


def _judge(column: Column, mark: str, day_first: bool | None, separator: str) -> Column:
    tally = column.tally
    stored_numbers, stored_dates = tally.stored["whole"] + tally.stored["fraction"], tally.stored["date"]
    values = tally.shapes.total() + stored_numbers + stored_dates
    if not tally.filled:
        return replace(column, kind="empty")
    if tally.texts + tally.stored["other"] or not values:
        is_mixed = values > tally.texts + tally.stored["other"] and not _has_codes(tally)
        return replace(column, kind="mixed" if is_mixed else "text")
    if not stored_dates and (readings := _readings(tally)):
        return _numbers(column, readings, mark, separator)
    if not stored_numbers and all(map(date_formats, tally.shapes)):
        return _dates(column, day_first)
    return replace(column, kind="code" if _has_codes(tally) else "mixed")


def _readings(tally: ColumnTally) -> dict[str, list[Number]]:
    """By each decimal mark with which all of it is numbers."""
    readings = {mark: [number_in(shape, mark) for shape in tally.shapes] for mark in ".,"}
    return {mark: list(filter(None, numbers)) for mark, numbers in readings.items() if all(numbers)}


def _has_codes(tally: ColumnTally) -> bool:
    numbers = (number_in(shape, ".") or number_in(shape, ",") for shape in (*tally.shapes, *tally.stored_formats))
    return any(number and number.is_code and not number.has_fraction for number in numbers)


def _numbers(column: Column, readings: dict[str, list[Number]], mark: str, separator: str) -> Column:
    tally = column.tally
    marked = [shape for shape in tally.shapes if "." in shape or "," in shape]
    if _has_codes(tally) and not marked and not tally.stored["fraction"]:
        return replace(column, kind="code")
    if len(readings) == 1:
        mark = next(iter(readings))
    # Where the decimal mark is a comma, programs do not part cells with one, so 1.234 is then not in doubt.
    elif marked and not mark and (separator != "," or any("," in shape for shape in marked)):
        return replace(column, kind="ambiguous number", example=tally.examples[marked[0]])
    mark = mark or "."
    numbers = readings[mark]
    units = tuple(sorted({number.unit for number in numbers} - {""}))
    has_fraction = tally.stored["fraction"] or any(number.has_fraction for number in numbers)
    return replace(
        column,
        # Dollars and euros do not add up.
        kind="mixed" if len(units) > 1 else "number" if has_fraction else "whole number",
        decimal=mark if any(number.has_fraction or number.group for number in numbers) else "",
        groups="".join(sorted({number.group for number in numbers})),
        units=units,
        is_dressed=any(number.is_dressed for number in numbers),
        has_odd_minus=any("(" in shape or "−" in shape or "9-" in shape or "0-" in shape for shape in tally.shapes),
    )


def _formats(tally: ColumnTally) -> set[tuple[str, ...]]:
    formats = set(map(date_formats, tally.shapes))
    return set() if tally.texts or () in formats else formats


def _day_first(tally: ColumnTally) -> bool | None:
    first, second = (part > 12 for part in tally.highest_parts)
    return None if first == second else first


def _dates(column: Column, day_first: bool | None) -> Column:
    tally = column.tally
    formats = sorted(_formats(tally))
    if min(tally.highest_parts) > 12 or max(tally.highest_parts) > 31 or not all(map(is_date, tally.examples.values())):
        return replace(column, kind="mixed")
    own = _day_first(tally)
    day_first = day_first if own is None else own
    open_shapes = [shape for shape in tally.shapes if len(date_formats(shape)) > 1]
    if open_shapes and day_first is None:
        # No country writes the month first with dots, but 1.2.10 may be a version.
        if not all(date_formats(shape)[0].startswith("%d.%m.%Y") for shape in open_shapes):
            shape = open_shapes[0]
            return replace(
                column, kind="ambiguous date", date_formats=date_formats(shape), example=tally.examples[shape]
            )
        day_first = True
    return replace(column, kind="date", date_formats=tuple(each[0 if day_first else -1] for each in formats))
