"""Letting go of the pages and chats that nobody is using. Both come back from the store when they are needed."""

import asyncio
import gc
import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from footwork.browser.unsaved_edits import holds_unsent_input
from footwork.core.events import Announced, Event, RunEnded
from footwork.core.settings import Settings
from footwork.runs.chat import Chat

_FORM_SECONDS = 24 * 3600
_MOST_UNUSED_CHATS = 20
# Whoever asks for a chat may count on it for this long without saying so.
_GRACE_SECONDS = 30
_SECONDS_BETWEEN_ROUNDS = 15
_FORM_CLOSED = (
    "I closed this chat's page to free memory. If it held a form that was not sent, that has to be filled in again."
)
_log = logging.getLogger(__name__)


@dataclass
class _Use:
    at: float = 0
    viewers: int = 0
    watchers: int = 0
    holds_form: bool | None = None
    """None until the page has been asked, since it was last used."""


class IdleChats:
    """Closes the pages and chats that have gone unused, in rounds."""

    def __init__(self, open_chats: dict[str, Chat], settings: Settings) -> None:
        self._open_chats = open_chats
        self._page_seconds = settings.idle_page_minutes * 60
        self._most_pages = settings.max_idle_pages
        self._uses: dict[Chat, _Use] = {}
        self._woken = asyncio.Event()
        self._rounds: asyncio.Task[None] | None = None
        self._is_closing = False
        self._forgotten = 0

    def start(self) -> None:
        self._rounds = asyncio.create_task(self._make_rounds())

    async def close(self) -> None:
        """A page that is being released is first stored."""
        self._is_closing = True
        self._woken.set()
        if self._rounds:
            await self._rounds

    def note_use(self, chat: Chat) -> _Use:
        if chat not in self._uses:
            self._uses[chat] = _Use()
            chat.log.listeners.append(lambda event: self._hear(chat, event))
        use = self._uses[chat]
        use.at, use.holds_form = time.monotonic(), None
        return use

    @contextmanager
    def viewing(self, chat: Chat, *, watching: bool = False) -> Iterator[None]:
        """The chat stays open meanwhile, and so does its page for one who is watching that."""
        use = self.note_use(chat)
        use.viewers += 1
        use.watchers += watching
        try:
            yield
        finally:
            use.viewers -= 1
            use.watchers -= watching
            if watching:
                self.note_use(chat)

    async def make_round(self) -> None:
        for chat, use in list(self._uses.items()):
            if self._has_idle_page(chat) and use.holds_form is None:
                asked_at, holds_form = use.at, await holds_unsent_input(chat.browser)
                use.holds_form = holds_form if use.at == asked_at else None
        # Forms are counted apart, so that no number of pages that were only read can push one out.
        for are_forms, seconds in ((False, self._page_seconds), (True, max(self._page_seconds, _FORM_SECONDS))):
            while not self._is_closing and (due := self._page_due(are_forms, seconds)):
                await due.page.release()
                if are_forms and not due.browser.current:
                    due.emit(Announced(text=_FORM_CLOSED))
                self.note_use(due)
        unused = [chat for chat in self._oldest_first() if self._is_unused(chat)]
        for chat in unused[:-_MOST_UNUSED_CHATS]:
            if self._is_unused(chat) and time.monotonic() - self._uses[chat].at >= _GRACE_SECONDS:
                del self._uses[chat], self._open_chats[chat.log.chat_id]
                # A context can outlive its last tab.
                await chat.page.release()
                self._forgotten += 1
        if self._forgotten >= _MOST_UNUSED_CHATS:
            # A chat is full of cycles, and in a process of this size Python seldom looks for old ones.
            self._forgotten = 0
            gc.collect()

    async def _make_rounds(self) -> None:
        while not self._is_closing:
            self._woken.clear()
            try:
                await self.make_round()
            except Exception:
                _log.exception("IdleChats pages could not be released")
            with suppress(TimeoutError):
                async with asyncio.timeout(min(_SECONDS_BETWEEN_ROUNDS, self._page_seconds / 2)):
                    await self._woken.wait()

    def _hear(self, chat: Chat, event: Event) -> None:
        if chat in self._uses:
            self.note_use(chat)
        if isinstance(event, RunEnded):
            self._woken.set()

    def _oldest_first(self) -> list[Chat]:
        return sorted(self._uses, key=lambda chat: self._uses[chat].at)

    def _has_idle_page(self, chat: Chat) -> bool:
        return chat.holds_idle_page and not self._uses[chat].watchers and not chat.browser.downloads.unfinished

    def _page_due(self, are_forms: bool, seconds: float) -> Chat | None:
        idle = [c for c in self._oldest_first() if self._has_idle_page(c) and self._uses[c].holds_form is are_forms]
        is_due = idle and (len(idle) > self._most_pages or time.monotonic() - self._uses[idle[0]].at >= seconds)
        return idle[0] if is_due else None

    def _is_unused(self, chat: Chat) -> bool:
        return not self._uses[chat].viewers and chat.is_all_stored
