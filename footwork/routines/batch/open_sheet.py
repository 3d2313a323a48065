"""Finding the table to work through. Reading blocks."""

from collections.abc import Sequence
from pathlib import Path

from footwork.core.errors import FootworkError
from footwork.core.wording import MEGABYTE
from footwork.files.limits import UnreadableError
from footwork.files.tables.reader import Table, read_tables
from footwork.files.tables.sheets import TextLayout, WorkbookLayout
from footwork.routines.batch.match_columns import match_columns
from footwork.routines.batch.sheet_questions import Answers

MOST_ROWS = 10_000
LARGEST_SHEET = 10 * MEGABYTE


def check_sheet(path: Path) -> None:
    try:
        size = path.stat().st_size
    except OSError as error:
        raise FootworkError(f"{path.name} cannot be opened: {error.strerror}.") from error
    if size > LARGEST_SHEET:
        raise FootworkError(f"{path.name} is larger than the {LARGEST_SHEET // MEGABYTE} MB a sheet may be; split it.")


def open_tables(path: Path) -> list[Table]:
    check_sheet(path)
    try:
        tables = [table for table in read_tables(path) if table.row_count]
    except UnreadableError as error:
        raise FootworkError(f"{path.name} cannot be used. {error}") from error
    if not tables:
        raise FootworkError(f"{path.name} has no rows under its header; add some, and attach it again.")
    layout = tables[0].layout
    if isinstance(layout, TextLayout) and layout.has_open_quote:
        raise FootworkError(f"A quote mark in {path.name} is never closed, so rows run together; mend that first.")
    if isinstance(layout, TextLayout) and layout.has_bad_bytes:
        raise FootworkError(f"Some letters in {path.name} are damaged; save it again as CSV UTF-8.")
    return tables


def choose_table(tables: Sequence[Table], inputs: Sequence[str], answers: Answers) -> Table:
    """A cover sheet, with none of the inputs, is no choice."""
    table = tables[0]
    if len(tables) > 1:
        likely = [each for each in tables if match_columns(inputs, each.header)] or tables
        sheets = {each.layout.sheet: each for each in likely if isinstance(each.layout, WorkbookLayout)}
        table = likely[0]
        if len(sheets) > 1:
            table = sheets[answers.to("sheet", "Which sheet has the rows?", {name: name for name in sheets})]
    if table.row_count > MOST_ROWS:
        raise FootworkError(f"The sheet has {table.row_count:,} rows, and a batch can have {MOST_ROWS:,}; split it.")
    return table
