"""Putting a question to the person, with the page as it last looked."""

import asyncio
import unicodedata
from collections.abc import Callable

from footwork.browser import pictures
from footwork.browser.clock import Clock
from footwork.browser.flights import Flights
from footwork.browser.lines import defused, without_cards
from footwork.browser.snapshot import Observation
from footwork.core.events import ApprovalAsked, ApprovalKind, SentValue
from footwork.core.wording import capitalized
from footwork.policy.addresses import origin_as_written
from footwork.policy.oversight import Oversight


class DeclinedError(Exception):
    """The person said no before the action began. The argument is the address that it concerned."""


class Cards:
    def __init__(self, oversight: Oversight, clock: Clock) -> None:
        self.action: Callable[[], str] = lambda: "open the page"
        """What the agent last did. An action names itself only once it is under way."""
        self.flights = Flights(oversight)
        self._oversight = oversight
        self._clock = clock
        self._seen: Observation | None = None
        self._ref = ""

    def remember(self, seen: Observation | None, ref: str = "") -> None:
        """No screenshot can be taken while a navigation is held or a dialog is open, so the one before is kept."""
        if seen and seen.screenshot:
            self._seen, self._ref = seen, ref

    def forget(self) -> None:
        self._seen = None

    async def ask(self, kind: ApprovalKind, address: str, values: list[SentValue], *, pictured: bool = True) -> bool:
        return await self._ask(self._request(kind, address, values), pictured=pictured)

    async def ask_to_send(self, kind: ApprovalKind, address: str, values: list[SentValue]) -> bool:
        if may_go := await self._ask(request := self._request(kind, address, values), pictured=True):
            self.flights.begin(request)
        return may_go

    def may_have_arrived(self, address: str, values: list[SentValue]) -> bool:
        return self._oversight.trust.doubts.about(self._request("write", address, values), exactly=True) is not None

    async def _ask(self, request: ApprovalAsked, *, pictured: bool) -> bool:
        trust = self._oversight.trust
        if trust.allows(request.kind, request.origin) and not trust.doubts.about(request):
            self._oversight.account.note_unasked(request, "site")
            return True
        with self._clock.stopped():
            request.screenshot = await self._picture() if pictured else None
            return await self._oversight.approver.approves(request)

    def note_standing(self, address: str, values: list[SentValue]) -> None:
        """A write that was approved beforehand, for all rows or for every run of a schedule."""
        self._oversight.account.note_unasked(self._request("write", address, values), "standing")

    def _request(self, kind: ApprovalKind, address: str, values: list[SentValue]) -> ApprovalAsked:
        origin = origin_as_written(address)
        return ApprovalAsked(
            kind=kind,
            origin=origin.replace("ws", "http", 1) if address.startswith("ws") else origin,
            action=_plain(capitalized(self.action())),
            values=[SentValue(label=_plain(each.label), value=_plain(each.value)) for each in values],
        )

    async def _picture(self) -> str | None:
        seen = self._seen
        if not seen or not seen.screenshot:
            return None
        box = next((item.box for item in seen.page.items if self._ref and item.ref == self._ref), None)
        picture = await asyncio.to_thread(pictures.for_person, seen.screenshot, seen.page.items, box)
        return self._oversight.journal.keep_screenshot(picture)


def _plain(text: str) -> str:
    visible = defused(text)
    hidden = sum(unicodedata.category(each) in ("Cf", "Cn") for each in text if each not in visible)
    return without_cards(visible) + (f" (and {hidden} invisible characters)" if hidden else "")
