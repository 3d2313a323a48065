"""What the person has said about the agent's latest action, so that each thing is asked once and only once."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Protocol

from footwork.browser.cards import Cards
from footwork.browser.sharing import Sharing
from footwork.browser.traffic import Traffic
from footwork.policy.addresses import site_name
from footwork.policy.card_values import card_values
from footwork.policy.intent import Intent
from footwork.policy.outgoing import Outgoing
from footwork.policy.writes import signature

_DOUBT_SECONDS = 0.4


@dataclass
class Deed:
    """One action of the agent's."""

    intent: Intent = field(default_factory=Intent)
    approved: bool = False
    declined: bool = False
    asked: asyncio.Event = field(default_factory=asyncio.Event)
    is_inherited: bool = False
    """The refusal was of an action before this one."""
    loads: int = 0
    """How many documents had arrived before it. What is fetched after one more is the next page's business."""


class Escort(Protocol):
    """Goes along with a routine's replay."""

    def covers(self, requests: list[Outgoing], intent: Intent) -> bool:
        """Whether the person has approved these beforehand."""
        ...

    async def before_sending(self, requests: list[Outgoing], intent: Intent) -> None: ...

    async def before_passing(self) -> None:
        """Before a write that looks harmless, and needs no approval."""


class Consent:
    def __init__(self, cards: Cards, sharing: Sharing, traffic: Traffic, tell: Callable[[str], None]) -> None:
        self.deed = Deed()
        self.escort: Escort | None = None
        self._cards = cards
        self._sharing = sharing
        self._traffic = traffic
        self._tell = tell
        self._declined: dict[int, str] = {}
        """The control that led to each request that was declined."""
        self._unspent: set[Outgoing] = set()
        self._one_at_a_time = asyncio.Lock()

    def begin(self, intent: Intent) -> None:
        self.deed = Deed(intent, loads=self._traffic.loads)
        self._unspent.clear()

    @property
    def awaits_commit(self) -> bool:
        """A committing press has been made on the open page, and nothing has been approved for it."""
        return self.deed.intent.commits and not self.deed.approved and self.deed.loads == self._traffic.loads

    async def approves(
        self, requests: list[Outgoing], deed: Deed, *, shares: bool = False, doubt: bool = False
    ) -> bool:
        """One card for the requests, unless the person has in effect answered it already."""
        if deed.declined:
            return False
        mark, intent = _mark(requests), deed.intent
        with self._traffic.clock.stopped():
            if doubt:
                with suppress(TimeoutError):
                    async with asyncio.timeout(_DOUBT_SECONDS):
                        await deed.asked.wait()
            deed.asked.set()
            async with self._one_at_a_time:
                if self._unspent.issuperset(requests) or (doubt and deed.approved):
                    self._unspent.difference_update(requests)
                    return True
                # A page's script may try again by itself, though the first try may have arrived.
                needs_card = shares or any(self._traffic.has_broken(each.method, each.url) for each in requests)
                values = [value for request in requests for value in card_values(request, intent.known_fields)]
                needs_card |= self._cards.may_have_arrived(requests[0].url, values)
                if self.escort and not needs_card and not deed.declined and self.escort.covers(requests, intent):
                    self._cards.note_standing(requests[0].url, values)
                    return await self._let_go(requests, deed)
                is_tried_anew = intent.kind == "open" or intent.commits or self._declined.get(mark) == _name(intent)
                if deed.declined or (mark in self._declined and not is_tried_anew):
                    return False
                if await self._cards.ask_to_send("share" if shares else "write", requests[0].url, values):
                    return await self._let_go(requests, deed)
                self._declined[mark] = _name(intent)
                self.decline(deed, requests[0].url)
                return False

    async def _let_go(self, requests: list[Outgoing], deed: Deed) -> bool:
        if self.escort:
            await self.escort.before_sending(requests, deed.intent)
        deed.approved = True
        return True

    def was_declined(self, request: Outgoing) -> bool:
        return _mark([request]) in self._declined

    async def approves_entry(self, request: Outgoing, deed: Deed) -> bool:
        with self._traffic.clock.stopped():
            async with self._one_at_a_time:
                if not deed.declined and not await self._sharing.approves_entry(request, deed.intent.known_fields):
                    self.decline(deed, request.url)
                return not deed.declined

    def decline(self, deed: Deed, address: str) -> None:
        deed.declined = True
        site = site_name(address)
        if deed.approved:
            self._tell(f"What was approved has been sent. A further request to {site} was declined.")
        else:
            self._tell(f"That was declined, and nothing was sent to {site}.")

    def note_too_late(self, request: Outgoing) -> None:
        """The page gave the request up before it was approved. Its next try, with the same values, needs no card."""
        self._unspent.add(request)
        self._tell("That was approved, but the page had stopped waiting, so that request was not sent.")


def _mark(requests: list[Outgoing]) -> int:
    return hash(tuple(map(signature, requests)))


def _name(intent: Intent) -> str:
    control = intent.control
    return f"{intent.kind} {control.wording} {control.field.label if control.field else ''}"
