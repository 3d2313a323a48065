"""Chats and their event logs. A write is committed before it returns."""

from concurrent.futures import ThreadPoolExecutor
from copy import copy
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import ColumnElement, delete, exists, insert, select, tuple_, update

from footwork.core.errors import FootworkError
from footwork.core.events import EVENT, Event, PersonSaid, QuestionAsked, RunEnded, RunStarted, SendBegun, WriteBegun
from footwork.core.users import FIRST, own_folder
from footwork.core.wording import shorten
from footwork.store import ledger
from footwork.store.api_starts import ApiStarts
from footwork.store.api_tokens import ApiTokens, TokenCheck
from footwork.store.batches import Batches
from footwork.store.chat_files import ChatFiles, expire_screenshots
from footwork.store.database import (
    commit,
    fetch,
    fetch_values,
    is_postgres,
    lock_until_commit,
    open_database,
    surviving_power_cuts,
    wipe_deleted,
)
from footwork.store.erase import erase_data
from footwork.store.ledger import Rules
from footwork.store.memories import Memories
from footwork.store.processes_and_locks import ChatLocks, announce
from footwork.store.saved_model import move_key_to_vault
from footwork.store.schedules import ScheduleRows
from footwork.store.sent_marks import keep_marks
from footwork.store.site_rules import SiteRuleRows
from footwork.store.tables import chats, events, runs
from footwork.store.users import Users
from footwork.store.workers import WorkerRegistry, WorkerRows

_LONGEST_TITLE = 100
_POSTGRES_WRITERS = 4


@dataclass(frozen=True)
class ChatSummary:
    id: str
    title: str
    updated_at: datetime


class NotYoursError(FootworkError):
    def __init__(self) -> None:
        super().__init__("There is no such chat; start a new one.")


