"""Read-only search of an SQLite database that was attached to the chat."""

import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from footwork.tools import ToolError, read_only, workspace

MOST_ROWS = 50
LONGEST_CELL = 300
LARGEST_VALUE = 5_000_000
LONGEST_SQL = 5000
SECONDS = 10


@read_only
def list_tables(file: str = "") -> dict[str, object]:
    """List the tables and views of the attached database. Give file only if several are attached."""
    with _opened(file) as database:
        return dict(database.execute("SELECT name, sql FROM sqlite_master WHERE type IN ('table', 'view')"))


@read_only
def search_database(words: str, file: str = "") -> dict[str, object]:
    """Find the rows of every table that hold all of the words, in capitals or not."""
    wanted = words.casefold().split()
    if not wanted:
        raise ToolError("Give at least one word.")
    found: dict[str, object] = {}
    with _opened(file) as database:
        for (table,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
            try:
                cursor = database.execute("SELECT * FROM `{}`".format(table.replace("`", "``")))
                matches = _first_rows(cursor, (row for row in cursor if _holds(row, wanted)), MOST_ROWS // 5)
            except sqlite3.Error as error:
                found[table] = f"This table could not be searched: {_explain(error)}"
            else:
                found |= {table: matches} if matches["rows"] else {}
    return found


@read_only
def query_database(sql: str, file: str = "") -> dict[str, object]:
    """Look something up in the attached database. It takes one SQLite SELECT statement."""
    if len(sql) > LONGEST_SQL:
        raise ToolError(f"A statement can have {LONGEST_SQL:,} characters.")
    with _opened(file) as database:
        cursor = database.execute(sql)
        if cursor.description is None:
            raise ToolError("Only a SELECT statement can be run.")
        return _first_rows(cursor, cursor, MOST_ROWS) | _doubt(file)


@contextmanager
def _opened(file: str) -> Iterator[sqlite3.Connection]:
    deadline = time.monotonic() + SECONDS
    # Without "immutable", SQLite would make side files beside a database that is in WAL mode.
    address = f"{_find(file).resolve().as_uri()}?mode=ro&immutable=1"
    try:
        with closing(sqlite3.connect(address, uri=True, isolation_level=None)) as database:
            database.text_factory = lambda text: text.decode(errors="replace")
            database.execute("PRAGMA query_only = ON")
            database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, LARGEST_VALUE)
            database.set_authorizer(_authorize)
            database.set_progress_handler(lambda: time.monotonic() > deadline, 100)
            yield database
    except sqlite3.Error as error:
        raise ToolError(_explain(error)) from None


def _find(file: str) -> Path:
    files = workspace()
    names = [name for name in ([file] if file else files.names()) if _is_sqlite(files.path(name))]
    if len(names) > 1:
        raise ToolError(f"Several databases are attached; give one as file: {', '.join(names)}.")
    if not names:
        raise ToolError(f"{file} is not an SQLite database." if file else "No SQLite database is attached.")
    if f"{names[0]}-wal" in files.names() and files.path(f"{names[0]}-wal").stat().st_size:
        raise ToolError(f"Part of {names[0]} is in its -wal file; close the program that uses it, and attach it again.")
    return files.path(names[0])


def _doubt(file: str) -> dict[str, object]:
    with (path := _find(file)).open("rb") as content:
        is_in_wal_mode = content.read(20)[18:] == b"\2\2"
    doubt = f"Say in the answer that the latest changes may be missing, since {path.name}-wal was not attached too."
    return {"warning": doubt} if is_in_wal_mode else {}


def _is_sqlite(path: Path) -> bool:
    with path.open("rb") as content:
        return content.read(16) == b"SQLite format 3\0"


def _authorize(action: int, first: str | None, second: str | None, *_: object) -> int:
    """The connection cannot write. These could reach another file (VACUUM INTO attaches one), or lift a limit."""
    # Full-text tables ask for these two themselves.
    is_setting = action == sqlite3.SQLITE_PRAGMA and not (first in ("data_version", "page_size") and second is None)
    is_extension = action == sqlite3.SQLITE_FUNCTION and second in ("load_extension", "fts3_tokenizer")
    return sqlite3.SQLITE_DENY if action == sqlite3.SQLITE_ATTACH or is_setting or is_extension else sqlite3.SQLITE_OK


def _explain(error: sqlite3.Error) -> str:
    return f"It was stopped after {SECONDS} seconds." if str(error) == "interrupted" else f"SQLite says: {error}"


def _holds(row: tuple[object, ...], words: list[str]) -> bool:
    text = " ".join(str(cell) for cell in row if isinstance(cell, str | int | float)).casefold()
    return all(word in text for word in words)


def _first_rows(cursor: sqlite3.Cursor, rows: Iterable[tuple[object, ...]], most: int) -> dict[str, object]:
    shown = [[_cell(each) for each in row] for _, row in zip(range(most + 1), rows, strict=False)]
    more = {"note": f"There are more rows than these {most}."} if len(shown) > most else {}
    return {**more, "columns": [column[0] for column in cursor.description], "rows": shown[:most]}


def _cell(value: object) -> object:
    if isinstance(value, bytes):
        return f"({len(value):,} bytes)"
    return f"{value[:LONGEST_CELL]}… (cut)" if isinstance(value, str) and len(value) > LONGEST_CELL else value
