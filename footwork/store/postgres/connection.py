"""Connections whose errors never hold the password, and PostgreSQL's own tables, which are not moved or backed up."""

import hashlib
from typing import Any

import psycopg
from psycopg.adapt import Dumper
from sqlalchemy import URL, Column, DateTime, Engine, MetaData, Table, Text, create_engine, event, make_url
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.exc import ArgumentError

from footwork.core.errors import FootworkError
from footwork.store.errors import NotStoredError

own_metadata = MetaData()

data_folder = Table("data_folder", own_metadata, Column("id", Text, primary_key=True))

processes = Table(
    "live_processes",
    own_metadata,
    Column("id", Text, primary_key=True),
    # When the server had started, as the process last took its lock.
    Column("server_start", DateTime(timezone=True), nullable=False),
)
# Each end notices within about half a minute that the other's machine has gone.
_CLIENT = {
    "application_name": "footwork",
    "connect_timeout": "5",
    "keepalives_idle": "10",
    "keepalives_interval": "5",
    "keepalives_count": "3",
    "tcp_user_timeout": "25000",
}
_SESSION = {
    "tcp_keepalives_idle": "10",
    "tcp_keepalives_interval": "5",
    "tcp_keepalives_count": "3",
    "tcp_user_timeout": "25000",
    # So that a frozen process cannot hold a row against the others for ever.
    "idle_in_transaction_session_timeout": "60s",
    # SQLite keeps no zone, so the store takes every time that it reads for UTC.
    "TimeZone": "UTC",
    "DateStyle": "ISO",
}


class DatabaseDownError(NotStoredError):
    """It may be back at the next try."""


class _WithoutNul(Dumper):
    """PostgreSQL's text cannot hold NUL. Events and rows keep theirs, since JSON spells it out."""

    def dump(self, text: str) -> bytes:
        return text.replace("\0", "\ufffd").encode()


def parse(address: str) -> URL:
    try:
        url = make_url(address)
    except (ArgumentError, ValueError):
        url = None
    # After a second @, the rest of the password would pass for the host, and be shown.
    if not url or url.get_backend_name() not in ("postgresql", "postgres") or address.count("@") > 1:
        raise FootworkError(
            "FOOTWORK_DATABASE_URL must look like postgresql://USER:PASSWORD@HOST:5432/DATABASE, "
            "with %40 for an @ and %25 for a % in the password."
        )
    return url.set(drivername="postgresql+psycopg", query={**_CLIENT, **url.query, "client_encoding": "utf8"})


def name_of(url: URL) -> str:
    host = url.host or url.query.get("host", "this computer")
    return f"the PostgreSQL database {url.database or url.username} on {host}{f':{url.port}' if url.port else ''}"


def connect(address: str) -> Engine:
    url = parse(address)
    engine = create_engine(url, hide_parameters=True, pool_pre_ping=True, isolation_level="READ COMMITTED")
    event.listen(engine, "connect", _prepare)

    @event.listens_for(engine, "handle_error")
    def explain(context: ExceptionContext) -> None:
        if not context.is_pre_ping and (context.is_disconnect or context.connection is None):
            raise unreachable(url, context.original_exception) from None

    return engine


def unreachable(url: URL, error: BaseException) -> DatabaseDownError:
    cause = str(error).partition("\n")[0].rpartition("failed: ")[2].removeprefix("FATAL:").strip()
    return DatabaseDownError(
        f"Footwork cannot reach {name_of(url)} ({cause}); "
        "check that it is running and that FOOTWORK_DATABASE_URL is right, then try again."
    )


def lock_key(name: str) -> int:
    return int.from_bytes(hashlib.sha256(name.encode()).digest()[:8], signed=True)


def _prepare(connection: psycopg.Connection[Any], _: object) -> None:
    connection.adapters.register_dumper(str, _WithoutNul)
    connection.execute("; ".join(f"SET {name} = '{value}'" for name, value in _SESSION.items()))
    connection.commit()
