"""What the person has asked to have remembered, for all of their chats."""

from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import Engine, delete, insert, select

from footwork.core.errors import FootworkError
from footwork.store.database import commit, fetch
from footwork.store.tables import memories

MOST_MEMORIES = 50


@dataclass(frozen=True)
class Remembered:
    id: int
    text: str
    created_at: datetime


class Memories:
    """One user's memories. No other's can be read or deleted through it."""

    def __init__(self, engine: Engine, owner: str) -> None:
        self._engine = engine
        self._owner = owner
        self._own = memories.c.owner == owner

    def all(self) -> list[Remembered]:
        """Oldest first."""
        rows = fetch(self._engine, select(memories).where(self._own).order_by(memories.c.id))
        return [Remembered(row.id, row.text, row.created_at.replace(tzinfo=UTC)) for row in rows]

    def add(self, text: str) -> None:
        """A fact that is said again becomes the newest. Nothing is ever dropped to make room."""
        kept = self.all()
        same = [each.id for each in kept if each.text.casefold() == text.casefold()]
        if len(kept) - len(same) >= MOST_MEMORIES:
            raise FootworkError(f"Footwork remembers {MOST_MEMORIES} things at most; delete one first.")
        with self._engine.begin() as connection:
            connection.execute(delete(memories).where(memories.c.id.in_(same)))
            connection.execute(insert(memories).values(owner=self._owner, text=text, created_at=datetime.now(UTC)))

    def delete(self, *ids: int) -> None:
        commit(self._engine, delete(memories).where(self._own, memories.c.id.in_(ids)))
