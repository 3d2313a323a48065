"""Putting a question to the person, with the page as it last looked."""

import asyncio
import unicodedata
from collections.abc import Callable

from footwork.browser.approvals.card_content import Card
from footwork.browser.clock import Clock
from footwork.browser.observe import screenshots
from footwork.browser.observe.control_lines import defused, without_cards
from footwork.browser.observe.snapshot import Observation
from footwork.core.events import ApprovalAsked, ApprovalKind, SentValue
from footwork.core.wording import capitalized, shorten
from footwork.policy.addresses import origin_as_written
from footwork.policy.oversight import Oversight

_LONGEST_SENTENCE = 300

FROM_OUTSIDE = SentValue(label="Why this asks", value="A public page is leading the browser there.")


class DeclinedError(Exception):
    """The person said no before the action began. The argument is the address, unless the refusal has been told."""


class Cards:
    """Makes approval cards, and waits for the person's answer."""

    def __init__(self, oversight: Oversight, clock: Clock, step: Callable[[], str]) -> None:
        self._step = step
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
        return await self.put(self.request(kind, Card(address, "", values, [])), pictured=pictured)

    async def put(self, request: ApprovalAsked, *, pictured: bool = True) -> bool:
        trust = self._oversight.trust
        if trust.allows(request.kind, request.origin) and not trust.doubts.about(request):
            self._oversight.account.note_unasked(request, "site")
            await self._oversight.stored()
            return True
        with self._clock.stopped():
            request.screenshot = await self._picture() if pictured else None
            return await self._oversight.approver.approves(request)

    def request(self, kind: ApprovalKind, card: Card, team_says: str = "") -> ApprovalAsked:
        origin = origin_as_written(card.destination)
        request = ApprovalAsked(
            kind=kind,
            origin=origin.replace("ws", "http", 1) if origin.startswith("ws") else origin,
            action=_plain(capitalized(self._step())),
            headline=_plain(card.headline),
            values=list(map(_plain_value, card.values)),
            details=list(map(_plain_value, card.details)),
            team_says=_plain(shorten(team_says, _LONGEST_SENTENCE)),
        )
        self._oversight.secrets.hide_in_event(request)
        return request

    def shows(self, ref: str) -> bool:
        return self._seen is not None and (not ref or any(item.ref == ref for item in self._seen.page.items))

    async def _picture(self) -> str | None:
        seen = self._seen
        if not seen or not seen.screenshot:
            return None
        box = next((item.box for item in seen.page.items if self._ref and item.ref == self._ref), None)
        picture = await asyncio.to_thread(screenshots.for_person, seen.screenshot, seen.page.items, box)
        return self._oversight.journal.keep_screenshot(picture)


def _plain(text: str) -> str:
    visible = defused(text)
    hidden = sum(unicodedata.category(each) in ("Cf", "Cn") for each in text if each not in visible)
    return without_cards(visible) + (f" (and {hidden} invisible characters)" if hidden else "")


def _plain_value(each: SentValue) -> SentValue:
    words = {"label": _plain(each.label), "value": _plain(each.value), "old": each.old and _plain(each.old)}
    return each.model_copy(update=words)
