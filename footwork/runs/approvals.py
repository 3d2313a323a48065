"""Putting approvals to the person, one at a time. They belong to the chat: a page may autosave after a run ends."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import Literal

from footwork.core.errors import FootworkError
from footwork.core.events import ApprovalAnswered, ApprovalAsked, Decision, Journal
from footwork.policy.account import Account
from footwork.policy.trust import Trust

Cause = Literal["stop", "take_over", "message"]


class OnlyAgreedError(FootworkError):
    """A message agreed with the card that is waiting. Words approve nothing, and these must not decline it either."""

    def __init__(self, approval: str) -> None:
        super().__init__("Typing does not approve this, so it is still waiting. To go ahead, press Approve.")
        self.approval = approval


class Approvals:
    """Shows one approval card at a time, and waits for its answer."""

    def __init__(
        self,
        journal: Journal,
        stored: Callable[[], Awaitable[None]],
        trust: Trust,
        account: Account,
        *,
        approves_writes: bool,
        is_anyone_there: Callable[[], bool],
        when_nobody_is_there: Callable[[ApprovalAsked], None],
    ) -> None:
        self.pending: ApprovalAsked | None = None
        self._journal, self._stored = journal, stored
        self._trust = trust
        self._account = account
        self._approves_writes = approves_writes
        self._is_anyone_there = is_anyone_there
        self._when_nobody_is_there = when_nobody_is_there
        self._answer: asyncio.Future[Decision] | None = None
        self._one_at_a_time = asyncio.Lock()
        self._round = 0
        self._refusers = 0

    async def approves(self, request: ApprovalAsked) -> bool:
        asked_in_round = self._round
        async with self._one_at_a_time:
            if request.kind in ("write", "share", "tool") and (earlier := self._trust.doubts.about(request)):
                request.may_repeat = earlier.action
            elif self._trust.allows(request.kind, request.origin):
                self._account.note_unasked(request, "site")
                await self._stored()
                return True
            if asked_in_round != self._round or self._refusers:
                return False
            self.pending, self._answer = request, asyncio.get_running_loop().create_future()
            answer = self._answer
            try:
                self._journal.emit(request)
                if self._approves_writes and request.kind in ("write", "tool") and not request.may_repeat:
                    self.answer(request.id, "approved", by_person=False)
                elif not self._is_anyone_there():
                    self._when_nobody_is_there(request)
                    self.answer(request.id, "declined", by_person=False)
                if await answer == "declined":
                    return False
                # An answer that is not stored lets nothing go.
                await self._stored()
                return True
            finally:
                self.answer(request.id, "declined", by_person=False)

    def answer(self, approval: str, decision: Decision, *, by_person: bool = True, cause: Cause | None = None) -> None:
        """Only the card that is waiting can be answered, so a late or double press approves nothing else."""
        if self.pending and self._answer and self.pending.id == approval:
            asked, self.pending = self.pending, None
            if decision == "harmless" and not asked.shapes:
                decision = "approved"
            self._journal.emit(ApprovalAnswered(approval=approval, decision=decision, by_person=by_person, cause=cause))
            if not self._answer.done():
                self._answer.set_result(decision)

    def decline_all(self, cause: Cause | None = None) -> None:
        """The card that is waiting, and those in line behind it. With no cause, it is not the person's doing."""
        self._round += 1
        if self.pending:
            self.answer(self.pending.id, "declined", by_person=cause is not None, cause=cause)

    @contextmanager
    def refusing(self, cause: Cause | None = None) -> Iterator[None]:
        """Also whatever is asked meanwhile, with no card."""
        self.decline_all(cause)
        self._refusers += 1
        try:
            yield
        finally:
            self._refusers -= 1