class Store:
    """The database as one user sees it: another's chat is never listed, read or changed."""

    def __init__(self, home: Path) -> None:
        self.owner = FIRST
        self._home = home
        self._engine = open_database(home)
        # Only now, when the schema keeps an older Footwork from opening the folder.
        move_key_to_vault(home)
        self.writer = ThreadPoolExecutor(_POSTGRES_WRITERS if is_postgres(self._engine) else 1, "store")
        """Where chats' logs are written. A lock can hold these threads up, so nothing else uses them."""
        self._live_processes = announce(home, self._engine)
        self.process = self._live_processes.id
        self.is_alive = self._live_processes.is_alive
        self.when_lost = self._live_processes.when_lost
        self.batches = Batches(self._engine, self.process, self.is_alive)
        self.worker_rows = WorkerRows(self._engine, self.process)
        self.chat_locks = ChatLocks(self._engine, self.process, self.is_alive)
        self.workers = WorkerRegistry(self._engine, self.process, self.is_alive)
        self.users = Users(self._engine)
        self.token_check = TokenCheck(self._engine)
        self.rules = Rules(self._engine)
        self.ledger = ledger.Ledger(self._engine)

    def of(self, owner: str) -> "Store":
        """The same store, as that user sees it."""
        theirs = copy(self)
        theirs.owner = owner
        return theirs

    @property
    def own_folder(self) -> Path:
        return own_folder(self._home, self.owner)

    def close(self) -> None:
        self.writer.shutdown()
        self._live_processes.close()
        self._engine.dispose()

    def files(self, chat_id: str) -> ChatFiles:
        with self._engine.connect() as connection:
            if connection.scalar(select(chats.c.owner).where(chats.c.id == chat_id)) not in (None, self.owner):
                raise NotYoursError
        return ChatFiles(self._home, chat_id)

    def browser_states(self) -> list[Path]:
        """Where each of their chats would keep one."""
        ids = fetch_values(self._engine, select(chats.c.id).where(chats.c.owner == self.owner))
        return [ChatFiles(self._home, each).browser_state for each in ids]

    def memories(self) -> Memories:
        return Memories(self._engine, self.owner)

    def site_rules(self) -> SiteRuleRows:
        return SiteRuleRows(self._engine, self.owner)

    def schedules(self) -> ScheduleRows:
        return ScheduleRows(self._engine, self.owner)

    def api_tokens(self) -> ApiTokens:
        return ApiTokens(self._engine, self.owner)

    def api_starts(self) -> ApiStarts:
        return ApiStarts(self._engine, self.owner, self.process, self.is_alive)

    def _own(self, chat_id: str) -> ColumnElement[bool]:
        return (chats.c.id == chat_id) & (chats.c.owner == self.owner)

    def ensure_chat(self, chat_id: str, title: str) -> None:
        if self.chat(chat_id) is None:
            self.files(chat_id)
            new = {"id": chat_id, "owner": self.owner, "updated_at": datetime.now(UTC)}
            commit(self._engine, insert(chats).values(**new, **_titled(title)))

    def rename(self, chat_id: str, title: str) -> None:
        commit(self._engine, update(chats).where(self._own(chat_id)).values(**_titled(title)))

    def delete(self, chat_id: str) -> None:
        self.files(chat_id).delete()
        with self._engine.begin() as connection:
            keep_marks(connection, self.owner, chat_id)
            connection.execute(delete(chats).where(self._own(chat_id)))
            ledger.forget_without_accounts(connection, chat_id)
        wipe_deleted(self._engine)

    def erase(self) -> None:
        """All that is this user's."""
        under_way = select(runs.c.process).join(chats).where(chats.c.owner == self.owner, runs.c.status.is_(None))
        if any(map(self.is_alive, fetch_values(self._engine, under_way))):
            raise FootworkError("One of their runs is still stopping; try again in a moment.")
        erase_data(self._engine, self._home, self.owner)

    def expire_screenshots(self, before: datetime) -> list[int]:
        """Everybody's. Returns the size of each that went. A chat that is at work is left alone."""
        ids = fetch_values(self._engine, select(chats.c.id))
        idle = ((each, ChatFiles(self._home, each)) for each in ids if not self.is_busy(each))
        return [size for each, files in idle for size in expire_screenshots(self._engine, each, files, before)]

    def chat(self, chat_id: str) -> ChatSummary | None:
        return next(iter(self._summaries([chats.c.id == chat_id], 1)), None)

    def chats(self, limit: int, after: str | None = None, search: str = "") -> list[ChatSummary]:
        """Newest first. Every word of the search must be in the title, a message, a question or an answer."""
        has_words = events.c.chat_id == chats.c.id, events.c.words.is_not(None)
        conditions: list[ColumnElement[bool]] = [
            chats.c.title_words.contains(word, autoescape=True)
            | exists().where(*has_words, events.c.words.contains(word, autoescape=True))
            for word in search.casefold().split()
        ]
        if after and (last := self.chat(after)):
            conditions.append(tuple_(chats.c.updated_at, chats.c.id) < (last.updated_at, last.id))
        return self._summaries(conditions, limit)

    def _summaries(self, conditions: list[ColumnElement[bool]], limit: int) -> list[ChatSummary]:
        query = select(chats.c.id, chats.c.title, chats.c.updated_at).where(chats.c.owner == self.owner, *conditions)
        rows = fetch(self._engine, query.order_by(chats.c.updated_at.desc(), chats.c.id.desc()).limit(limit))
        return [ChatSummary(row.id, row.title, row.updated_at.replace(tzinfo=UTC)) for row in rows]

    def append(self, chat_id: str, event: Event) -> None:
        # If a power cut lost the note that a write has begun, the write could be sent again with no warning.
        precedes_write = isinstance(event, WriteBegun | SendBegun)
        with surviving_power_cuts(self._engine) if precedes_write else self._engine.begin() as connection:
            # Or a reader could see an event before one with a lower position.
            lock_until_commit(connection, chat_id)
            connection.execute(
                insert(events).values(chat_id=chat_id, data=event.model_dump_json(), words=words_in(event))
            )
            ledger.enter(connection, self.owner, chat_id, event)
            if isinstance(event, PersonSaid | RunStarted):
                connection.execute(update(chats).where(chats.c.id == chat_id).values(updated_at=event.at))
            match event:
                case RunStarted():
                    connection.execute(insert(runs).values(id=event.run, chat_id=chat_id, process=self.process))
                case RunEnded():
                    connection.execute(update(runs).where(runs.c.id == event.run).values(status=event.status))

    def events(self, chat_id: str) -> list[Event]:
        query = select(events.c.data).join(chats).where(self._own(chat_id)).order_by(events.c.position)
        return [EVENT.validate_json(data) for data in fetch_values(self._engine, query)]

    def team_of(self, chat_id: str) -> str | None:
        """None until the chat's first run, which settles it."""
        query = select(events.c.data).join(chats).where(self._own(chat_id), events.c.data.contains('"run_started"'))
        with self._engine.connect() as connection, connection.execute(query.order_by(events.c.position)) as rows:
            found = (EVENT.validate_json(row.data) for row in rows)
            return next((event.team for event in found if isinstance(event, RunStarted)), None)

    def chat_of(self, run_id: str) -> str | None:
        query = select(runs.c.chat_id).join(chats).where(runs.c.id == run_id, chats.c.owner == self.owner)
        return next(iter(fetch_values(self._engine, query)), None)

    def finished_runs(self, limit: int) -> list[tuple[str, str]]:
        """The id of each run that is done, and the title of its chat, from the newest chats."""
        query = select(runs.c.id, chats.c.title).join_from(runs, chats).where(chats.c.owner == self.owner)
        query = query.where(runs.c.status == "done").order_by(chats.c.updated_at.desc()).limit(limit)
        return [(row.id, row.title) for row in fetch(self._engine, query)]

    def memory(self, chat_id: str) -> str | None:
        return next(iter(fetch_values(self._engine, select(chats.c.memory).where(self._own(chat_id)))), None)

    def save_memory(self, chat_id: str, memory: str) -> None:
        commit(self._engine, update(chats).where(self._own(chat_id)).values(memory=memory))

    def is_busy(self, chat_id: str) -> bool:
        """Whether any process has a run under way in it."""
        query = select(runs.c.process).where(runs.c.chat_id == chat_id, runs.c.status.is_(None))
        return any(map(self.is_alive, fetch_values(self._engine, query)))

    def abandoned_runs(self) -> list[tuple[str, str, str]]:
        """Everybody's. The owner, chat and id of each run whose process died before it ended."""
        rows = fetch(self._engine, select(runs, chats.c.owner).join(chats).where(runs.c.status.is_(None)))
        return [(row.owner, row.chat_id, row.id) for row in rows if not self.is_alive(row.process)]


def _titled(title: str) -> dict[str, str]:
    title = shorten(title, _LONGEST_TITLE)
    return {"title": title, "title_words": title.casefold()}


def words_in(event: Event) -> str | None:
    """What a search looks through."""
    match event:
        case PersonSaid(text=text) | QuestionAsked(text=text) | RunEnded(answer=text):
            return text.casefold()
    return None
