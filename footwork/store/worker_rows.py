"""Rows on their way to a worker and back. Only a row's holder can send it, and each change is one statement."""

import json
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Engine, select, update

from footwork.store.batches import CUT_OFF, UNDER_WAY, BatchRow, RowStatus, stored
from footwork.store.tables import batch_rows, batches, chats

_rows = batch_rows.c


class Given(NamedTuple):
    batch: str
    row: BatchRow
    chat_id: str
    owner: str
    giver: str
    briefing: str


class Whereabouts(NamedTuple):
    status: RowStatus
    holder: str | None
    report: str | None


class Handovers:
    def __init__(self, engine: Engine, process: str) -> None:
        self._engine, self._process = engine, process

    # For the process that holds the batch.

    def brief(self, batch: str, briefing: str) -> None:
        with self._engine.begin() as connection:
            connection.execute(update(batches).where(batches.c.id == batch).values(briefing=briefing))

    def give(self, batch: str, number: int, worker: str) -> bool:
        return self._change(batch, number, self._process, _rows.status == "working", holder=worker, report=None)

    def whereabouts(self, batch: str, number: int) -> Whereabouts | None:
        query = select(_rows.status, _rows.holder, _rows.report).where(_rows.batch_id == batch, _rows.number == number)
        with self._engine.connect() as connection:
            return next((Whereabouts(*row) for row in connection.execute(query)), None)

    def take_back(self, batch: str, number: int, worker: str) -> bool:
        """False once the worker has begun to send it."""
        return self._change(batch, number, worker, _rows.status == "working", holder=self._process)

    def give_up(self, batch: str, number: int, worker: str) -> bool:
        """The worker stays its holder, so that it can still say what came of it."""
        return self._change(batch, number, worker, _rows.status == "sending", status="unknown", problem=CUT_OFF)

    # For a worker.

    def given(self, batch: str, number: int) -> Given | None:
        """None unless this process holds the row, and nothing of it has been sent."""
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
        return Given(batch, BatchRow(number, inputs=json.loads(inputs), fingerprint=fingerprint), *rest)

    def report(self, batch: str, row: BatchRow, report: str) -> None:
        is_open = _rows.status.in_((*UNDER_WAY, "unknown"))
        self._change(batch, row.number, self._process, is_open, **stored(row), report=report)

    def drop(self, batch: str, number: int, report: str) -> None:
        """After a fault that leaves it open whether the row was sent."""
        if not self.give_up(batch, number, self._process):
            self.hand_back(batch, number, report)

    def hand_back(self, batch: str, number: int, report: str) -> None:
        """Only for a row of which nothing was sent."""
        giver = select(batches.c.process).where(batches.c.id == batch).scalar_subquery()
        back = {"status": "working", "holder": giver, "report": report}
        self._change(batch, number, self._process, _rows.status.in_(UNDER_WAY), **back)

    def _change(self, batch: str, number: int, holder: str, condition: ColumnElement[bool], /, **columns: Any) -> bool:
        this = _rows.batch_id == batch, _rows.number == number, _rows.holder == holder
        with self._engine.begin() as connection:
            return bool(connection.execute(update(batch_rows).where(*this, condition).values(columns)).rowcount)
