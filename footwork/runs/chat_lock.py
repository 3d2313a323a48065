"""A chat among several processes: only one runs in it at a time, and Stop reaches that one."""

import asyncio

from footwork.core.errors import FootworkError
from footwork.runs.crash_recovery import TAKING_A_LOCK, close_abandoned_runs
from footwork.runs.event_log import ChatLog
from footwork.store.chats import Store

_SECONDS_TO_STOP = 15
_SECONDS_BETWEEN_LOOKS = 0.05


class BusyError(FootworkError):
    def __init__(self) -> None:
        super().__init__("This chat is busy; wait until it has finished, or press Stop.")


class ChatLock:
    """This process's right to run in one chat."""

    def __init__(self, store: Store, log: ChatLog) -> None:
        self.is_here = False
        self._store, self._log = store, log
        self._locks, self._chat_id = store.chat_locks, log.chat_id

    async def is_elsewhere(self) -> bool:
        return not self.is_here and await asyncio.to_thread(self._locks.is_elsewhere, self._chat_id)

    async def take(self) -> None:
        """Also hears all that other processes have done in the chat. `release` must follow, even if this raises."""
        if not self.is_here:
            self.is_here = True
            await self._log.call(self._take)
            await self._log.catch_up()

    def _take(self) -> None:
        with TAKING_A_LOCK:
            if (process := self._locks.locked_by(self._chat_id)) == self._store.process:
                return
            if process:
                close_abandoned_runs(self._store)
            if not self._locks.take(self._chat_id):
                raise BusyError

    def release(self) -> None:
        """If the database is away just now, `ProcessSync` tries again."""
        self.is_here = False
        self._log.call(self._locks.release, self._chat_id).cancel()

    async def stop_other_process(self) -> None:
        """Returns once no other process runs in the chat, and all that one did has been heard."""
        if self.is_here:
            return
        try:
            async with asyncio.timeout(_SECONDS_TO_STOP):
                while await self.is_elsewhere():
                    await self._log.call(self._locks.ask_to_stop, self._chat_id)
                    await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
        except TimeoutError:
            raise FootworkError(
                "A worker or a command is running in this chat and does not answer; try again, or end that program."
            ) from None
        if await asyncio.to_thread(self._locks.locked_by, self._chat_id) not in (None, self._store.process):
            await self._log.call(close_abandoned_runs, self._store)
        await self._log.catch_up()
