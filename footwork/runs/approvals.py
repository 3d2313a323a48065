"""Putting approvals to the person, one at a time, also after a run has ended. A typed "yes" answers none."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import Literal

from footwork.core.errors import FootworkError
from footwork.core.events import ApprovalAnswered, ApprovalAsked, Decision, Journal
from footwork.policy.oversight import Account
from footwork.policy.trust import Trust

Cause = Literal["stop", "take_over", "message"]
_LONGEST = 60
_AGREES = (
    r"y+|ye+s+|yea?h?|yep|yup|aye|k+|ok(?:ay|ey)?|sure|fine|good|great|perfect|right|alright|correct|of course"
    r"|absolutely|definitely|certainly|lgtm|approved?|confirm(?:ed)?|accept(?:ed)?|agreed?|allow(?:ed)?|proceed"
    r"|continue|go(?: ahead| on| for it)?|carry on|do|send|submit|save|pay|buy|book|press|click|no problem|why not"
    r"|ja|jawohl|jep|genau|gerne?|passt|klar|einverstanden|genehmig(?:t|en)|in ordnung|mach (?:das|es)|weiter|akkoord"
    r"|oui|ouais|d accord|vas y|allez y|approuv(?:é|er?)|s[iíì]|vale|claro|dale|adelante|de acuerdo|apruebo|va bene"
    r"|certo|sim|pode|tak|ano|igen|evet|tamam|kyllä|joo|ya|да|так|ок|хорошо|давай|ναι|כן|نعم|हाँ|हां"
    r"|はい|いいよ|お願いします|好的?|是的?|可以|同意|确认|確認|批准|네|예|응|[👍👌✅✔🆗]"
)
_PADDING = (
    r"please|pls|thanks|thank you|i|you can|it|s|is|this|that|thats|all|looks|sounds|and|then|now|just|with"
    r"|bitte|danke|merci|s il (?:te|vous) pla[iî]t|por favor|gracias|grazie|graag|пожалуйста|спасибо"
)
_ONLY_AGREES = re.compile(rf"(?:(?:{_PADDING}) )*(?:{_AGREES}) (?:(?:{_AGREES}|{_PADDING}) )*")
# With the marks that colour an emoji.
_BETWEEN_WORDS = re.compile(r"[\s.,;:!¡…'’\"“”()\-–—。、！，\ufe0f\U0001f3fb-\U0001f3ff]+|(?=[👍👌✅✔🆗])")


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
        approves_writes: Callable[[], bool],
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
                if self._approves_writes() and request.kind in ("write", "tool") and not request.may_repeat:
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

    def answer(
        self,
        approval: str,
        decision: Decision,
        *,
        by_person: bool = True,
        by_program: str = "",
        cause: Cause | None = None,
    ) -> None:
        """Only the card that is waiting can be answered, so a late or double press approves nothing else."""
        if self.pending and self._answer and self.pending.id == approval:
            asked, self.pending = self.pending, None
            if decision == "harmless" and not asked.shapes:
                decision = "approved"
            self._journal.emit(
                ApprovalAnswered(
                    approval=approval, decision=decision, by_person=by_person, by_program=by_program, cause=cause
                )
            )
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


def only_agrees(message: str) -> bool:
    if len(message) > _LONGEST:
        return False
    words = filter(None, _BETWEEN_WORDS.split(message.casefold().rstrip("? ")))
    # A space after each word, and few words, keep the pattern simple and quick.
    spaced = [f"{word} " for word in words]
    return len(spaced) <= 10 and bool(_ONLY_AGREES.fullmatch("".join(spaced)))
