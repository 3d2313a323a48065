"""The person's side of a run: their messages wait here until the team takes them."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager

from footwork.core.events import Journal, PageNeed, PersonSaid, QuestionAsked
from footwork.core.row_cards import Matching
from footwork.runs.control import Control
from footwork.runs.loose_ends import Answered

_WORDING = {"text", "choices", "matching"}


class Inbox:
    def __init__(
        self,
        journal: Journal,
        control: Control,
        page_need: Callable[[], PageNeed | None],
        wait_for_turn: Callable[[], Awaitable[None]],
        *,
        present: bool,
    ) -> None:
        self._control = control
        self._page_need = page_need
        self._wait_for_turn = wait_for_turn
        self.present = present
        self.asking = False
        self.earlier: list[Answered] = []
        """What the person answered before Footwork was closed, and since. They are not asked it again."""
        self._journal = journal
        self._waiting: list[PersonSaid] = []
        self._arrived = asyncio.Event()

    def put(self, message: PersonSaid) -> None:
        self._waiting.append(message)
        self._arrived.set()

    async def ask(
        self,
        question: str,
        plan: Sequence[str] = (),
        go_on: str = "",
        *,
        choices: Sequence[str] = (),
        matching: Matching | None = None,
    ) -> None:
        if self._waiting:
            # They spoke first. The team hears that, and asks again if it still must.
            return
        asked = QuestionAsked(text=question, plan=list(plan), go_on=go_on, choices=list(choices), matching=matching)
        if self.earlier and self.earlier[0][0].model_dump(include=_WORDING) == asked.model_dump(include=_WORDING):
            self.put(self.earlier.pop(0)[1])
            return
        self.asking, self.earlier = True, []
        try:
            asked.need = None if plan or go_on or choices or matching else self._page_need()
            self._journal.emit(asked)
            await self.until_spoken()
        finally:
            self.asking = False
        await self._wait_for_turn()

    def has_spoken(self) -> bool:
        return bool(self._waiting)

    async def until_spoken(self) -> None:
        while not self._waiting:
            self._arrived.clear()
            await self._arrived.wait()

    def take_messages(self) -> list[PersonSaid]:
        taken, self._waiting = self._waiting, []
        return taken

    def team_at_work(self) -> AbstractAsyncContextManager[None]:
        return self._control.team_at_work()
