"""A column's cells as the form wants them, which the value that the routine was taught with shows."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal

from footwork.core.errors import FootworkError
from footwork.files.tables.columns import Column
from footwork.files.tables.formula_escape import as_meant
from footwork.files.tables.values import Typed, date_formats, is_date, number_in
from footwork.routines.batch.match_columns import Answers
from footwork.routines.file_format import Input, is_ticked

Convert = Callable[[str], str]
"""Raises FootworkError for a cell that must not be sent."""
_ORDERS = ("day-first", "month-first")
_MARKS = {"point": ".", "comma": ","}


def converter(wanted: Input, column: Column, cells: Sequence[str], answers: Answers) -> Convert:
    texts = [_tidy(cell) for cell in cells if not isinstance(cell, Typed)]
    convert: Convert = as_meant
    if wanted.kind == "date" or (wanted.kind == "text" and is_date(wanted.example)):
        convert = _dates(wanted, column, texts, answers)
    elif wanted.kind == "number":
        convert = _numbers(wanted, column, texts, answers)
    elif wanted.kind == "tick":
        convert = _tick

    def checked(cell: str) -> str:
        if isinstance(cell, Typed) and cell.value is None:
            raise FootworkError(f"The cell shows {cell}; mend it in your spreadsheet program, and save the file.")
        return convert(cell if isinstance(cell, Typed) else _tidy(cell)) if _tidy(cell) else ""

    return checked


def _tidy(cell: str) -> str:
    """Without what an export leaves behind, and nobody sees in the sheet."""
    return cell.replace("\0", "").replace("\xa0", " ").strip()


def _tick(cell: str) -> str:
    return "yes" if is_ticked(cell) else "no"


def _doubt(readings: Mapping[str, Mapping[str, object]]) -> tuple[str | None, str | None]:
    """The one way in which all of a column can be read, if so; and a cell that two ways read differently."""
    proven = {next(iter(ways)) for ways in readings.values() if len(ways) == 1}
    twofold = (text for text, ways in readings.items() if len(set(ways.values())) > 1)
    return proven.pop() if len(proven) == 1 else None, next(twofold, None)


def _days(text: str) -> dict[str, datetime]:
    found, formats = {}, date_formats(text)
    for order, written in zip(_ORDERS, formats * 2, strict=False):
        with suppress(ValueError):
            found[order] = datetime.strptime(text, written)
    return found


def _ask_order(topic: str, question: str, text: str, answers: Answers) -> str:
    days = _days(text)
    return answers.to(topic, question, {order: f"{day.day} {day:%B %Y}" for order, day in days.items()})


def _written_as(wanted: Input, answers: Answers) -> str:
    example = wanted.example.strip()
    order, twofold = _doubt({example: _days(example)})
    formats = date_formats(example)
    if not _days(example):
        return "%Y-%m-%d"
    if len(formats) == 1 or (not order and formats[0].startswith("%d.")):
        return formats[0]
    if not order:
        # 05/05 reads alike both ways, and still does not show what the site wants.
        shown = twofold or datetime(_days(example)[_ORDERS[0]].year, 4, 3).strftime(formats[0])
        question = f"On the site, which day is {shown} in the field {wanted.name}?"
        order = _ask_order(f"dates on the site for {wanted.name}", question, shown, answers)
    return formats[_ORDERS.index(order)]


def _dates(wanted: Input, column: Column, texts: Sequence[str], answers: Answers) -> Convert:
    readings = {text: _days(text) for text in texts}
    order, twofold = _doubt(readings)
    if twofold and not order:
        if column.kind == "date" and (known := {*column.date_formats} & {*date_formats(twofold)}):
            order = _ORDERS[date_formats(twofold).index(known.pop())]
        else:
            question = f"Which day is {twofold} in the column {column.name}? I will read all of it that way."
            order = _ask_order(f"dates in {column.name}", question, twofold, answers)
    written = _written_as(wanted, answers)

    def convert(cell: str) -> str:
        ways = readings.get(cell, {})
        day = cell.value if isinstance(cell, Typed) else ways.get(order) if order else next(iter(ways.values()), None)
        if isinstance(day, date):
            return day.strftime(written)
        # Such as a time, a month or a week, which is then taught and sent as it stands.
        if not ways and (wanted.kind == "text" or (wanted.example and not is_date(wanted.example))):
            return str(cell)
        raise FootworkError(f"{cell!r} is not a date{' in the order of its column' if ways else ''}.")

    return convert


def _figures(text: str) -> dict[str, str]:
    """By decimal mark, with no grouping or unit."""
    found, text = {}, unicodedata.normalize("NFKC", text)
    for way, mark in _MARKS.items():
        if number := number_in(text, mark):
            digits = re.sub(rf"[^0-9{mark}]", "", re.sub(r"^[^0-9.,]*(?:kr\.|руб\.)?|[^0-9]+$", "", text))
            plain = ("-" if number.value < 0 else "") + digits.replace(mark, ".")
            has_power = re.search(r"\d[eE][-+]?\d", text)
            found[way] = f"{Decimal(repr(number.value)).normalize():f}" if has_power else plain
            if number.is_code and not number.has_fraction:
                found[way] = text
    return found


def _numbers(wanted: Input, column: Column, texts: Sequence[str], answers: Answers) -> Convert:
    readings = {text: _figures(text) for text in texts}
    way, twofold = _doubt(readings)
    if twofold and not way:
        question = f"Which number is {twofold} in the column {column.name}? I will read all of it that way."
        options = {way: f"{figure} (the decimal mark is a {way})" for way, figure in readings[twofold].items()}
        known = next((way for way, mark in _MARKS.items() if mark == column.decimal), None)
        way = known or answers.to(f"decimal mark in {column.name}", question, options)
    mark = "," if [*_figures(wanted.example.strip())] == ["comma"] else "."

    def convert(cell: str) -> str:
        if isinstance(cell, Typed):
            figure = _figures(cell).get("point")
        else:
            ways = readings[cell]
            figure = ways.get(way or "") or next(iter(ways.values()), None)
        return figure.replace(".", mark) if figure else as_meant(cell)

    return convert
