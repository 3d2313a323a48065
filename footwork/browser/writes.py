"""Hold what a chat's pages send, until the policy or the person lets it go."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urldefrag

from playwright.async_api import BrowserContext, Frame

from footwork.browser.cards import Cards, DeclinedError
from footwork.browser.interception import Interceptor, Paused, interceptor_of
from footwork.browser.sharing import Sharing
from footwork.browser.sockets import Sockets
from footwork.browser.tab import Tab
from footwork.browser.traffic import Traffic
from footwork.network.filter import Filter
from footwork.policy.addresses import site_name
from footwork.policy.card_values import card_values, field_values, is_secret_name
from footwork.policy.commit_words import link_commits
from footwork.policy.intent import Control, Intent
from footwork.policy.outgoing import Outgoing
from footwork.policy.oversight import Oversight
from footwork.policy.request_words import address_commits
from footwork.policy.writes import Habits, Touch, Verdict, judge_get, judge_write, signature

logger = logging.getLogger(__name__)

_DOUBT_SECONDS = 0.4
_CLAIM_SECONDS = 2
_REMEMBERED = 200


@dataclass
class Deed:
    """One action of the agent's, and what the person has said about it so far."""

    intent: Intent = field(default_factory=Intent)
    approved: bool = False
    declined: bool = False
    asked: asyncio.Event = field(default_factory=asyncio.Event)
    is_inherited: bool = False
    """The refusal was of an action before this one."""
    loads: int = 0
    """How many documents had arrived before it. What is fetched after one more is the next page's business."""


