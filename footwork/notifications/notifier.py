"""Hearing one user's runs, and telling their targets of those that wait, fail or find a change while they are away."""

import asyncio
import logging
import time
from collections.abc import Callable, Coroutine, Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from itertools import count
from typing import Any

from footwork.core.errors import FootworkError
from footwork.core.events import ApprovalAsked, Event, QuestionAsked, RowsCounted, RunEnded, RunStarted
from footwork.core.events.messages import RowCounts
from footwork.notifications.delivery import NotSentError
from footwork.notifications.flood_limit import admit, end_trouble
from footwork.notifications.messages import Message, News, fit_to_send, message_for, news_of_end, news_of_waiting
from footwork.notifications.presence import Presence
from footwork.notifications.targets import Targets
from footwork.runs.chat import Chat
from footwork.store.chats import Store
from footwork.store.notification_targets import History, Target, Told
from footwork.store.vault import VaultError

# Time for a program to answer a card, and for a page to load again.
SECONDS_BETWEEN_LOOKS = 2.0
SECONDS_AT_TERMINAL = 180.0
SECONDS_TO_CLOSE = 20.0
SECONDS_BEFORE_RETRIES = (30.0, 300.0)
_SENDERS_FOR_A_TARGET = 2
_log = logging.getLogger(__name__)


@dataclass
class _FollowedRun:
    chat_id: str
    started: RunStarted
    hide: Callable[[str], str] = str
    """Hides the passwords that were typed in its chat."""
    is_at_terminal: bool = False
    counts: RowCounts | None = None
    changes: list[str] = field(default_factory=list)

    @property
    def is_scheduled(self) -> bool:
        return self.started.job is not None and self.started.job.kind == "schedule"

    @property
    def subject(self) -> str:
        """A schedule moves on to a new chat now and then."""
        job = self.started.job
        return f"schedule {job.given.get('schedule')}" if job and self.is_scheduled else self.chat_id


