"""Reading the cells of an Excel workbook, as the person sees them.

openpyxl's public readers give either formulas or their results, and fill in the whole rectangle, which one stray cell
can make billions of cells large. So this builds on the parser under them.
"""

# mypy: allow-untyped-calls
from collections.abc import Iterator
from io import BytesIO
from typing import Any

from openpyxl import load_workbook
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.packaging.relationship import get_dependents, get_rels_path
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser
from openpyxl.worksheet.cell_range import CellRange

from footwork.files.excel_formats import shown_value
from footwork.files.tables.sheets import typed

NOT_CALCULATED = typed("(not calculated)", None)
Position = tuple[int, int]
"""A row and a column, from 1."""


def worksheets(content: bytes) -> list[Any]:
    """Each is read by a SheetReader."""
    return list(load_workbook(BytesIO(content), read_only=True, keep_links=False).worksheets)


class SheetReader(WorkSheetParser):
    """Reads one sheet as a stream. `xml` takes the place of the sheet's own, to read only a part of it."""

    def __init__(self, sheet: Any, xml: bytes = b"", *, keeps_formulas: bool = False) -> None:
        book = sheet.parent
        source = BytesIO(xml) if xml else sheet._get_source()
        super().__init__(source, sheet._shared_strings, True, book.epoch, book._date_formats, book._timedelta_formats)
        self.formulas: dict[Position, str] = {}
        self._sheet = sheet
        self._keeps_formulas = keeps_formulas

    def rows(self) -> Iterator[tuple[int, dict[int, str]]]:
        """Each row's number, and its filled cells by column."""
        for number, cells in self.parse():
            yield number, {cell["column"]: cell["shown"] for cell in cells if cell["shown"]}

    def links(self) -> dict[Position, str]:
        """The address of each linked cell, once the rows have been read."""
        if not (links := [link for link in self.hyperlinks.hyperlink if link.id]):
            return {}
        listed = get_dependents(self._sheet.parent._archive, get_rels_path(self._sheet._worksheet_path))
        targets = {each.Id: each.Target for each in listed}
        return {position: targets[link.id] for link in links for position in CellRange(link.ref).cells}

    def covered_cells(self) -> set[Position]:
        """Those that a merged cell hides, once the rows have been read."""
        areas = [CellRange(each.ref) for each in self.merged_cells.mergeCell] if self.merged_cells else []
        return {position for area in areas for position in area.cells if position != (area.min_row, area.min_col)}

    def parse_cell(self, element: Any) -> dict[str, Any]:
        cell = super().parse_cell(element)
        value, data_type = cell["value"], cell["data_type"]
        if self._keeps_formulas and element.find(FORMULA_TAG) is not None:
            formula = self.parse_formula(element)
            self.formulas[cell["row"], cell["column"]] = str(getattr(formula, "text", formula))
        if value is None:
            # Programs other than a spreadsheet save a formula with no result. A result of "" has another type.
            value = NOT_CALCULATED if data_type == "n" and element.find(FORMULA_TAG) is not None else ""
        elif data_type == "e":
            value = typed(value, None)
        elif not isinstance(value, str):
            value = typed(shown_value(value, ReadOnlyCell(self._sheet, **cell).number_format), value)
        cell["shown"] = value
        return cell
