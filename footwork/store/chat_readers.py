"""Which colleagues may read which chats. Every answer comes from the database, so taking one back holds at once."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import ColumnElement, Engine, delete, func, insert, literal, select
from sqlalchemy.exc import IntegrityError

from footwork.core.errors import FootworkError
from footwork.store.database import commit, fetch, fetch_values
from footwork.store.tables import chat_readers, chats, events, users

_ACTIVE = users.c.state == "active"


@dataclass(frozen=True)
class SharedChat:
    id: str
    title: str
    owner: str
    by: str
    """The owner's name."""


class ChatReaders:
    """The chats that one user shares, and those that are shared with them."""

    def __init__(self, engine: Engine, user_id: str) -> None:
        self._engine, self._user_id = engine, user_id
        self._of_own_chats = chat_readers.c.chat_id.in_(select(chats.c.id).where(chats.c.owner == user_id))

    def of(self, chat_id: str) -> list[str]:
        """The ids of those who may read one of this user's own."""
        query = select(chat_readers.c.reader).where(self._of_own_chats, chat_readers.c.chat_id == chat_id)
        return list(fetch_values(self._engine, query))

    def own_shared(self) -> list[str]:
        return list(fetch_values(self._engine, select(chat_readers.c.chat_id).where(self._of_own_chats).distinct()))

    def add(self, chat_id: str, reader: str) -> None:
        allowed = (
            select(chats.c.id, users.c.id, literal(datetime.now(UTC), chat_readers.c.shared_at.type))
            .join_from(chats, users, users.c.id != chats.c.owner)
            .where(chats.c.id == chat_id, chats.c.owner == self._user_id, users.c.id == reader, _ACTIVE)
        )
        # It is shared with them already.
        with suppress(IntegrityError):
            commit(self._engine, insert(chat_readers).from_select(["chat_id", "reader", "shared_at"], allowed))
        if reader not in self.of(chat_id):
            raise FootworkError("That colleague no longer has an account, so the chat was not shared.")

    def remove(self, chat_id: str, reader: str) -> None:
        this = chat_readers.c.chat_id == chat_id, chat_readers.c.reader == reader
        commit(self._engine, delete(chat_readers).where(self._of_own_chats, *this))

    def received(self) -> list[SharedChat]:
        """The one that was shared last comes first."""
        return self._received()

    def find(self, chat_id: str) -> SharedChat | None:
        return next(iter(self._received(chats.c.id == chat_id)), None)

    def progress(self, chat: SharedChat) -> int:
        """A number that grows with the chat."""
        latest = select(func.max(events.c.position)).where(events.c.chat_id == chat.id)
        return int(fetch_values(self._engine, latest)[0] or 0)

    def _received(self, *conditions: ColumnElement[bool]) -> list[SharedChat]:
        query = (
            select(chats.c.id, chats.c.title, chats.c.owner, users.c.name)
            .join_from(chat_readers, chats)
            .join(users, users.c.id == chats.c.owner)
            .where(chat_readers.c.reader == self._user_id, _ACTIVE, *conditions)
            .order_by(chat_readers.c.shared_at.desc())
        )
        return [SharedChat(*row) for row in fetch(self._engine, query)]


def end_sharing(engine: Engine, user_id: str) -> None:
    """Both ways, when an account is removed. Restoring it shares nothing again."""
    theirs = chat_readers.c.chat_id.in_(select(chats.c.id).where(chats.c.owner == user_id))
    commit(engine, delete(chat_readers).where(theirs | (chat_readers.c.reader == user_id)))
