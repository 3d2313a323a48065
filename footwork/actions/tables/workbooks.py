"""The sheets of an Excel workbook, read as a stream."""

import re
from collections.abc import Iterator
from io import BytesIO
from typing import Any
from zipfile import ZipFile

from openpyxl import load_workbook

from footwork.actions.documents.cell_values import shown_value
from footwork.actions.documents.limits import DAMAGED, UnreadableError
from footwork.actions.tables.sheets import Sheet, WorkbookLayout, typed

NOT_CALCULATED = "(not calculated)"
_SHEET = re.compile(r"xl/worksheets/[^/]+\.xml")
_ANY_CELL = re.compile(rb"<(?:\w+:)?(?:v|t|f)[ >]")
_NO_RESULT = re.compile(rb"(?:f>|<f [^>]*/>)\s*(?:<v ?/>|<v></v>)?\s*</(?:\w+:)?c>")
_HIDDEN_ROW = re.compile(rb'<row [^>]*?hidden="(?:1|true)"[^>/]*>')
_ROWS_OF_EVERY_SHEET = 100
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
    values, formulas = load_workbook(BytesIO(content), read_only=True, data_only=True, keep_links=False), None
    archive = ZipFile(BytesIO(content))
    sheet: Any
    for sheet in values.worksheets:
        lacks_results, hidden_rows = False, 0
        for piece in _pieces(archive, sheet._worksheet_path):
            lacks_results = lacks_results or bool(_NO_RESULT.search(piece))
            hidden_rows += len(_HIDDEN_ROW.findall(piece)) if b"hidden=" in piece else 0
        last_row, written = sheet.max_row, None
        if lacks_results:
            # The library gives either formulas or their results, and reading twice takes twice as long.
            formulas = formulas or load_workbook(BytesIO(content), read_only=True, keep_links=False)
            written = _rows(formulas[sheet.title])
        records: list[list[str]] = []
        is_cut = False
        for cells in _rows(sheet):
            if is_cut := most_cells <= 0 and len(records) >= _ROWS_OF_EVERY_SHEET:
                break
            record = list(map(_cell, cells, next(written) if written else cells))
            while record and not record[-1]:
                record.pop()
            records.append(record)
            most_cells -= len(cells) * (2 if written else 1)
        layout = WorkbookLayout(sheet.title, sheet.sheet_state != "visible", hidden_rows, is_cut, last_row)
        yield Sheet(layout, records.__iter__)


def _pieces(archive: ZipFile, name: str) -> Iterator[bytes]:
    with archive.open(name) as member:
        while piece := member.read(_PIECE):
            # With the start of the next piece, so that no tag is cut.
            yield piece + member.peek(500)[:200].partition(b"<row")[0]  # type: ignore[attr-defined]


def _rows(sheet: Any) -> Iterator[Any]:
    # Some programs declare a size that leaves rows out.
    sheet.reset_dimensions()
    return iter(sheet.iter_rows())


def _cell(cell: Any, written: Any) -> str:
    value = cell.value
    if value is None:
        # A result of "" has another type.
        return typed(NOT_CALCULATED, None) if written.data_type == "f" and cell.data_type == "n" else ""
    if cell.data_type == "e":
        return typed(value, None)
    return value if isinstance(value, str) else typed(shown_value(value, cell.number_format), value)
