"""Which process may run in a chat. Taking a lock is one statement, so two cannot both win it."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from sqlalchemy import ColumnElement, Engine, func, select, update

from footwork.store.database import commit, fetch, fetch_values
from footwork.store.tables import chats, events


class LockState(NamedTuple):
    process: str
    stop_asked: bool


class ChatLocks:
    def __init__(self, engine: Engine, process: str, is_alive: Callable[[str], bool]) -> None:
        self._engine, self._process, self._is_alive = engine, process, is_alive

    def locked_by(self, chat_id: str) -> str | None:
        """The process that has the chat's lock. It may be dead."""
        return next(iter(fetch_values(self._engine, select(chats.c.held_by).where(chats.c.id == chat_id))), None)

    def is_locked(self, chat_id: str) -> bool:
        return (process := self.locked_by(chat_id)) is not None and self._is_alive(process)

    def is_elsewhere(self, chat_id: str) -> bool:
        process = self.locked_by(chat_id)
        return process is not None and process != self._process and self._is_alive(process)

    def take(self, chat_id: str) -> bool:
        """False while a living process has it, even this one."""
        process = self.locked_by(chat_id)
        if process and self._is_alive(process):
            return False
        return self._change(chat_id, chats.c.held_by == process, held_by=self._process, stop_asked=False)

    def release(self, chat_id: str) -> None:
        self._change(chat_id, chats.c.held_by == self._process, held_by=None)

    def ask_to_stop(self, chat_id: str) -> None:
        self._change(chat_id, chats.c.held_by.is_not(None), stop_asked=True)

    def among(self, chat_ids: Collection[str]) -> dict[str, LockState]:
        locked = chats.c.id.in_(chat_ids), chats.c.held_by.is_not(None)
        rows = fetch(self._engine, select(chats.c.id, chats.c.held_by, chats.c.stop_asked).where(*locked))
        return {row.id: LockState(row.held_by, row.stop_asked) for row in rows}

    def lengths(self, chat_ids: Collection[str]) -> dict[str, int]:
        """How many events each has."""
        query = select(events.c.chat_id, func.count()).where(events.c.chat_id.in_(chat_ids)).group_by(events.c.chat_id)
        return {row[0]: row[1] for row in fetch(self._engine, query)}

    def _change(self, chat_id: str, condition: ColumnElement[bool], **columns: object) -> bool:
        return commit(self._engine, update(chats).where(chats.c.id == chat_id, condition).values(columns))
