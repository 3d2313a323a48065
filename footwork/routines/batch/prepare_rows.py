"""Finding a sheet's table, and making each filled row a row of a batch. Reading blocks."""

import hashlib
import json
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from footwork.core.errors import FootworkError
from footwork.core.wording import MEGABYTE, count, shorten
from footwork.files.file_kind import UnreadableError
from footwork.files.tables.reader import Row, Table, read_tables
from footwork.files.tables.values import TextLayout, WorkbookLayout
from footwork.routines.batch.cell_values import converter
from footwork.routines.batch.match_columns import Answers, match_columns
from footwork.routines.batch.result_sheet import NOTE
from footwork.routines.file_format import Routine
from footwork.routines.templates import key_of
from footwork.store.batches import BatchRow

_UNEVEN = "wider than the header, so its cells may have slipped"
# These notes are a part of the format of a sheet of results, and are read back from one: see `_left_out_before`.
_LEFT_OUT = {
    "units": "It gives the units.",
    "totals": "It holds totals.",
    "note": "It is a note.",
    "repeated header": "It repeats the header.",
}
_BY_THE_PERSON = "You left it out."
_MOST_DOUBTS_APART = 3
MOST_ROWS = 10_000
LARGEST_SHEET = 10 * MEGABYTE


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def prepare_rows(
    table: Table, routine: Routine, columns: Mapping[str, str], fixed: Mapping[str, str], answers: Answers
) -> list[BatchRow]:
    """`columns` names the column of some inputs, and `fixed` has the value of the others."""
    rows = list(table.rows())
    prepared = [BatchRow(row.number, inputs=dict(fixed)) for row in rows]
    for row, ready in zip(rows, prepared, strict=True):
        if note := _left_out_before(table, row):
            ready.status, ready.problem = "skipped", note
    for place, why in _left_aside(table, rows, answers):
        prepared[place].status, prepared[place].problem = "skipped", f"{_BY_THE_PERSON} It is {why}."
    wanted = [(row, ready) for row, ready in zip(rows, prepared, strict=True) if ready.status == "waiting"]
    for each in (each for each in routine.inputs if each.name in columns):
        place = table.header.index(columns[each.name])
        convert = converter(each, table.columns[place], [row.cells[place] for row, _ in wanted], answers)
        for row, ready in wanted:
            try:
                ready.inputs[each.name] = convert(row.cells[place]).replace("\r\n", "\n")
            except FootworkError as error:
                ready.status, ready.problem = "failed", f"{ready.problem} {columns[each.name]}: {error}".strip()
    # Two equal rows of one sheet are both meant.
    seen: Counter[str] = Counter()
    for ready in (ready for ready in prepared if ready.status == "waiting"):
        if not any(ready.inputs[name] for name in columns):
            ready.status, ready.problem = "skipped", "The columns that are used are all empty."
            continue
        alike = fingerprint(key_of(routine.name), {key_of(name): value for name, value in ready.inputs.items()})
        seen[alike] += 1
        ready.fingerprint = fingerprint(alike, seen[alike])
    others = ((number, why) for number, (why, _) in table.left_out().items() if why != "title")
    prepared += [BatchRow(number, "skipped", _LEFT_OUT[why]) for number, why in others]
    return sorted(prepared, key=lambda row: row.number)


def _left_out_before(table: Table, row: Row) -> str:
    """In a sheet that has come back, a total or a note has a status beside it, and so looks like any other row."""
    note = row.cells[table.header.index(NOTE)] if NOTE in table.header else ""
    return note if note.startswith((_BY_THE_PERSON, *_LEFT_OUT.values())) else ""


def _left_aside(table: Table, rows: list[Row], answers: Answers) -> list[tuple[int, str]]:
    """The places of the rows that may not be data and that the person does not want, and why."""
    uneven = {*table.body.uneven} if isinstance(table.layout, TextLayout) else set()
    doubts = [(place, row.doubt or _UNEVEN) for place, row in enumerate(rows) if row.doubt or row.number in uneven]
    doubts = [(place, why) for place, why in doubts if not _left_out_before(table, rows[place])]
    groups = [[each] for each in doubts] if len(doubts) <= _MOST_DOUBTS_APART else [doubts]
    aside = []
    for group in groups:
        first, why = rows[group[0][0]], group[0][1]
        question = f"Row {first.number} ({shorten(', '.join(filter(None, first.cells)), 80)}) is {why}."
        if len(group) > 1:
            numbers = shorten(", ".join(str(rows[place].number) for place, _ in group), 200)
            topic, them = "doubtful rows", "them"
            question += f" {count(len(group), 'row')} are in doubt: {numbers}."
        else:
            topic, them = f"row {first.number}", "it"
        options = {"skip": f"Leave {them} out", "include": f"Include {them}"}
        if answers.to(topic, f"{question} Should I include {them}?", options) == "skip":
            aside += group
    return aside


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
