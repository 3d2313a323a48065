"""The workers that are up, and the rows on their way to one and back. Only a row's holder can send it."""

import json
from collections.abc import Callable
from datetime import timedelta
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Engine, delete, func, insert, make_url, select, update

from footwork.store.batches import CUT_OFF, UNDER_WAY, BatchRow, RowStatus, stored
from footwork.store.database import commit, fetch, fetch_values, postgres_address
from footwork.store.tables import batch_rows, batches, chats, listeners, workers

# A frozen process still holds its lock, so being alive does not show that a worker works.
_LONGEST_SILENCE = timedelta(seconds=30)
_rows = batch_rows.c


class ListeningServer(NamedTuple):
    host: str
    port: int
    addresses: str
    """Of that host, with spaces between."""


def postgres_endpoints() -> list[tuple[str, int]]:
    """Hosts and ports. A server that is reached by a socket file may listen on this machine as well."""
    if not (address := postgres_address()):
        return []
    url = make_url(address)
    given = url.get_dialect()().create_connect_args(url)[1]
    hosts, ports = (str(given.get(name) or "").split(",") for name in ("host", "port"))
    return [(host if host[:1] not in "/@" else "localhost", int(port or 5432)) for host in hosts for port in ports]


class WorkerRegistry:
    def __init__(self, engine: Engine, process: str, is_alive: Callable[[str], bool]) -> None:
        self._engine, self._process, self._is_alive = engine, process, is_alive

    def join(self) -> None:
        self._forget_dead_processes()
        commit(self._engine, insert(workers).values(process=self._process, takes_work=True, seen_at=func.now()))

    def beat(self, *, takes_work: bool) -> None:
        own = update(workers).where(workers.c.process == self._process)
        commit(self._engine, own.values(takes_work=takes_work, seen_at=func.now()))

    def ready(self) -> list[str]:
        return [process for process, takes_work in self.awake().items() if takes_work]

    def awake(self) -> dict[str, bool]:
        """Each worker, and whether it takes more work. Only the database's clock is used, as machines may differ."""
        rows = fetch(self._engine, select(workers, func.now().label("now")).order_by(workers.c.process))
        heard = (row for row in rows if row.now - row.seen_at < _LONGEST_SILENCE)
        return {row.process: row.takes_work for row in heard if self._is_alive(row.process)}

    def announce(self, listener: ListeningServer) -> None:
        self._forget_dead_processes()
        commit(self._engine, insert(listeners).values(process=self._process, **listener._asdict()))

    def listeners(self) -> set[ListeningServer]:
        return {ListeningServer(row.host, row.port, row.addresses) for row in fetch(self._engine, select(listeners))}

    def _forget_dead_processes(self) -> None:
        for table in (workers, listeners):
            known = fetch_values(self._engine, select(table.c.process))
            if dead := [each for each in known if not self._is_alive(each)]:
                commit(self._engine, delete(table).where(table.c.process.in_(dead)))


class AssignedRow(NamedTuple):
    batch: str
    row: BatchRow
    chat_id: str
    owner: str
    dispatcher: str
    instructions: str


class RowState(NamedTuple):
    status: RowStatus
    process: str | None
    report: str | None


class WorkerRows:
    def __init__(self, engine: Engine, process: str) -> None:
        self._engine, self._process = engine, process

    # For the process that has locked the batch.

    def save_instructions(self, batch: str, instructions: str) -> None:
        commit(self._engine, update(batches).where(batches.c.id == batch).values(briefing=instructions))

    def give(self, batch: str, number: int, worker: str) -> bool:
        return self._change(batch, number, self._process, _rows.status == "working", holder=worker, report=None)

    def state_of(self, batch: str, number: int) -> RowState | None:
        query = select(_rows.status, _rows.holder, _rows.report).where(_rows.batch_id == batch, _rows.number == number)
        return next((RowState(*row) for row in fetch(self._engine, query)), None)

    def take_back(self, batch: str, number: int, worker: str) -> bool:
        """False once the worker has begun to send it."""
        return self._change(batch, number, worker, _rows.status == "working", holder=self._process)

    def give_up(self, batch: str, number: int, worker: str) -> bool:
        """The row stays with the worker, so that it can still say what came of it."""
        return self._change(batch, number, worker, _rows.status == "sending", status="unknown", problem=CUT_OFF)

    # For a worker.

    def assigned(self, batch: str, number: int) -> AssignedRow | None:
        """None unless this process has the row, and nothing of it has been sent."""
        about = chats.c.id, chats.c.owner, batches.c.process, batches.c.briefing
        query = select(_rows.inputs, _rows.fingerprint, *about)
        query = query.select_from(batch_rows.join(batches).join(chats)).where(
            _rows.batch_id == batch, _rows.number == number
        )
        with self._engine.connect() as connection:
            found = connection.execute(query.where(_rows.holder == self._process, _rows.status == "working")).first()
        if not found:
            return None
        inputs, fingerprint, *rest = found
        return AssignedRow(batch, BatchRow(number, inputs=json.loads(inputs), fingerprint=fingerprint), *rest)

    def report(self, batch: str, row: BatchRow, report: str) -> None:
        is_open = _rows.status.in_((*UNDER_WAY, "unknown"))
        self._change(batch, row.number, self._process, is_open, **stored(row), report=report)

    def drop(self, batch: str, number: int, report: str) -> None:
        """After a fault that leaves it open whether the row was sent."""
        if not self.give_up(batch, number, self._process):
            self.hand_back(batch, number, report)

    def hand_back(self, batch: str, number: int, report: str) -> None:
        """Only for a row of which nothing was sent."""
        dispatcher = select(batches.c.process).where(batches.c.id == batch).scalar_subquery()
        back = {"status": "working", "holder": dispatcher, "report": report}
        self._change(batch, number, self._process, _rows.status.in_(UNDER_WAY), **back)

    def _change(self, batch: str, number: int, process: str, condition: ColumnElement[bool], /, **columns: Any) -> bool:
        this = _rows.batch_id == batch, _rows.number == number, _rows.holder == process
        return commit(self._engine, update(batch_rows).where(*this, condition).values(columns))
