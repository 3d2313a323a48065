"""Keeping a process's open chats in step with what other processes do, such as to run in one or remove its user."""

import asyncio
import logging
from contextlib import suppress

from footwork.app.hub import Hub
from footwork.core.errors import FootworkError
from footwork.core.events import RunEnded
from footwork.runs.chat import Chat
from footwork.runs.crash_recovery import close_abandoned_runs, open_cards, withdraw_cards
from footwork.store.errors import NotStoredError, reporting_full_disk

_SECONDS_BETWEEN_LOOKS = 2
_log = logging.getLogger(__name__)


class ProcessSync:
    def __init__(self, hub: Hub) -> None:
        self._hub, self._store = hub, hub.store
        self._locked: set[str] = set()

    async def look(self, scheduled: set[str | None]) -> bool:
        """`scheduled` has the chats in which a run can come and go unseen. Returns whether any is locked."""
        store, opened = self._store, self._hub.open_chats
        if await asyncio.to_thread(store.abandoned_runs):
            closed = await asyncio.to_thread(close_abandoned_runs, store)
            self._hub.crashed_runs += closed
        self._hub.tell_of_crashed_runs()
        locks = await asyncio.to_thread(store.chat_locks.among, list(opened))
        with suppress(NotStoredError), reporting_full_disk():
            await asyncio.to_thread(store.batches.release_given_up)
            for owing in list(opened.values()):
                await owing.log.store_owed()
        for chat_id, lock in locks.items():
            if lock.process != store.process or not (chat := opened.get(chat_id)):
                continue
            if not chat.lock.is_here:
                # The database may have been out of reach as the run ended.
                chat.lock.release()
            elif lock.stop_asked:
                chat.ask_run_to_stop()
            elif (card := chat.approvals.pending) and (said := await asyncio.to_thread(chat.lock.passed_answer, card)):
                chat.approvals.answer(card.id, said)
        locked = {chat_id for chat_id, lock in locks.items() if lock.process != store.process}
        wanted = scheduled | locked | self._locked
        shared = [chat for chat_id, chat in opened.items() if chat_id in wanted and not chat.run]
        lengths = (
            await asyncio.to_thread(store.chat_locks.lengths, [chat.log.chat_id for chat in shared]) if shared else {}
        )
        for chat in shared:
            if lengths.get(chat.log.chat_id, 0) > chat.log.length:
                await chat.log.reread()
            if self._hub.mode.attended and chat.log.chat_id in self._locked - locked:
                _withdraw_cards_left(chat)
        self._locked = locked
        return bool(locks)


def _withdraw_cards_left(chat: Chat) -> None:
    """Those of a process that was killed while it waited, whose buttons would do nothing."""
    history = chat.log.events
    ended = {event.run for event in history if isinstance(event, RunEnded)}
    withdraw_cards(chat.log, (card for card in open_cards(history) if card.run in ended))


async def keep_stopping_removed(hub: Hub) -> None:
    """The command that removes an account is another process. It has paused the schedules itself."""
    while True:
        await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
        try:
            # While the database is away, the store has said so in the log.
            with suppress(FootworkError):
                await _stop_removed(hub)
        except Exception:
            _log.exception("The work of removed accounts could not be stopped")


async def _stop_removed(hub: Hub) -> None:
    if not hub.open_chats:
        return
    removed = {user.id for user in await asyncio.to_thread(hub.store.users.removed)}
    theirs = [chat for chat in hub.open_chats.values() if chat.owner in removed]
    await asyncio.gather(*(chat.stop() for chat in theirs if chat.run or chat.approvals.pending))
    await asyncio.gather(*(chat.page.release() for chat in theirs if chat.holds_idle_page))
