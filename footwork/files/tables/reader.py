"""The tables in a CSV or Excel file. Reading blocks, so it belongs in a thread or a process of its own."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from footwork.files.file_kind import UnreadableError, encoding_of, faults_as_damage, kind_of_data
from footwork.files.tables.body import Body, Reason
from footwork.files.tables.columns import Column, ColumnTally, judge
from footwork.files.tables.delimited import read_delimited
from footwork.files.tables.headers import Start, find_start
from footwork.files.tables.values import Layout, Sheet, TextLayout, filled_records


@dataclass(frozen=True)
class Row:
    number: int
    """From 1, as a spreadsheet numbers it. A cell with several lines does not add rows."""
    cells: list[str]
    """One for each column, as the person sees it."""
    doubt: str = ""
    """Why it may not be data, if so. Ask before acting on such a row."""


@dataclass(frozen=True)
class Table:
    """A sheet with its header, columns and data rows worked out."""

    sheet: Sheet
    """Every cell of the file, for writing it back."""
    start: Start
    columns: list[Column]
    body: Body

    @property
    def layout(self) -> Layout:
        return self.sheet.layout

    @property
    def header(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def row_count(self) -> int:
        return self.body.count

    def rows(self) -> Iterator[Row]:
        """The data alone, a row at a time: no titles, empty rows, totals or notes."""
        for number, cells in filled_records(self.sheet, self.start.row - (not self.start.is_header)):
            if number not in self.body.left_out:
                shown = [cells[each.position] if each.position < len(cells) else "" for each in self.columns]
                yield Row(number, shown, self.body.doubtful.get(number, ""))

    def left_out(self) -> dict[int, tuple[Reason, list[str]]]:
        """By number, each filled row that is neither the header nor among `rows`: why, and its cells."""
        return dict(sorted(self.body.left_out.items()))


def read_tables(path: Path) -> list[Table]:
    """One for a text file, and one for each sheet that holds anything. Raises UnreadableError."""
    content = path.read_bytes()
    with faults_as_damage():
        kind = kind_of_data(content, path.suffix.lower())
        if kind not in ("text", "workbook"):
            raise UnreadableError("The file is not a table; CSV and Excel (.xlsx) files are.")
        return text_tables(content, encoding_of(content) or "utf-8") if kind == "text" else workbook_tables(content)


def text_tables(content: bytes, encoding: str) -> list[Table]:
    return list(filter(None, [_table(read_delimited(content, encoding))]))


def workbook_tables(content: bytes, most_cells: float = math.inf) -> list[Table]:
    from footwork.files.tables.workbooks import check_workbook, read_workbook

    check_workbook(content)
    return list(filter(None, map(_table, read_workbook(content, most_cells))))


def _table(sheet: Sheet) -> Table | None:
    start = find_start(sheet)
    if start is None:
        return None
    body = Body(sheet, start)
    columns: dict[str, Column] = {}
    repeats: Counter[str] = Counter()
    for position in range(max(len(body.header), len(body.tallies))):
        written = body.header[position].strip() if position < len(body.header) else ""
        tally = body.tallies[position] if position < len(body.tallies) else ColumnTally()
        if written or tally.filled:
            name = wanted = str(written) or f"Column {position + 1}"
            while name in columns:
                repeats[wanted] += 1
                name = f"{wanted} ({repeats[wanted] + 1})"
            columns[name] = Column(name, position, tally)
    separator = sheet.layout.separator if isinstance(sheet.layout, TextLayout) and len(columns) > 1 else ""
    return Table(sheet, start, judge(list(columns.values()), separator), body)
