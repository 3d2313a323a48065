"""Which run each idempotency key has started. A key outlasts its chat, so that a late retry does nothing twice."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from sqlalchemy import ColumnElement, Engine, delete, select, update
from sqlalchemy.dialects import postgresql, sqlite

from footwork.store.database import commit, fetch, fetch_values, is_postgres
from footwork.store.tables import api_starts, runs
from footwork.store.users import key_of

KEPT_FOR = timedelta(days=30)


@dataclass(frozen=True)
class Claim:
    fingerprint: str
    """Of the request that came first with this key."""
    chat_id: str
    run: str | None = None
    """None while it is being started."""


class ApiStarts:
    """One user's keys. Within a process, only one request at a time may deal with a key."""

    def __init__(self, engine: Engine, owner: str, process: str, is_alive: Callable[[str], bool]) -> None:
        self._engine, self._owner = engine, owner
        self._process, self._is_alive = process, is_alive

    def claim(self, key: str, wanted: Claim) -> Claim:
        """Returns `wanted` if the key was free, and otherwise the claim that came first."""
        while not self._add(key, wanted):
            for row in fetch(self._engine, select(api_starts).where(self._this(key))):
                # Asked first, since a process that is alive may yet store its run.
                is_starting = not row.run and row.process != self._process and self._is_alive(row.process)
                if (run := row.run or self._run_in(row.chat_id)) or is_starting:
                    return Claim(row.fingerprint, row.chat_id, run)
                self.release(key, row.chat_id)
        return wanted

    def note_run(self, key: str, run: str) -> None:
        commit(self._engine, update(api_starts).where(self._this(key)).values(run=run))

    def release(self, key: str, chat_id: str) -> None:
        """For a start that came to nothing."""
        if not self._run_in(chat_id):
            commit(self._engine, delete(api_starts).where(self._this(key), api_starts.c.chat_id == chat_id))

    def _add(self, key: str, wanted: Claim) -> bool:
        now = datetime.now(UTC)
        insert = (postgresql.insert if is_postgres(self._engine) else sqlite.insert)(api_starts).values(
            owner=self._owner,
            key=key_of(key),
            fingerprint=wanted.fingerprint,
            chat_id=wanted.chat_id,
            process=self._process,
            created_at=now,
        )
        with self._engine.begin() as connection:
            connection.execute(delete(api_starts).where(api_starts.c.created_at < now - KEPT_FOR))
            return bool(connection.execute(insert.on_conflict_do_nothing().returning(api_starts.c.key)).all())

    def _run_in(self, chat_id: str) -> str | None:
        """A process can die between starting a run and noting it."""
        return next(iter(fetch_values(self._engine, select(runs.c.id).where(runs.c.chat_id == chat_id))), None)

    def _this(self, key: str) -> ColumnElement[bool]:
        return (api_starts.c.owner == self._owner) & (api_starts.c.key == key_of(key))
