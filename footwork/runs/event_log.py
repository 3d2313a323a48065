"""A chat's log, and one run's view of it."""

from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

from footwork.core.events import (
    ApprovalAnswered,
    ControlChanged,
    Event,
    FileSaved,
    PrivateSeen,
    RunEnded,
    RunStarted,
    Status,
    new_id,
)
from footwork.policy.known_passwords import Secrets
from footwork.policy.run_limits import Tally
from footwork.store.chats import Store
from footwork.store.errors import NotStoredError, needing_room

Subscriber = Callable[[Event], None]


class ChatLog:
    """An event is stored before anyone sees it. While nothing can be, only what ends or guards things is shown."""

    def __init__(self, store: Store, chat_id: str) -> None:
        self.chat_id = chat_id
        self.files = store.files(chat_id)
        self.subscribers: list[Subscriber] = []
        self.secrets = Secrets()
        self.on_other_run: Callable[[RunStarted | RunEnded], None] = lambda _: None
        """Told first when another process has begun or ended a run here."""
        self.divert: Subscriber | None = None
        """Takes the place of the store, in a worker that does rows for this chat."""
        self.when_not_stored: Callable[[NotStoredError], None] = lambda _: None
        self.owed: list[Event] = []
        """Shown while the disk was full or the database away, and stored as soon as they can be."""
        self._store = store
        self._heard: set[str] = set()

    @property
    def length(self) -> int:
        return len(self._heard) - len(self.owed)

    def read(self) -> list[Event]:
        """Whoever reads this and then subscribes gets each event once."""
        self.hear_stored(events := self._store.events(self.chat_id))
        return events + [event for event in self.owed if event not in events]

    def catch_up(self) -> None:
        if self._store.chat_locks.lengths([self.chat_id]).get(self.chat_id, 0) != self.length:
            self.read()

    def hear_stored(self, events: list[Event]) -> None:
        """Passes on those that another process has stored."""
        for event in events:
            if event.id not in self._heard:
                self._heard.add(event.id)
                if isinstance(event, RunStarted | RunEnded):
                    self.on_other_run(event)
                for subscriber in list(self.subscribers):
                    subscriber(event)

    def append(self, event: Event) -> None:
        self.secrets.hide_in_event(event)
        try:
            if event.stored and self.divert:
                self.divert(event)
            elif event.stored:
                self.store_owed()
                self._put(event)
        except NotStoredError as error:
            self.when_not_stored(error)
            match event:
                case RunEnded():
                    event.status, event.answer, event.keeps_question = "failed", str(error), False
                    event.sources, event.replies, event.outputs = [], [], {}
                case ApprovalAnswered(decision="declined") | ControlChanged() | PrivateSeen():
                    pass
                case _:
                    raise
            self.owed.append(event)
            self._heard.add(event.id)
        # A subscriber may leave meanwhile.
        for subscriber in list(self.subscribers):
            subscriber(event)

    def store_owed(self) -> None:
        # A database can go away between a commit and its answer.
        stored = {event.id for event in self._store.events(self.chat_id)} if self.owed else set()
        while self.owed:
            if self.owed[0].id not in stored:
                self._put(self.owed[0])
            del self.owed[0]

    def forget(self) -> None:
        """Once the chat has been deleted."""
        self.owed.clear()
        self._heard.clear()

    def _put(self, event: Event) -> None:
        with needing_room():
            self._store.append(self.chat_id, event)
        self._heard.add(event.id)


class RunJournal:
    def __init__(self, log: ChatLog) -> None:
        self.run = new_id()
        self.tally = Tally()
        self._log = log
        self._files: list[Path] = []

    def emit(self, event: Event) -> None:
        event.run = self.run
        self.tally.add(event)
        if isinstance(event, FileSaved):
            self._files.append(self._log.files.workspace.folder / event.name)
        self._log.append(event)

    def keep_screenshot(self, jpeg: bytes) -> str:
        return self._log.files.keep_screenshot(jpeg)

    def ending(self, status: Status, answer: str, *, needs_model: bool) -> RunEnded:
        totals = self.tally.totals(datetime.now(UTC))
        # Code may write a file twice, or remove it again.
        files = [str(path) for path in dict.fromkeys(self._files) if path.is_file() and not path.is_symlink()]
        return RunEnded(run=self.run, status=status, answer=answer, files=files, totals=totals, needs_model=needs_model)
