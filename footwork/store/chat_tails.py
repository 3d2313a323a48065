"""The few chats that may be at work or waiting, and their latest events, found without reading the others."""

from collections.abc import Collection
from typing import NamedTuple, get_args

from sqlalchemy import Engine, exists, func, or_, select

from footwork.core.events import (
    EVENT,
    ApprovalAnswered,
    ApprovalAsked,
    ControlChanged,
    PersonSaid,
    QuestionAsked,
    RunEnded,
    RunStarted,
)
from footwork.store.database import fetch, fetch_values
from footwork.store.tables import chats, events, runs

Turning = RunStarted | RunEnded | PersonSaid | QuestionAsked | ApprovalAsked | ApprovalAnswered | ControlChanged
"""The events that change whose turn it is."""
_IS_TURNING = or_(
    *(events.c.data.contains(f'"type":"{each.model_fields["type"].default}"') for each in get_args(Turning))
)
_CUT_SHORT = ("needs_user", "limit", "interrupted", "failed")
MOST_CUT_SHORT = 200
LONGEST_TAIL = 20


class ChatMark(NamedTuple):
    id: str
    title: str
    position: int
    """That of its latest event."""


class ChatTails:
    """One user's."""

    def __init__(self, engine: Engine, owner: str) -> None:
        self._engine, self._own = engine, chats.c.owner == owner

    def under_way(self) -> dict[str, str]:
        """The process of each chat's open run. It may be dead."""
        # A join would be planned from the user's chats, of which there may be thousands.
        is_own = exists().where(chats.c.id == runs.c.chat_id, self._own)
        query = select(runs.c.chat_id, runs.c.process).where(runs.c.status.is_(None), is_own)
        return {row.chat_id: row.process for row in fetch(self._engine, query)}

    def cut_short(self) -> list[str]:
        """The newest chats in which a run, not always the latest, has ended before its work was done."""
        ended = select(runs.c.chat_id).where(runs.c.status.in_(_CUT_SHORT))
        query = select(chats.c.id).where(self._own, chats.c.id.in_(ended))
        return fetch_values(self._engine, query.order_by(chats.c.updated_at.desc()).limit(MOST_CUT_SHORT))

    def marks(self, chat_ids: Collection[str]) -> list[ChatMark]:
        # With a bare column, PostgreSQL may walk back through everybody's events.
        position = events.c.position + 0 if self._engine.dialect.name == "postgresql" else events.c.position
        latest = select(func.max(position)).where(events.c.chat_id == chats.c.id).scalar_subquery()
        query = select(chats.c.id, chats.c.title, func.coalesce(latest, 0)).where(self._own, chats.c.id.in_(chat_ids))
        return [ChatMark(*row) for row in fetch(self._engine, query)]

    def tail(self, mark: ChatMark, after: int) -> list[Turning]:
        """The latest between that position and the mark, in their order."""
        between = events.c.position > after, events.c.position <= mark.position
        query = select(events.c.data).where(events.c.chat_id == mark.id, *between, _IS_TURNING)
        found = fetch_values(self._engine, query.order_by(events.c.position.desc()).limit(LONGEST_TAIL))
        return [each for each in map(EVENT.validate_json, reversed(found)) if isinstance(each, Turning)]
