"""Which Footwork processes are alive, on any machine.

Each has a row, and holds a lock that the server frees when the connection ends. Whoever finds a lock free deletes the
row before taking over any work. So a process that comes back to find its row may go on, and one whose row is gone
can commit nothing more.
"""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta

import psycopg
from sqlalchemy import Connection, Engine, delete, event, func, insert, select, update
from sqlalchemy.exc import SQLAlchemyError

from footwork.core.errors import FootworkError
from footwork.core.events import new_id
from footwork.store.errors import TakenForDeadError
from footwork.store.postgres.connection import lock_key, processes, unreachable

# A restart of the server frees every lock, and the living need a moment to take theirs again.
GRACE = timedelta(seconds=30)
_BEAT_SECONDS = 1
_SERVER_START = func.pg_postmaster_start_time()
_log = logging.getLogger(__name__)


class PostgresLiveProcesses:
    def __init__(self, engine: Engine) -> None:
        self.id = new_id()
        self._engine = engine
        self._own = processes.c.id == self.id
        self._closed = threading.Event()
        self._on_loss: list[Callable[[], object]] = []
        # The same connections, but what is committed through this one is not checked.
        self._unchecked = engine.execution_options(unchecked=True)
        self._lock_connection = self._unchecked.connect()
        self._lock_connection.execute(select(func.pg_advisory_lock(lock_key(self.id))))
        self._lock_connection.execute(insert(processes).values(id=self.id, server_start=_SERVER_START))
        self._lock_connection.commit()
        event.listen(engine, "commit", self._refuse_if_lost)
        self._heartbeat = threading.Thread(target=self._beat, args=[_BEAT_SECONDS], name="heartbeat", daemon=True)
        self._heartbeat.start()

    def is_alive(self, process: str) -> bool:
        its = processes.c.id == process
        had_time = (processes.c.server_start == _SERVER_START) | (func.now() - _SERVER_START > GRACE)
        with self._unchecked.begin() as connection:
            if process != self.id and connection.scalar(
                select(func.pg_try_advisory_xact_lock_shared(lock_key(process)))
            ):
                connection.execute(delete(processes).where(its, had_time))
            return connection.scalar(select(processes.c.id).where(its)) is not None

    def when_lost(self, callback: Callable[[], object]) -> None:
        self._on_loss.append(callback)

    def close(self) -> None:
        if self._closed.is_set():
            return
        self._closed.set()
        self._heartbeat.join()
        with suppress(FootworkError, SQLAlchemyError), self._unchecked.begin() as connection:
            connection.execute(delete(processes).where(self._own))
        self._lock_connection.invalidate()
        self._lock_connection.close()

    def _refuse_if_lost(self, connection: Connection) -> None:
        if connection.get_execution_options().get("unchecked"):
            return
        driver = connection.connection
        try:
            # The row is held until the commit, so nobody can take over in between.
            cursor = driver.cursor()
            cursor.execute("SELECT FROM live_processes WHERE id = %s FOR KEY SHARE", [self.id])
        except psycopg.OperationalError as error:
            connection.invalidate()
            raise unreachable(self._engine.url, error) from None
        if not cursor.rowcount:
            driver.rollback()
            raise TakenForDeadError

    def _beat(self, beat: float) -> None:
        is_locked = True
        while not self._closed.wait(beat):
            try:
                if is_locked:
                    self._lock_connection.execute(select(1))
                elif is_locked := bool(
                    self._lock_connection.scalar(select(func.pg_try_advisory_lock(lock_key(self.id))))
                ):
                    renewing = update(processes).where(self._own).values(server_start=_SERVER_START)
                    if not self._lock_connection.execute(renewing).rowcount:
                        break
                    _log.warning("The database is back.")
                self._lock_connection.commit()
            except (FootworkError, SQLAlchemyError) as error:
                if is_locked:
                    _log.warning("%s", error)
                is_locked = False
                self._lock_connection.invalidate()
                self._lock_connection.rollback()
        else:
            return
        self._lock_connection.invalidate()
        _log.error("%s", TakenForDeadError())
        for callback in self._on_loss:
            callback()
