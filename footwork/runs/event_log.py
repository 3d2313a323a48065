"""A chat's log of events, which is stored off the event loop, and one run's view of it."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from typing import Any, Self, TypeVar

from footwork.core.errors import FootworkError
from footwork.core.events import (
    ApprovalAnswered,
    ApprovalAsked,
    ControlChanged,
    Event,
    FileSaved,
    PersonSaid,
    PrivateSeen,
    RunEnded,
    RunStarted,
    Status,
    new_id,
)
from footwork.policy.known_passwords import Secrets
from footwork.policy.run_limits import Tally
from footwork.store.chat_files import ChatFiles
from footwork.store.chats import Store
from footwork.store.errors import NotStoredError, reporting_full_disk
from footwork.store.kept_files import names_in

Subscriber = Callable[[Event], None]
T = TypeVar("T")
_NEVER_DROPPED = (RunStarted, RunEnded, ApprovalAsked, ApprovalAnswered, ControlChanged, PrivateSeen)
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class StoredChat:
    """What is read of a chat to open it."""

    id: str
    files: ChatFiles
    events: list[Event]
    runs_elsewhere: bool

    @classmethod
    def read(cls, store: Store, chat_id: str) -> Self:
        """This blocks."""
        return cls(chat_id, store.files(chat_id), store.events(chat_id), store.chat_locks.is_elsewhere(chat_id))


@dataclass
class _Pending:
    """An event that waits to be stored and shown, or other work on the store that keeps its place among them."""

    event: Event | None = None
    work: Callable[[], Any] | None = None
    result: asyncio.Future[Any] | None = None


class ChatLog:
    """Stores a chat's events in order, in a thread, and shows each only once it is stored.

    While nothing can be stored, only what begins, steers, ends or guards a run is shown.
    """

    def __init__(
        self,
        store: Store,
        stored: StoredChat,
        *,
        on_other_run: Callable[[RunStarted | RunEnded], None],
        on_failure: Callable[[FootworkError], None],
        divert: Subscriber | None = None,
    ) -> None:
        """`divert` takes the place of the store, in a worker that does rows for this chat."""
        self.chat_id, self.files = stored.id, stored.files
        self.secrets = Secrets()
        self.listeners: list[Subscriber] = []
        """They keep the chat's own state, and hear of an event at once."""
        self.subscribers: list[Subscriber] = []
        """They show events, and hear of one when it has been stored."""
        self.is_deleted = False
        self.when_deleted: list[Callable[[], None]] = []
        self.team_memory: str | None = None
        """As of `catch_up`, and whatever has been saved since."""
        self._store, self._divert = store, divert
        self._on_other_run, self._on_failure = on_other_run, on_failure
        self._shown = {event.id: event for event in stored.events}
        self._owed: list[Event] = []
        """Shown while the disk was full or the database away, and stored as soon as they can be."""
        self._pending: deque[_Pending] = deque()
        self._writing: asyncio.Task[None] | None = None
        self._failure: FootworkError | None = None

    @property
    def shown(self) -> list[Event]:
        """Whoever reads this and then subscribes gets each event once."""
        return list(self._shown.values())

    @property
    def events(self) -> list[Event]:
        """With those that are still being stored."""
        return self.shown + [each.event for each in self._pending if each.event and each.event.stored]

    @property
    def length(self) -> int:
        return len(self._shown) - len(self._owed)

    @property
    def is_all_stored(self) -> bool:
        return not (self._owed or self._pending)

    def append(self, event: Event) -> None:
        self.secrets.hide_in_event(event)
        # At once, before anything can write the name again.
        self.files.kept.keep(event)
        if self._divert and event.stored:
            self._divert(event)
        waits = not self._divert and (event.stored or bool(self._pending))
        if waits:
            self._enqueue(_Pending(event))
        _tell(self.listeners, event)
        if not waits:
            _tell(self.subscribers, event)

    def save_team_memory(self, memory: str) -> None:
        self.team_memory = memory
        self.later(self._store.save_memory, self.chat_id, memory)

    def later(self, work: Callable[..., object], /, *arguments: object, **named: object) -> None:
        """Does blocking work on the store after all that came before. A failure ends the run."""
        self._enqueue(_Pending(work=partial(work, *arguments, **named)))

    def call(self, work: Callable[..., T], /, *arguments: object) -> asyncio.Future[T]:
        """Like `later`, but the caller gets the result or the error. The work is done even if they stop waiting."""
        result: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._enqueue(_Pending(work=partial(work, *arguments), result=result))
        return result

    async def stored(self) -> None:
        """Waits until everything so far has been stored, and raises if some of it could not be."""
        if self._pending:
            self._pending.append(_Pending(result=(reached := asyncio.get_running_loop().create_future())))
            await reached
        elif self._failure:
            raise self._failure

    async def catch_up(self) -> None:
        """Hears what other processes have stored."""
        store, chat_id = self._store, self.chat_id
        lengths, self.team_memory = await self.call(
            lambda: (store.chat_locks.lengths([chat_id]), store.memory(chat_id))
        )
        if lengths.get(chat_id, 0) != self.length:
            await self.reread()

    async def reread(self) -> None:
        """Also takes in changes to old events, whose screenshots may have expired."""
        events = await asyncio.to_thread(self._store.events, self.chat_id)
        own = {each.event.id for each in self._pending if each.event}
        for event in (each for each in events if each.id not in own):
            is_new, self._shown[event.id] = event.id not in self._shown, event
            if is_new and isinstance(event, RunStarted | RunEnded):
                self._on_other_run(event)
            if is_new:
                _tell([*self.listeners, *self.subscribers], event)

    async def store_owed(self) -> None:
        if self._owed:
            await self.call(self._put_owed)

    def forget(self) -> None:
        """Once the chat has been deleted."""
        self.is_deleted = True
        self._owed.clear()
        self._shown.clear()
        for tell in self.when_deleted:
            tell()

    def _enqueue(self, pending: _Pending) -> None:
        if not self._pending:
            self._failure = None
            self._writing = asyncio.create_task(self._write_all())
        self._pending.append(pending)

    async def _write_all(self) -> None:
        while self._pending:
            pending, value = self._pending[0], None
            failure: Exception | None = None
            event = pending.event
            try:
                if work := partial(self._put, event) if event and event.stored else pending.work:
                    with reporting_full_disk():
                        value = await asyncio.get_running_loop().run_in_executor(self._store.writer, work)
                elif not event:
                    failure = self._failure
            except Exception as error:
                failure = error
            # Before anyone is told, who may append in turn.
            self._pending.popleft()
            is_last = not self._pending
            if pending.result and not pending.result.done():
                pending.result.set_exception(failure) if failure else pending.result.set_result(value)
            elif failure and not pending.result:
                self._fail(failure, event)
            elif event:
                self._show(event)
            if is_last:
                return

    def _show(self, event: Event) -> None:
        if event.stored:
            self._shown[event.id] = event
        try:
            _tell(self.subscribers, event)
        except Exception:
            _log.exception("An event could not be shown")

    def _fail(self, error: Exception, event: Event | None) -> None:
        if not isinstance(error, FootworkError):
            _log.error("The store failed", exc_info=error)
            error = NotStoredError(
                "The database refused to save this; try again, and if it lasts, see Health in Settings."
            )
        match event:
            case RunEnded():
                event.status, event.answer, event.keeps_question = "failed", str(error), False
                event.sources, event.replies, event.outputs, event.data = [], [], {}, None
            case ApprovalAnswered() if event.decision != "declined":
                event.decision, event.by_person = "declined", False
        # A run has taken its message by now, and later events may refer to any of these.
        if isinstance(event, _NEVER_DROPPED) or (isinstance(event, PersonSaid) and event.run):
            self._owed.append(event)
            self._show(event)
        self._on_failure(error)
        self._failure = error

    def _put(self, event: Event) -> None:
        self._put_owed()
        self._store.append(self.chat_id, event)

    def _put_owed(self) -> None:
        # A database can go away between a commit and its answer.
        stored = {event.id for event in self._store.events(self.chat_id)} if self._owed else set()
        while self._owed:
            if self._owed[0].id not in stored:
                self._store.append(self.chat_id, self._owed[0])
            del self._owed[0]