class Notifier:
    """It all happens beside the runs, which neither wait for it nor hear of its failures."""

    def __init__(
        self,
        store: Store,
        link_to: Callable[[Store, str], str],
        without_secrets: Callable[[str], str],
    ) -> None:
        self.targets = Targets(store)
        self._store, self._stored = store, self.targets.stored
        self._link_to, self._without_secrets = link_to, without_secrets
        self._presence = Presence(store, self._stored)
        self._runs: dict[str | None, _FollowedRun] = {}
        """Only those of this process, so that no other which hears of them tells of them too."""
        self._senders: dict[int, asyncio.Semaphore] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._closing = asyncio.Event()

    def follow(self, chat: Chat) -> None:
        chat.log.listeners.append(partial(self._hear, chat))

    def note_looking(self, viewer: Hashable, chat_id: str | None) -> None:
        """A viewer, such as a tab, has the person's eyes on that chat, or on none."""
        if self._presence.note(viewer, chat_id):
            self._in_background(self._presence.publish())

    def is_looked_at(self, chat_id: str) -> bool:
        return self._presence.is_here_at(chat_id)

    def note_changes(self, run_id: str, changes: list[str]) -> None:
        if run := self._runs.get(run_id):
            run.changes = changes

    def tell_of_crashed(self, chat_id: str, run_id: str) -> None:
        """For the one process that has closed a dead one's run."""

        async def tell() -> None:
            events = await asyncio.to_thread(self._store.events, chat_id) if await self._has_targets() else []
            its = [each for each in events if each.run == run_id and isinstance(each, RunStarted | RunEnded)]
            match its:
                case [RunStarted() as started, RunEnded() as ended]:
                    await self._tell_of_end(_FollowedRun(chat_id, started), ended, was_seen=False)

        self._in_background(tell())

    async def close(self) -> None:
        """What is on its way gets time to arrive."""
        self._closing.set()
        give_up_at = time.monotonic() + SECONDS_TO_CLOSE
        while self._tasks and (left := give_up_at - time.monotonic()) > 0:
            await asyncio.wait(self._tasks, timeout=left)
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _hear(self, chat: Chat, event: Event) -> None:
        if isinstance(event, RunStarted):
            # The chat has its run only once that has emitted this.
            asyncio.get_running_loop().call_soon(self._begin, chat, event)
        if not (run := self._runs.get(event.run)):
            return
        match event:
            case ApprovalAsked():
                self._watch(run, event, lambda: chat.approvals.pending is event)
            case QuestionAsked():
                self._watch(run, event, lambda: chat.run is not None and chat.question is event)
            case RowsCounted():
                run.counts = event.counts
            case RunEnded():
                del self._runs[event.run]
                was_seen = run.is_at_terminal or self._presence.is_here_at(run.chat_id)
                self._in_background(self._tell_of_stored_end(chat, run, event, was_seen=was_seen))

    def _begin(self, chat: Chat, started: RunStarted) -> None:
        if chat.run and chat.run.journal.run == started.run:
            mode = chat.run.services.mode
            is_at_terminal = mode.runs_once and mode.attended and not started.called_by
            self._runs[started.run] = _FollowedRun(chat.log.chat_id, started, chat.log.secrets.hide, is_at_terminal)

    def _watch(self, run: _FollowedRun, event: ApprovalAsked | QuestionAsked, is_open: Callable[[], bool]) -> None:
        """For as long as it waits, since the person may leave, and a limit may lift."""

        async def watch() -> None:
            not_before = time.monotonic() + (SECONDS_AT_TERMINAL if run.is_at_terminal else 0)
            was_away = not self._presence.is_here_at(run.chat_id)
            untold: list[Target] | None = None
            while untold != [] and await self._pause(SECONDS_BETWEEN_LOOKS) and is_open():
                if untold is None and not await self._has_targets():
                    return
                is_away = not await self._presence.is_at(run.chat_id)
                if was_away and is_away and time.monotonic() >= not_before and is_open():
                    untold = await self._tell(run, news_of_waiting(event), untold)
                was_away = is_away

        self._in_background(watch())

    async def _tell_of_stored_end(self, chat: Chat, run: _FollowedRun, ended: RunEnded, *, was_seen: bool) -> None:
        if await self._has_targets():
            # An end that cannot be stored becomes a failure.
            with suppress(FootworkError):
                await chat.log.stored()
            await self._tell_of_end(run, ended, was_seen=was_seen)

    async def _tell_of_end(self, run: _FollowedRun, ended: RunEnded, *, was_seen: bool) -> None:
        news = news_of_end(ended, run.counts, run.changes)
        if run.is_scheduled and ended.status == "done":
            await asyncio.to_thread(self._end_trouble, run.subject)
        if news and not was_seen and not await self._presence.is_at(run.chat_id):
            await self._tell(run, news, is_standing=run.is_scheduled and news.occasion != "changes")

    async def _tell(
        self, run: _FollowedRun, news: News, targets: list[Target] | None = None, *, is_standing: bool = False
    ) -> list[Target]:
        """Returns the targets that a limit has held it back from."""
        told = Told(at=datetime.now(UTC), occasion=news.occasion, subject=run.subject, is_standing=is_standing)
        messages, held_back = await asyncio.to_thread(self._prepare, run, news, told, targets)
        for target, message in messages:
            self._in_background(self._send(target, message, run.subject))
        return held_back

    def _prepare(
        self, run: _FollowedRun, news: News, told: Told, targets: list[Target] | None
    ) -> tuple[list[tuple[Target, Message]], list[Target]]:
        targets = targets or [each for each in self._open_targets() if news.occasion in each.on]
        with self._stored.changing() as record:
            verdicts = [(each, admit(record.targets.setdefault(each.number, History()), told)) for each in targets]
        held_back = [target for target, verdict in verdicts if verdict == "no"]
        if len(held_back) == len(targets):
            return [], held_back
        link, chat = self._link_to(self._store, run.chat_id), self._store.chat(run.chat_id)
        title = chat.title if chat else ""
        is_wanted = any(each.with_content for each in targets)
        content = fit_to_send(self._without_secrets(run.hide(f"{title}\n{news.content}"))) if is_wanted else ""
        word = partial(message_for, news, link, is_scheduled=run.is_scheduled)
        return [
            (target, word(content if target.with_content else "", is_last=verdict == "last"))
            for target, verdict in verdicts
            if verdict != "no"
        ], held_back

    def _open_targets(self) -> list[Target]:
        targets = []
        for number in self._stored.numbers():
            try:
                targets.append(self._stored.get(number))
            except VaultError as error:
                self.targets.note(number, str(error))
        return [each for each in targets if each]

    async def _send(self, target: Target, message: Message, subject: str) -> None:
        senders = self._senders.setdefault(target.number, asyncio.Semaphore(_SENDERS_FOR_A_TARGET))
        for tries in count():
            try:
                async with senders:
                    await self.targets.send(target.number, message, if_still=target)
                return
            except NotSentError as error:
                _log.warning("A notification to target %s was not sent. %s", target.number, error)
                pauses = SECONDS_BEFORE_RETRIES[tries:] if error.may_pass else ()
            if not (pauses and await self._pause(pauses[0])):
                break
        # They have not heard of this trouble, so the next run's is news.
        await asyncio.to_thread(self._end_trouble, subject, target.number)

    def _end_trouble(self, subject: str, only: int | None = None) -> None:
        with self._stored.changing() as record:
            for number, history in record.targets.items():
                if only in (None, number):
                    end_trouble(history, subject)

    async def _has_targets(self) -> bool:
        return bool(await asyncio.to_thread(self._stored.numbers))

    async def _pause(self, seconds: float) -> bool:
        """False as soon as Footwork closes."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._closing.wait()
        return not self._closing.is_set()

    def _in_background(self, work: Coroutine[Any, Any, None]) -> None:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._note_end)

    def _note_end(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            # Only our own errors are known to quote no URL.
            _log.warning("Notifying failed: %s", error if isinstance(error, FootworkError) else type(error).__name__)
