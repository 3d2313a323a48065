"""The sheets of an Excel workbook, read as a stream."""

import re
from collections.abc import Iterator
from io import BytesIO
from typing import Any
from zipfile import ZipFile

from openpyxl import load_workbook

from footwork.files.documents.cell_values import shown_value
from footwork.files.documents.limits import DAMAGED, UnreadableError
from footwork.files.tables.sheets import Sheet, WorkbookLayout, typed

NOT_CALCULATED = "(not calculated)"
_SHEET = re.compile(r"xl/worksheets/[^/]+\.xml")
_ANY_CELL = re.compile(rb"<(?:\w+:)?(?:v|t|f)[ >]")
_NO_RESULT = re.compile(rb"(?:f>|<f [^>]*/>)\s*(?:<v ?/>|<v></v>)?\s*</(?:\w+:)?c>")
_ROW = re.compile(rb'<row r="(\d+)"')
_HIDDEN_ROW = re.compile(rb'<row [^>]*?hidden="(?:1|true)"[^>/]*>')
_ROWS_OF_EVERY_SHEET = 100
_END_BYTES = 1_000_000
_PIECE = 4_000_000


def check_workbook(content: bytes) -> None:
    """Opening it would take as long as reading all its text."""
    with ZipFile(BytesIO(content)) as archive:
        sheets = list(filter(_SHEET.fullmatch, archive.namelist()))
        if archive.testzip() or not sheets or b"workbook>" not in archive.read("xl/workbook.xml")[-100:]:
            raise UnreadableError(DAMAGED)
        if not any(_ANY_CELL.search(piece) for sheet in sheets for piece in _pieces(archive, sheet)):
            raise UnreadableError("The workbook is empty.")


def read_workbook(content: bytes, most_cells: float) -> Iterator[Sheet]:
    """Past that many cells, a long sheet gives only its first and last rows."""
    values, formulas = load_workbook(BytesIO(content), read_only=True, data_only=True, keep_links=False), None
    archive = ZipFile(BytesIO(content))
    sheet: Any
    for sheet in values.worksheets:
        lacks_results, hidden_rows, end = False, 0, b""
        for piece in _pieces(archive, sheet._worksheet_path):
            lacks_results = lacks_results or bool(_NO_RESULT.search(piece))
            hidden_rows += len(_HIDDEN_ROW.findall(piece)) if b"hidden=" in piece else 0
            end = end[-_END_BYTES:] + piece if _ANY_CELL.search(piece) else end
        sheets = [sheet]
        if lacks_results:
            # The library gives either formulas or their results, and reading twice takes twice as long.
            formulas = formulas or load_workbook(BytesIO(content), read_only=True, keep_links=False)
            sheets.append(formulas[sheet.title])
        records: list[list[str]] = []
        unread = 0
        last_rows = _last_rows(next(_pieces(archive, sheet._worksheet_path)), end)
        for record in _records(sheets):
            if most_cells <= 0 and last_rows and _ROWS_OF_EVERY_SHEET <= len(records) < last_rows[0] - 1:
                unread = last_rows[0] - 1 - len(records)
                records += [*[[]] * unread, *_records(sheets, *last_rows)]
                break
            records.append(record)
            most_cells -= len(record) * len(sheets)
        layout = WorkbookLayout(sheet.title, sheet.sheet_state != "visible", hidden_rows, unread)
        yield Sheet(layout, records.__iter__)


def _last_rows(start: bytes, end: bytes) -> tuple[int, bytes] | None:
    """A sheet of only these, and the number of the first. Totals and notes stand there."""
    opening = _ROW.search(start)
    end = end[: end.rfind(b"</row>")] + b"</row>"
    last_cell = max(map(end.rfind, (b"v>", b"t>", b"f>")))
    rows = list(_ROW.finditer(end, max(last_cell - _END_BYTES, 0), last_cell))[-_ROWS_OF_EVERY_SHEET:]
    closing = end.find(b"</row>", last_cell)
    if not opening or not rows or closing < 0:
        return None
    rest = end[rows[0].start() : closing] + b"</row></sheetData></worksheet>"
    return int(rows[0][1]), start[: opening.start()] + rest


def _records(sheets: list[Any], first: int = 1, source: bytes = b"") -> Iterator[list[str]]:
    for sheet in sheets:
        # Some programs declare a size that leaves rows out.
        sheet.reset_dimensions()
        if source:
            sheet._get_source = lambda: BytesIO(source)
    for rows in zip(*(sheet.iter_rows(min_row=first) for sheet in sheets), strict=True):
        record = list(map(_cell, rows[0], rows[-1]))
        while record and not record[-1]:
            record.pop()
        yield record


def _pieces(archive: ZipFile, name: str) -> Iterator[bytes]:
    rest = b""
    with archive.open(name) as member:
        while piece := member.read(_PIECE):
            # Each ends where a row does, so that no tag is cut.
            rows, tag, after = (rest + piece).rpartition(b"</row>")
            yield rows + tag if tag else after
            rest = after if tag else b""
        yield rest


def _cell(cell: Any, written: Any) -> str:
    value = cell.value
    if value is None:
        # A result of "" has another type.
        return typed(NOT_CALCULATED, None) if written.data_type == "f" and cell.data_type == "n" else ""
    if cell.data_type == "e":
        return typed(value, None)
    return value if isinstance(value, str) else typed(shown_value(value, cell.number_format), value)
