"""A chat among several processes: only one runs in it at a time, and Stop reaches that one."""

import asyncio

from footwork.core.errors import FootworkError
from footwork.runs.crash_recovery import close_abandoned_runs
from footwork.runs.event_log import ChatLog
from footwork.store.chats import Store

_SECONDS_TO_STOP = 15
_SECONDS_BETWEEN_LOOKS = 0.05


class BusyError(FootworkError):
    def __init__(self) -> None:
        super().__init__("This chat is busy; wait until it has finished, or press Stop.")


class ChatLock:
    def __init__(self, store: Store, log: ChatLog) -> None:
        self._store, self._log = store, log
        self._holds, self._chat_id = store.chat_locks, log.chat_id

    @property
    def is_at_work(self) -> bool:
        return self._holds.is_elsewhere(self._chat_id)

    def keep_out(self) -> None:
        """Before a run begins here."""
        holder = self._holds.holder(self._chat_id)
        if holder == self._store.process:
            return
        if holder:
            close_abandoned_runs(self._store)
        if not self._holds.take(self._chat_id):
            raise BusyError
        self._log.catch_up()

    def let_in(self) -> None:
        self._holds.let_go(self._chat_id)

    async def stop(self) -> None:
        """Returns once no other process runs in the chat, and all that one did has been heard."""
        try:
            async with asyncio.timeout(_SECONDS_TO_STOP):
                while self.is_at_work:
                    self._holds.ask_to_stop(self._chat_id)
                    await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
        except TimeoutError:
            raise FootworkError(
                "A worker or a command is running in this chat and does not answer; try again, or end that program."
            ) from None
        if self._holds.holder(self._chat_id) not in (None, self._store.process):
            close_abandoned_runs(self._store)
        self._log.catch_up()