def _tell(subscribers: list[Subscriber], event: Event) -> None:
    # One may leave meanwhile.
    for subscriber in list(subscribers):
        subscriber(event)


class RunJournal:
    """Puts a run's id on its events, and keeps its totals."""

    def __init__(self, log: ChatLog) -> None:
        self.run = new_id()
        self.tally = Tally()
        self._log = log
        self._files: dict[str, FileSaved] = {}

    def emit(self, event: Event) -> None:
        event.run = self.run
        self.tally.add(event)
        if isinstance(event, FileSaved):
            self._files[event.name] = event
        self._log.append(event)

    def keep_screenshot(self, jpeg: bytes) -> str:
        return self._log.files.keep_screenshot(jpeg)

    async def keep_earlier_files(self) -> None:
        """Before the run can change any."""
        if offers := self._offers():
            await asyncio.to_thread(self._log.files.kept.keep_earlier, offers)

    async def tidy_files(self) -> None:
        """Once the run can change no more."""
        if self._offers():
            await asyncio.to_thread(self._log.files.kept.join_unchanged)

    def _offers(self) -> list[Event]:
        return [event for event in self._log.events if names_in(event)]

    def ending(self, status: Status, answer: str, *, needs_model: bool) -> RunEnded:
        totals = self.tally.totals(datetime.now(UTC))
        # Code may write a file twice, or remove it again.
        left = set(self._log.files.workspace.names() if self._files else ())
        files = [str(self._log.files.kept.place_of(event, name)) for name, event in self._files.items() if name in left]
        return RunEnded(run=self.run, status=status, answer=answer, files=files, totals=totals, needs_model=needs_model)
