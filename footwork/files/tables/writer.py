"""Writing rows of text from a page as a CSV file or a workbook, in which no cell is a formula. Writing blocks."""

import csv
from collections.abc import Sequence
from io import StringIO
from typing import IO

from footwork.files.tables.formula_escape import as_shown

SUFFIXES = (".csv", ".tsv", ".xlsx")
_WIDEST_COLUMN = 60
_ROWS_MEASURED = 100


def write_table(file: IO[bytes], suffix: str, rows: Sequence[Sequence[str]]) -> None:
    """The first row holds the headings."""
    if suffix == ".xlsx":
        _write_workbook(file, rows)
        return
    written = StringIO(newline="")
    csv.writer(written, delimiter="\t" if suffix == ".tsv" else ",").writerows(map(as_shown, row) for row in rows)
    text = written.getvalue()
    # Without the mark, Excel reads other letters in the computer's old encoding.
    file.write(text.encode("utf-8" if text.isascii() else "utf-8-sig"))


def _write_workbook(file: IO[bytes], rows: Sequence[Sequence[str]]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Rows")
    sheet.freeze_panes = "A2"
    for number, column in enumerate(zip(*rows[:_ROWS_MEASURED], strict=True), 1):
        sheet.column_dimensions[get_column_letter(number)].width = min(max(map(len, column)) + 2, _WIDEST_COLUMN)
    for row in rows:
        cells = [WriteOnlyCell(sheet, printable(text)) for text in row]
        for cell in cells:
            # The library takes text that begins with = for a formula, and Excel does when the cell is edited.
            cell.data_type, cell.number_format = "s", "@"
        sheet.append(cells)
    book.save(file)


def printable(text: str) -> str:
    """On one line, and without the characters that a workbook cannot hold."""
    return "".join(each for each in " ".join(text.split()) if each.isprintable() or each in "\u200c\u200d")
