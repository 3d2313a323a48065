"""A chat's log, and one run's view of it."""

from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

from footwork.core.events import Event, FileSaved, RunEnded, Status, new_id
from footwork.policy.limits import Tally
from footwork.policy.secrets import Secrets
from footwork.store.chats import Store

Subscriber = Callable[[Event], None]


class ChatLog:
    """An event is stored before anyone sees it."""

    def __init__(self, store: Store, chat_id: str) -> None:
        self.chat_id = chat_id
        self.files = store.files(chat_id)
        self.subscribers: list[Subscriber] = []
        self.secrets = Secrets()
        self._store = store

    def append(self, event: Event) -> None:
        self.secrets.hide_in_event(event)
        try:
            if event.stored:
                self._store.append(self.chat_id, event)
        finally:
            # Even when the disk is full, the person must see how the run ended.
            for subscriber in self.subscribers:
                subscriber(event)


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
