"""A chat among several processes: only one runs in it at a time, and Stop and a card's answer reach that one."""

import asyncio
from contextlib import suppress
from pathlib import Path
from typing import get_args

from footwork.core.errors import FootworkError
from footwork.core.events import ApprovalAsked, Decision
from footwork.core.private_files import write_private
from footwork.runs.crash_recovery import TAKING_A_LOCK, close_abandoned_runs, open_cards
from footwork.runs.event_log import ChatLog
from footwork.store.chats import Store
from footwork.store.errors import reporting_full_disk

_SECONDS_TO_ANSWER = 15
_SECONDS_BETWEEN_LOOKS = 0.05


class BusyError(FootworkError):
    def __init__(self) -> None:
        super().__init__("This chat is busy; wait until it has finished, or press Stop.")


class NoAnswerError(FootworkError):
    def __init__(self) -> None:
        super().__init__(
            "A worker or a command is running in this chat and does not answer; try again, or end that program."
        )


class ChatLock:
    """This process's right to run in one chat."""

    def __init__(self, store: Store, log: ChatLog) -> None:
        self.is_here = False
        self._store, self._log = store, log
        self._locks, self._chat_id = store.chat_locks, log.chat_id
        self._passing = asyncio.Lock()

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
            async with asyncio.timeout(_SECONDS_TO_ANSWER):
                while await self.is_elsewhere():
                    await self._log.call(self._locks.ask_to_stop, self._chat_id)
                    await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
        except TimeoutError:
            raise NoAnswerError from None
        if await asyncio.to_thread(self._locks.locked_by, self._chat_id) not in (None, self._store.process):
            await self._log.call(close_abandoned_runs, self._store)
        await self._log.catch_up()

    async def card_elsewhere(self) -> ApprovalAsked | None:
        """The one that another process is waiting on."""
        cards = [] if self.is_here else open_cards(self._log.events)
        return cards[-1] if cards and await self.is_elsewhere() else None

    async def pass_answer(self, approval: str, decision: Decision) -> None:
        """Leaves the person's answer for the process that waits on that card, and returns once the card is closed.

        Only that process logs the answer, so a card never has two, and one that is not taken up approves nothing.
        """
        async with self._passing:
            if not (card := await self.card_elsewhere()) or card.id != approval:
                return
            try:
                with reporting_full_disk():
                    await asyncio.to_thread(write_private, self._answer_file(card), decision)
                async with asyncio.timeout(_SECONDS_TO_ANSWER):
                    while (waiting := await self.card_elsewhere()) and waiting.id == approval:
                        await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
                        await self._log.catch_up()
            except TimeoutError:
                raise NoAnswerError from None
            finally:
                # Windows cannot remove a file that is being read.
                with suppress(OSError):
                    self._answer_file(card).unlink()

    def passed_answer(self, card: ApprovalAsked) -> Decision | None:
        """What the person has said to it in another process. Blocks."""
        try:
            said = self._answer_file(card).read_text(encoding="utf-8", errors="replace")
        except OSError:
            return None
        return next((each for each in get_args(Decision) if each == said), None)

    def _answer_file(self, card: ApprovalAsked) -> Path:
        return self._log.files.passed_answers / card.id
