"""Answering questions and approvals in a terminal."""

import asyncio
import sys
import threading

from footwork.core.errors import FootworkError
from footwork.core.event_wording import HARMLESS, allowance, on_one_line
from footwork.core.events import ApprovalAsked, Decision, Event, QuestionAsked
from footwork.runs.approvals import OnlyAgreedError
from footwork.runs.chat import Chat

_DECISIONS: dict[str, Decision] = {
    "y": "approved",
    "yes": "approved",
    "n": "declined",
    "no": "declined",
    "a": "site",
    "h": "harmless",
}


def _how_to_decide(request: ApprovalAsked) -> str:
    for_the_task = f", a allows this {what} for this task" if (what := allowance(request)) else ""
    covered = "".join(f"  - {on_one_line(each.words)}\n" for each in request.shapes)
    harmless = f"h says “{HARMLESS}”, of:\n{covered}" if covered else ""
    return f"{harmless}y approves, n declines{for_the_task}; a message declines and steers.\n"


class TerminalAnswers:
    def __init__(self, chat: Chat, loop: asyncio.AbstractEventLoop) -> None:
        self._chat = chat
        self._loop = loop
        self._reading = False
        self._how_to_answer = ""

    def hear(self, event: Event) -> None:
        if isinstance(event, QuestionAsked):
            self._how_to_answer = f"Press Enter for “{event.go_on}”.\n" if event.go_on else ""
        if isinstance(event, QuestionAsked | ApprovalAsked):
            # Later, because --yes answers at once.
            self._loop.call_soon(self._prompt)

    def _prompt(self) -> None:
        pending, run = self._chat.approvals.pending, self._chat.run
        if (pending or (run and run.inbox.asking and not run.inbox.has_spoken())) and not self._reading:
            self._reading = True
            print(
                f"{_how_to_decide(pending) if pending else self._how_to_answer}> ", end="", file=sys.stderr, flush=True
            )
            # A daemon thread, because a read from the terminal cannot be cancelled.
            threading.Thread(target=self._read, args=(pending,), daemon=True).start()

    def _read(self, about: ApprovalAsked | None) -> None:
        asyncio.run_coroutine_threadsafe(self._take(sys.stdin.readline(), about), self._loop)

    async def _take(self, line: str, about: ApprovalAsked | None) -> None:
        """An empty line goes on where the question allows that; the end of input stops the run."""
        self._reading = False
        if not line:
            await self._chat.stop()
        elif about and (decision := _DECISIONS.get(line.strip().lower())):
            # A key that was not offered may be a slip, and must not approve.
            if {"site": allowance(about), "harmless": about.shapes}.get(decision, True):
                self._chat.approvals.answer(about.id, decision)
        elif line.strip():
            try:
                await self._chat.say(line.strip())
            except OnlyAgreedError:
                print("That neither approved nor declined it. To go ahead, type y.", file=sys.stderr)
            except FootworkError as error:
                print(error, file=sys.stderr)
        elif not about:
            await self._chat.go_on()
        self._prompt()
