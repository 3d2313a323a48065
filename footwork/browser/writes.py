"""Hold what a chat's pages send, until the policy or the person lets it go."""

import asyncio
import logging
import time
from collections import OrderedDict, deque
from collections.abc import Callable
from typing import Any
from urllib.parse import urldefrag

from playwright.async_api import BrowserContext, Frame, Request

from footwork.browser.cards import Cards, DeclinedError
from footwork.browser.consent import Consent, Deed
from footwork.browser.interception import Interceptor, Paused, interceptor_of
from footwork.browser.sharing import Sharing
from footwork.browser.sockets import Sockets
from footwork.browser.tab import Tab
from footwork.browser.traffic import Traffic
from footwork.network.filter import Filter
from footwork.policy.card_values import field_values, is_secret_name
from footwork.policy.commit_words import link_commits
from footwork.policy.intent import Control, Intent
from footwork.policy.outgoing import Outgoing
from footwork.policy.oversight import Oversight
from footwork.policy.request_words import address_commits
from footwork.policy.writes import Habits, Touch, Verdict, judge_get, judge_write
from footwork.store.room import NotStoredError

logger = logging.getLogger(__name__)

_CLAIM_SECONDS = 2
_REMEMBERED = 200
_LINKS_KEPT = 50_000


class Writes:
    def __init__(
        self, oversight: Oversight, tabs: list[Tab], traffic: Traffic, network: Filter, tell: Callable[[str], None]
    ) -> None:
        self.tabs = tabs
        self.cards = Cards(oversight, traffic.clock)
        self.flights = self.cards.flights
        self.sharing = Sharing(oversight, self.cards, network)
        self.sockets = Sockets()
        self.consent = Consent(self.cards, self.sharing, traffic, tell)
        self._oversight = oversight
        self._traffic = traffic
        self._unanswered = network.unanswered
        self._interceptor: Interceptor | None = None
        self._habits = Habits()
        self._committing_links: OrderedDict[str, None] = OrderedDict()
        self._released: deque[Paused] = deque(maxlen=_REMEMBERED)
        self._reported: deque[tuple[float, str, str]] = deque(maxlen=_REMEMBERED)
        self._work: set[asyncio.Task[None]] = set()
        self._held: set[asyncio.Task[Any] | None] = set()
        """The part of that work that has not yet been decided."""

    async def watch(self, context: BrowserContext) -> None:
        context.on("request", lambda each: self._reported.append((time.monotonic(), each.method, each.url)))
        context.on("response", lambda each: self._on_answered(each.request))
        context.on("requestfailed", self._on_failed)
        self._interceptor = await interceptor_of(context.browser)
        self._interceptor.watchers.add(self)

    def _on_answered(self, request: Request) -> None:
        self._unanswered.settle(request.method, request.url)
        self.flights.answered(request.method, request.url)

    def _on_failed(self, request: Request) -> None:
        if not request.existing_response:
            self._unanswered.settle(request.method, request.url)
            # Many pages move on without waiting for the answer.
            if "ERR_ABORTED" in (request.failure or ""):
                self.flights.answered(request.method, request.url)

    async def tune(self) -> None:
        if self._interceptor:
            await self._interceptor.tune()

    def note_links(self, control: Control) -> None:
        for address in (urldefrag(url).url for wording, url in control.links if link_commits(wording, url)):
            self._committing_links[address] = None
            self._committing_links.move_to_end(address)
        while len(self._committing_links) > _LINKS_KEPT:
            self._committing_links.popitem(last=False)

    def is_committing_address(self, address: str) -> bool:
        return urldefrag(address).url in self._committing_links or address_commits(Outgoing("GET", address))

    def is_reloadable(self, address: str) -> bool:
        """Not the answer to a form, and no link that acts."""
        page = urldefrag(address).url
        came_by = next((each for each in reversed(self._released) if each.is_top and each.request.url == page), None)
        acted = came_by and (came_by.request.is_write or (came_by.is_approved and not came_by.redirected_from))
        return not acted and not self.is_committing_address(address)

    async def hold_sockets(self, tab: Tab, frame: Frame) -> None:
        deed = self.consent.deed

        async def approves(messages: list[Outgoing]) -> bool:
            is_free = self._oversight.person_has_control or not deed.intent.commits
            return is_free or await self.consent.approves(messages, deed, doubt=True)

        if unheld := await self.sockets.hold(tab, frame, approves):
            # What it would send cannot be seen, so the card comes before the press and shows the page's fields.
            if not await self.cards.ask_to_send("write", unheld, field_values(deed.intent.control.fields)):
                raise DeclinedError(unheld)
            deed.approved = True

    @property
    def context_id(self) -> str:
        return next((tab.context_id for tab in self.tabs if tab.context_id), "")

    @property
    def holds_gets(self) -> bool:
        return self.consent.awaits_commit

    def has_seen(self, request: Outgoing) -> bool:
        since = time.monotonic() - _CLAIM_SECONDS
        return any(at > since and (method, url) == (request.method, request.url) for at, method, url in self._reported)

    def take(self, paused: Paused, interceptor: Interceptor) -> None:
        task = asyncio.create_task(self._see_through(paused, interceptor))
        self._work.add(task)
        task.add_done_callback(self._work.discard)

    async def refuse_held(self) -> None:
        """After Stop. What the stopped action sends later is refused too, with no new card."""
        self.consent.deed.declined |= self._traffic.clock.is_stopped
        self.sockets.end()
        await asyncio.gather(*self.drop_held(), return_exceptions=True)

    def drop_held(self) -> list[asyncio.Task[Any]]:
        """That also withdraws their cards."""
        work = [task for task in self._held if task]
        for task in work:
            task.cancel()
        return work

    async def _see_through(self, paused: Paused, interceptor: Interceptor) -> None:
        deed, may_go = self.consent.deed, False
        self._held.add(asyncio.current_task())
        try:
            may_go = await self._may_go(paused, deed)
        except NotStoredError as error:
            logger.warning("A request was refused: %s", error)
        except Exception:
            logger.exception("A request could not be judged, and was refused")
        finally:
            self._held.discard(asyncio.current_task())
            if not may_go:
                await interceptor.refuse(paused)
        if not may_go:
            return
        request = paused.request
        if request.is_write or request.is_document:
            self._released.append(paused)
        if paused.is_top:
            self.sharing.note_visit(request.url)
        # A routine's write may look harmless. The page that a write leads to may be fetched twice.
        is_routines = request.is_write and self.consent.escort is not None
        goes_once = is_routines or (paused.is_approved and (request.is_write or not paused.redirected_from))
        if goes_once:
            self._unanswered.add(request.method, request.url)
            self.flights.released(request.method, request.url)
        if not paused.is_approved:
            has_gone = await interceptor.release(paused)
        else:
            with self._traffic.clock.stopped():
                self._traffic.await_reply(request.method, request.url)
                if not (has_gone := await interceptor.release(paused)):
                    self.consent.note_too_late(request)
        if goes_once and not has_gone:
            self._unanswered.settle(request.method, request.url)
            self.flights.answered(request.method, request.url)

    async def _may_go(self, paused: Paused, deed: Deed) -> bool:
        request = paused.request
        if self._is_persons_doing(request):
            if paused.is_top and paused.tab:
                paused.tab.touches.next_is_opened = True
            return True
        earlier = next((each for each in self._released if each.id == paused.redirected_from), None)
        # A redirect can only repeat the request that it answers, or turn it into a GET.
        paused.is_approved = bool(earlier and earlier.is_approved)
        verdict = "pass" if paused.is_approved else self._judge(paused, deed)
        shares = paused.is_top and self.sharing.must_ask_to_enter(request, self._source(paused, earlier))
        if verdict != "pass":
            doubt = verdict == "doubt" and not shares
            paused.is_approved = await self.consent.approves([request], deed, shares=shares, doubt=doubt)
            if paused.is_approved and any(value and is_secret_name(name) for name, value in request.values):
                self.sharing.note_private(request.url)
            return paused.is_approved
        if request.is_write and self.consent.escort:
            await self.consent.escort.before_passing()
        return not shares or await self.consent.approves_entry(request, deed)

    def _is_persons_doing(self, request: Outgoing) -> bool:
        """People take over to stop a bad write, so what the agent set going does not pass just because they have."""
        oversight = self._oversight
        if not oversight.person_has_control or not request.is_write:
            return oversight.person_has_control
        return oversight.person_has_acted and (request.is_document or not self.consent.was_declined(request))

    def note_persons_input(self) -> None:
        """What was declined earlier may now be what they want, so it gets a card again."""
        self._oversight.person_has_acted = True
        self.cards.action = lambda: "send what was declined before"
        self.consent.begin(Intent("open"))

    def _judge(self, paused: Paused, deed: Deed) -> Verdict:
        request, touch = paused.request, self._touch(paused)
        verdict: Verdict = "pass"
        if paused.is_picture and not request.query:
            return verdict
        if request.is_write:
            is_spent = touch == "led" and deed.loads != self._traffic.loads
            intent = deed.intent.on_next_page() if is_spent else deed.intent
            verdict = judge_write(request, intent, touch, self._habits)
        elif request.is_document and not deed.approved and self._is_led_to_commit(paused, deed):
            verdict = "ask"
        elif self.holds_gets and touch == "input":
            verdict = judge_get(request, deed.intent, self._habits)
            # A frame is more often a payment form or an advertisement than the deed itself.
            if request.is_document and not paused.is_top and request.url != deed.intent.control.link:
                verdict = "doubt"
        if verdict == "pass" and (touch != "input" or not request.is_write):
            self._habits.learn(request)
        return verdict

    def _is_led_to_commit(self, paused: Paused, deed: Deed) -> bool:
        is_agents = paused.is_top or paused.request.url == deed.intent.control.link
        return is_agents and self.is_committing_address(paused.request.url)

    def _touch(self, paused: Paused) -> Touch:
        if paused.tab:
            return paused.tab.touches.level_for(paused.headers)
        return "input" if any(tab.touches.level != "none" for tab in self.tabs) else "none"

    def _source(self, paused: Paused, earlier: Paused | None) -> str:
        """The address that a navigation comes from."""
        tab = paused.tab or next((each for each in self.tabs if each.target_id == paused.opener), None)
        return earlier.request.url if earlier else tab.url if tab else paused.headers.get("referer", "")
