"""An Excel workbook as one table for each sheet."""

import re
from collections import defaultdict
from io import BytesIO
from zipfile import ZipFile

from openpyxl import load_workbook
from openpyxl.cell import Cell
from openpyxl.worksheet.worksheet import Worksheet

from footwork.files.documents import markdown
from footwork.files.documents.cell_values import shown_value

_FORMULA_TAG = re.compile(rb"<(\w+:)?f[ >]")
_LINK_FORMULA = re.compile(r'=HYPERLINK\("([^"]+)"\s*[,)]', re.IGNORECASE)

Place = tuple[int, int]


def excel_to_markdown(content: bytes) -> str:
    values = load_workbook(BytesIO(content), data_only=True, keep_links=False)
    # The library gives either formulas or their results, and reading twice takes twice as long.
    formulas = load_workbook(BytesIO(content), keep_links=False) if _has_formulas(content) else values
    sections = []
    for sheet, with_formulas in zip(values.worksheets, formulas.worksheets, strict=True):
        written = _cells(with_formulas)
        texts = {place: text for place, cell in _cells(sheet).items() if (text := _text(cell, written[place]))}
        if texts:
            hidden = "" if sheet.sheet_state == "visible" else " (hidden sheet)"
            sections += [f"## {sheet.title}{hidden}", *_blocks(texts)]
    return "\n\n".join(sections)


def _has_formulas(content: bytes) -> bool:
    with ZipFile(BytesIO(content)) as archive:
        return any(_FORMULA_TAG.search(archive.read(name)) for name in archive.namelist() if name.endswith(".xml"))


def _cells(sheet: Worksheet) -> dict[Place, Cell]:
    # The public ways fill in the whole rectangle, which one stray cell can make billions of cells large.
    cells: dict[Place, Cell] = vars(sheet)["_cells"]
    return cells


def _text(cell: Cell, written: Cell) -> str:
    formula = str(getattr(written.value, "text", written.value)) if written.data_type == "f" else ""
    text = shown_value(cell.value, cell.number_format).strip()
    # Programs other than a spreadsheet save a formula with no result. A result of "" has another type.
    if formula and cell.value is None and cell.data_type == "n":
        text = f"{formula} (not calculated)"
    by_formula = _LINK_FORMULA.match(formula)
    return markdown.link(text, by_formula[1] if by_formula else (cell.hyperlink and cell.hyperlink.target) or None)


def _blocks(texts: dict[Place, str]) -> list[str]:
    """Empty rows and columns are left out, and titles above the header are kept out of the table."""
    rows: dict[int, dict[int, str]] = defaultdict(dict)
    for (row, column), text in sorted(texts.items()):
        rows[row][column] = text
    filled = list(rows.values())
    header = next((number for number, row in enumerate(filled) if len(row) > 1), 0)
    titles, body = filled[:header], filled[header:]
    columns = sorted({column for row in body for column in row})
    table = markdown.table([[row.get(column, "") for column in columns] for row in body])
    return [*(text for row in titles for text in row.values()), table]
