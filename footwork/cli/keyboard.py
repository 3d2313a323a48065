"""Answering questions and approvals in a terminal."""

import asyncio
import sys
import threading

from footwork.core.errors import FootworkError
from footwork.core.events import ApprovalAsked, Decision, Event, QuestionAsked
from footwork.runs.chat import Chat

_DECISIONS: dict[str, Decision] = {"y": "approved", "yes": "approved", "n": "declined", "no": "declined", "a": "site"}
_HOW_TO_DECIDE = "y approves, n declines, a allows this site for this task; anything else declines and steers.\n"


class Keyboard:
    def __init__(self, chat: Chat, loop: asyncio.AbstractEventLoop) -> None:
        self._chat = chat
        self._loop = loop
        self._reading = False

    def hear(self, event: Event) -> None:
        if isinstance(event, QuestionAsked | ApprovalAsked):
            # Later, because --yes answers at once.
            self._loop.call_soon(self._prompt)

    def _prompt(self) -> None:
        pending, run = self._chat.approvals.pending, self._chat.run
        if (pending or (run and run.inbox.asking and not run.inbox.has_spoken())) and not self._reading:
            self._reading = True
            print(f"{_HOW_TO_DECIDE if pending else ''}> ", end="", file=sys.stderr, flush=True)
            # A daemon thread, because a read from the terminal cannot be cancelled.
            threading.Thread(target=self._read, args=(pending,), daemon=True).start()

    def _read(self, about: ApprovalAsked | None) -> None:
        asyncio.run_coroutine_threadsafe(self._take(sys.stdin.readline(), about), self._loop)

    async def _take(self, line: str, about: ApprovalAsked | None) -> None:
        """An empty line is no answer; the end of input stops the run."""
        self._reading = False
        if not line:
            await self._chat.stop()
        elif about and (decision := _DECISIONS.get(line.strip().lower())):
            self._chat.approvals.answer(about.id, decision)
        elif line.strip():
            try:
                await self._chat.say(line.strip())
            except FootworkError as error:
                print(error, file=sys.stderr)
        self._prompt()
