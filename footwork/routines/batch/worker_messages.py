"""What a batch tells a worker, and what it hears back about a row."""

from dataclasses import replace
from typing import Literal

from pydantic import BaseModel, Field

from footwork.core.events import Event, new_id
from footwork.routines.file_format import Routine
from footwork.routines.replay.replayer import Replayed
from footwork.routines.standing_approval import Permit
from footwork.store.batches import BatchRow


class BatchInstructions(BaseModel):
    id: str = Field(default_factory=new_id)
    """With a new one, a worker starts again from the chat's cookies and from what the person has allowed."""
    chat: str
    """The one that is at work on the batch, which need not be the one that began it."""
    run: str = ""
    """For the worker's log."""
    routine: Routine
    permit: Permit | None
    approves_writes: bool
    """Only for the ledger. A worker sends what the permit covers, and approves nothing itself."""
    side_by_side: bool


class RowReport(BaseModel):
    status: Literal["done", "failed", "declined", "unknown"] = "failed"
    outputs: dict[str, str] = {}
    problem: str = ""
    sent: bool = False
    events: list[Event] = []
    """Such as a download. The chat's process puts them in the log, which so has one writer."""


def is_final(replayed: Replayed) -> bool:
    """Whether the outcome stands. If not, nothing was sent, and the row can be tried again."""
    return replayed.status in ("done", "unknown") or replayed.sent


def conclude(row: BatchRow, replayed: Replayed, routine: Routine) -> BatchRow:
    """Changes the row, and returns it as it is to be stored."""
    row.status = "skipped" if replayed.status == "declined" else replayed.status
    row.problem, row.outputs = replayed.problem, replayed.outputs
    only_read = row.status == "done" and not replayed.sent and not routine.writes
    return replace(row, fingerprint="") if only_read else row
