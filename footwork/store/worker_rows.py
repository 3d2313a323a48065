"""Rows on their way to a worker and back. Only the process that has a row can send it. A change is one statement."""

import json
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Engine, select, update

from footwork.store.batches import CUT_OFF, UNDER_WAY, BatchRow, RowStatus, stored
from footwork.store.database import commit, fetch
from footwork.store.tables import batch_rows, batches, chats

_rows = batch_rows.c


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
