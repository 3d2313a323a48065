"""Printing rows for a person, a program or a spreadsheet. Their text may have come from any page."""

import csv
import io
import json
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from footwork.core.errors import FootworkError

if TYPE_CHECKING:
    from footwork.core.events import SentValue

AsJsonLines = Annotated[bool, typer.Option("--json", help="Print one row a line, as JSON.")]
AsCsv = Annotated[bool, typer.Option("--csv", help="Print CSV, for a spreadsheet.")]
Row = Sequence[object]


def print_report(
    columns: Sequence[str], rows: Iterable[Row], *, as_json: bool, as_csv: bool, shown: Sequence[str] = ()
) -> None:
    """A person is shown only the columns in `shown`, if any are named."""
    if as_json and as_csv:
        raise FootworkError("Give either --json or --csv.")
    if as_json:
        for row in rows:
            typer.echo(json.dumps(dict(zip(columns, row, strict=True)), default=_as_fields))
    elif as_csv:
        _print_csv([columns, *rows])
    else:
        _print_table([[row[columns.index(name)] for name in shown or columns] for row in (columns, *rows)])


def _as_fields(value: "SentValue") -> dict[str, object]:
    return value.model_dump(exclude_defaults=True)


def _print_csv(rows: list[Row]) -> None:
    from footwork.routines.batch.formula_escape import as_text

    text = io.StringIO()
    # Quoted throughout, since a spreadsheet may also split at a semicolon.
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows([as_text(_in_words(cell)) for cell in row] for row in rows)
    # Without the mark at the start, Excel misreads all but ASCII.
    typer.echo(text.getvalue().encode("utf-8-sig", "replace"), nl=False)


def _print_table(rows: list[Row]) -> None:
    if len(rows) == 1:
        typer.echo("There is nothing to list.", err=True)
        return
    lines = [[_on_one_line(f"{cell:,.2f}" if isinstance(cell, float) else cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        typer.echo("  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip())


def _on_one_line(cell: object) -> str:
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in _in_words(cell))


def _in_words(cell: object) -> str:
    if isinstance(cell, list):
        from footwork.core.event_wording import value_rows

        return "; ".join(f"{label}: {text}" for label, text in value_rows(cell))
    return "" if cell is None else str(cell)
