"""Copying every table from one database to another with the same schema, and checking the copy."""

import hashlib
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Row, Table, delete, func, insert, select, text

from footwork.core.errors import FootworkError
from footwork.store.database import is_postgres
from footwork.store.tables import metadata

_ROWS_AT_ONCE = 200


def copy_tables(source: Connection, target: Connection) -> dict[str, int]:
    """In the caller's transactions. Returns how many rows each table has."""
    for table in reversed(metadata.sorted_tables):
        target.execute(delete(table))
    counts = {}
    for table in metadata.sorted_tables:
        counts[table.name] = written = 0
        for rows in _read(source, table):
            target.execute(insert(table), [row._asdict() for row in rows])
            counts[table.name] += len(rows)
            written += _checksum(rows)
        if written != sum(map(_checksum, _read(target, table))):
            raise FootworkError(f"The copy of the table {table.name} differs, so it was thrown away; report this.")
        _continue_numbers(source, target, table)
    return counts


def _read(connection: Connection, table: Table) -> Iterator[Sequence[Row[Any]]]:
    with connection.execute(select(table).execution_options(yield_per=_ROWS_AT_ONCE)) as result:
        yield from result.partitions()


def _checksum(rows: Sequence[Row[Any]]) -> int:
    """A sum, since the two databases need not give their rows in the same order."""
    return sum(int.from_bytes(hashlib.sha256(repr([*map(_comparable, row)]).encode()).digest()) for row in rows)


def _comparable(value: object) -> object:
    if isinstance(value, datetime):
        return value.replace(tzinfo=None)
    return value.replace("\0", "\ufffd") if isinstance(value, str) else value


def _continue_numbers(source: Connection, target: Connection, table: Table) -> None:
    """Where the source would go on, which is past the highest number if that row was deleted."""
    if (column := table.autoincrement_column) is None:
        return
    sequence = func.pg_get_serial_sequence(table.name, column.name)
    in_sqlite = {"name": table.name}
    if is_postgres(source):
        used = source.scalar(text(f"SELECT last_value FROM {source.scalar(select(sequence))} WHERE is_called"))
    else:
        used = source.scalar(text("SELECT seq FROM sqlite_sequence WHERE name = :name"), in_sqlite)
    if not (last := max(used or 0, target.scalar(select(func.max(column))) or 0)):
        return
    if is_postgres(target):
        target.execute(select(func.setval(sequence, last)))
    elif table.dialect_options["sqlite"]["autoincrement"]:
        target.execute(text("DELETE FROM sqlite_sequence WHERE name = :name"), in_sqlite)
        target.execute(text("INSERT INTO sqlite_sequence VALUES (:name, :last)"), in_sqlite | {"last": last})
