"""The person's own file again, with each row's status, note and outputs beside it. Writing blocks."""

import csv
from collections.abc import Mapping, Sequence
from copy import copy
from io import BytesIO, StringIO
from pathlib import Path
from typing import Any

from footwork.files.tables.formula_escape import as_text, defused
from footwork.files.tables.reader import Table
from footwork.files.tables.values import TextLayout
from footwork.files.tables.writer import printable
from footwork.store.batches import BatchRow

STATUS, NOTE = "Footwork status", "Footwork note"
_WORDS = {"done": "Done", "failed": "Failed", "unknown": "Unknown", "sending": "Unknown", "skipped": "Skipped"}
_WIDTHS = {STATUS: 16, NOTE: 60}
Cells = Mapping[int, Mapping[int, str]]
"""By the row's number from 1, and the column's place from 0."""


def with_results(source: Path, table: Table, rows: Sequence[BatchRow], outputs: Sequence[str]) -> bytes:
    places = _places(table, outputs)
    cells = {table.start.row: {place: name for name, place in places}} if table.start.is_header else {}
    for row in rows:
        added = [_WORDS.get(row.status, "Not started"), row.problem, *(row.outputs.get(name, "") for name in outputs)]
        cells[row.number] = {place: printable(text) for (_, place), text in zip(places, added, strict=True)}
    if isinstance(table.layout, TextLayout):
        return _as_text(table, table.layout, cells)
    return _as_workbook(source, table.layout.sheet, cells, places, table.start.row)


def _places(table: Table, outputs: Sequence[str]) -> list[tuple[str, int]]:
    """A sheet that has come back once keeps its columns for the results."""
    own = {column.name: column.position for column in table.columns}
    earlier = {name: place for name, place in own.items() if STATUS in own and place >= own[STATUS]}
    free = max(own.values()) + 1
    if isinstance(table.layout, TextLayout):
        free = max(free, len(table.body.header))
    free = max(free, *(len(cells) for _, cells in table.left_out().values() if "".join(cells[free:])), 0)
    places = []
    for wanted in (STATUS, NOTE, *outputs):
        name = f"{wanted} (result)" if wanted in own and wanted not in earlier else wanted
        places.append((name, earlier.get(name, free)))
        free += name not in earlier
    return places


def _as_text(table: Table, layout: TextLayout, cells: Cells) -> bytes:
    written = StringIO(newline="")
    for number, record in enumerate(table.sheet.records(), 1):
        record = list(map(defused, record))
        for place, text in cells.get(number, {}).items():
            record += [""] * (place + 1 - len(record))
            record[place] = as_text(text)
        # With both signs as its line end, the writer quotes a cell that holds either.
        csv.writer(line := StringIO(newline=""), delimiter=layout.separator, lineterminator="\r\n").writerow(record)
        is_declaration = number == 1 and layout.declares_separator
        written.write((f"sep={layout.separator}" if is_declaration else line.getvalue()[:-2]) + layout.line_end)
    try:
        return written.getvalue().encode(layout.encoding)
    except UnicodeEncodeError:
        # The site's words do not fit the file's old encoding, and must not be lost.
        return written.getvalue().encode("utf-8-sig")


def _as_workbook(source: Path, title: str, cells: Cells, places: Sequence[tuple[str, int]], header: int) -> bytes:
    from openpyxl import load_workbook
    from openpyxl.utils import get_column_letter

    book = load_workbook(BytesIO(source.read_bytes()), rich_text=True, keep_vba=source.suffix.lower() == ".xlsm")
    sheet: Any = book[title]
    first = min(place for _, place in places)
    for merged in list(sheet.merged_cells.ranges):
        if merged.max_col > first and any(merged.min_row <= number <= merged.max_row for number in cells):
            sheet.unmerge_cells(str(merged))
    for number, added in cells.items():
        for place, text in added.items():
            cell = sheet.cell(number, place + 1)
            cell.value = text or None
            if number == header and first:
                cell._style = copy(sheet.cell(number, first)._style)
            if text:
                # The library takes text that begins with = for a formula, and Excel does when the cell is edited.
                cell.data_type, cell.number_format = "s", "@"
    for name, place in places:
        sheet.column_dimensions[get_column_letter(place + 1)].width = _WIDTHS.get(name, 24)
    book.save(saved := BytesIO())
    return saved.getvalue()