class Writes:
    def __init__(
        self, oversight: Oversight, tabs: list[Tab], traffic: Traffic, network: Filter, tell: Callable[[str], None]
    ) -> None:
        self.tabs = tabs
        self.cards = Cards(oversight, traffic.clock)
        self.sharing = Sharing(oversight, self.cards, network)
        self.sockets = Sockets()
        self.deed = Deed()
        self._oversight = oversight
        self._traffic = traffic
        self._tell = tell
        self._interceptor: Interceptor | None = None
        self._habits = Habits()
        self._committing_links: set[str] = set()
        self._declined: dict[int, str] = {}
        """The wording of the control that led to each request that was declined."""
        self._unspent: set[Outgoing] = set()
        """Approved after the page had given them up, so its next try needs no card."""
        self._released: deque[Paused] = deque(maxlen=_REMEMBERED)
        self._reported: deque[tuple[float, str, str]] = deque(maxlen=_REMEMBERED)
        self._one_at_a_time = asyncio.Lock()
        self._work: set[asyncio.Task[None]] = set()
        self._held: set[asyncio.Task[Any]] = set()

    async def watch(self, context: BrowserContext) -> None:
        context.on("request", lambda each: self._reported.append((time.monotonic(), each.method, each.url)))
        self._interceptor = await interceptor_of(context.browser)
        self._interceptor.watchers.add(self)

    def begin(self, intent: Intent) -> None:
        self.deed = Deed(intent, loads=self._traffic.loads)
        self._unspent.clear()

    async def tune(self) -> None:
        if self._interceptor:
            await self._interceptor.tune()

    def note_links(self, control: Control) -> None:
        self._committing_links |= {urldefrag(url).url for wording, url in control.links if link_commits(wording, url)}

    def is_committing_address(self, address: str) -> bool:
        return urldefrag(address).url in self._committing_links or address_commits(Outgoing("GET", address))

    async def hold_sockets(self, tab: Tab, frame: Frame) -> None:
        deed = self.deed

        async def approves(messages: list[Outgoing]) -> bool:
            is_free = self._oversight.person_has_control or not deed.intent.commits
            return is_free or await self.approves(messages, deed, doubt=True)

        if unheld := await self.sockets.hold(tab, frame, approves):
            # What it would send cannot be seen, so the card comes before the press and shows the page's fields.
            if not await self.cards.ask("write", unheld, field_values(deed.intent.control.fields)):
                raise DeclinedError(unheld)
            deed.approved = True

    @property
    def context_id(self) -> str:
        return next((tab.context_id for tab in self.tabs if tab.context_id), "")

    @property
    def holds_gets(self) -> bool:
        return self.deed.intent.commits and not self.deed.approved and self.deed.loads == self._traffic.loads

    def has_seen(self, request: Outgoing) -> bool:
        since = time.monotonic() - _CLAIM_SECONDS
        return any(at > since and (method, url) == (request.method, request.url) for at, method, url in self._reported)

    def take(self, paused: Paused, interceptor: Interceptor) -> None:
        task = asyncio.create_task(self._see_through(paused, interceptor))
        self._work.add(task)
        task.add_done_callback(self._work.discard)

    async def refuse_held(self) -> None:
        """After Stop. What the stopped action sends later is refused too, with no new card."""
        self.deed.declined |= self._traffic.clock.is_stopped
        self.sockets.end()
        work = list(self._held)
        for task in work:
            task.cancel()
        await asyncio.gather(*work, return_exceptions=True)

    async def approves(
        self, requests: list[Outgoing], deed: Deed, *, shares: bool = False, doubt: bool = False
    ) -> bool:
        """One card for the requests, unless the person has in effect answered it already."""
        mark, intent = hash(tuple(map(signature, requests))), deed.intent
        if deed.declined:
            return False
        with self._holding():
            if doubt:
                with suppress(TimeoutError):
                    await asyncio.wait_for(deed.asked.wait(), _DOUBT_SECONDS)
            deed.asked.set()
            async with self._one_at_a_time:
                if self._unspent.issuperset(requests) or (doubt and deed.approved):
                    self._unspent.difference_update(requests)
                    return True
                is_tried_anew = intent.kind == "open" or intent.commits or self._declined.get(mark) == _name(intent)
                if deed.declined or (mark in self._declined and not is_tried_anew):
                    return False
                values = [value for request in requests for value in card_values(request, intent.known_fields)]
                approved = await self.cards.ask("share" if shares else "write", requests[0].url, values)
                deed.approved |= approved
                if not approved:
                    self._declined[mark] = _name(intent)
                    self.decline(deed, requests[0].url)
                return approved

    def decline(self, deed: Deed, address: str) -> None:
        deed.declined = True
        unsent = "so this further request was not sent" if deed.approved else "and nothing was sent"
        self._tell(f"The person declined, {unsent} to {site_name(address)}.")

    @contextmanager
    def _holding(self) -> Iterator[None]:
        task = asyncio.current_task()
        mine = {task} & self._work
        self._held |= mine
        try:
            with self._traffic.clock.stopped():
                yield
        finally:
            self._held -= mine

    async def _see_through(self, paused: Paused, interceptor: Interceptor) -> None:
        deed, may_go = self.deed, False
        try:
            may_go = await self._may_go(paused, deed)
        except Exception:
            logger.exception("A request could not be judged, and was refused")
        finally:
            if not may_go:
                await interceptor.refuse(paused)
        if not may_go:
            return
        request = paused.request
        if request.is_write or request.is_document:
            self._released.append(paused)
        if paused.is_top:
            self.sharing.note_visit(request.url)
        if not paused.is_approved:
            await interceptor.release(paused)
            return
        with self._traffic.clock.stopped():
            self._traffic.await_reply(request.method, request.url)
            if not await interceptor.release(paused):
                self._unspent.add(request)
                self._tell("The person approved, but the page had stopped waiting, so nothing was sent.")

    async def _may_go(self, paused: Paused, deed: Deed) -> bool:
        request = paused.request
        if self._oversight.person_has_control:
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
            paused.is_approved = await self.approves([request], deed, shares=shares, doubt=doubt)
            if paused.is_approved and any(value and is_secret_name(name) for name, value in request.values):
                self.sharing.note_private(request.url)
            return paused.is_approved
        return not shares or await self._approves_entry(request, deed)

    async def _approves_entry(self, request: Outgoing, deed: Deed) -> bool:
        with self._holding():
            async with self._one_at_a_time:
                if not deed.declined and not await self.sharing.approves_entry(request, deed.intent.known_fields):
                    self.decline(deed, request.url)
                return not deed.declined

    def _judge(self, paused: Paused, deed: Deed) -> Verdict:
        request, touch = paused.request, self._touch(paused)
        verdict: Verdict = "pass"
        if paused.is_picture and not request.query:
            return verdict
        if request.is_write:
            is_spent = touch == "led" and deed.loads != self._traffic.loads
            intent = Intent(typed=deed.intent.typed) if is_spent else deed.intent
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


def _name(intent: Intent) -> str:
    control = intent.control
    return f"{intent.kind} {control.wording} {control.field.label if control.field else ''}"
