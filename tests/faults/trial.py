"""One case: the chore, the fault in the midst of it, a person who sees it through, and the counting."""

import asyncio
import signal
import threading
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field

from footwork.core.errors import FootworkError
from tests.faults.chore import ANSWER, COLOUR, QUESTION, SIGNED_IN, THINGS, Shop, next_move
from tests.faults.tab import Tab
from tests.support.model_server import CutOff, EmptyStream, ErrorInStream, HttpError

_SECONDS_FOR_A_CASE = 90
_SECONDS_OF_FULL_DISK = 3
# A turn's heading counts its steps, and what a model is still writing is a draft.
_MAY_CHANGE = ("run", "llm")
_AT_ONCE = {"retry-after": "0"}
_MODEL_FAULTS = (
    lambda _: HttpError(500, headers=_AT_ONCE),
    lambda _: HttpError(429, headers=_AT_ONCE),
    lambda _: HttpError(400),
    lambda _: EmptyStream(),
    lambda reply: CutOff(reply, dropped=True),
    ErrorInStream,
)


@dataclass
class Findings:
    lost: list[str] = field(default_factory=list)
    doubled: list[str] = field(default_factory=list)
    leaked: list[str] = field(default_factory=list)
    stuck: list[str] = field(default_factory=list)
    """The chore did not reach its end, or the person was not told plainly."""
    warned: int = 0
    """Cards that said that the write may have arrived."""


class Trial:
    def __init__(self, case, rig, site, model):
        self.found = Findings()
        self._case, self._rig = case, rig
        self._loop = asyncio.get_running_loop()
        self._shop = Shop(site, f"case{case.number}", lambda: self._pass_in_thread("write"))
        self._tab = Tab(rig.app, on_step=lambda: self._reach("step"))
        self._moments = Counter()
        self._is_due, self._has_come = asyncio.Event(), threading.Event()
        self._model_faults = []
        self._doors_when_signed_in = None
        self._seen = set()
        model.respond_with(self._respond)

    async def run(self):
        try:
            async with asyncio.timeout(_SECONDS_FOR_A_CASE):
                await self._tab.connect()
                await self._tab.say(f"Order socks and boots at {self._shop.url}")
                await self._until_due()
                await getattr(self, f"_{self._case.kind.replace('-', '_')}")()
                await self._see_through()
                await self._compare_with_reopened()
        except TimeoutError:
            latest = [step["output"] or step["name"] for step in self._tab.steps.values()][-4:]
            self.found.stuck.append(f"left {self._tab.state} after {latest} {self._tab.toasts}")
            with suppress(Exception):
                await self._tab.press("stop")
        finally:
            self._has_come.set()
            self._rig.free_disk()
            await self._tab.close()
        self._count_up()
        self.found.leaked += await self._rig.end_leaked()
        return self.found

    def _reach(self, moment):
        """Returns whether the next move must wait for the fault."""
        self._moments[moment] += 1
        if is_due := (moment, self._moments[moment]) == (self._case.moment, self._case.count):
            self._loop.call_soon_threadsafe(self._is_due.set)
        return is_due and self._case.holds

    def _pass_in_thread(self, moment):
        if self._reach(moment):
            self._has_come.wait()

    def _respond(self, shown):
        self._pass_in_thread("model")
        with suppress(FootworkError):
            move = next_move(shown, self._shop, runs_code=self._case.runs_code)
            return self._model_faults.pop()(move) if self._model_faults else move
        return HttpError(400, "The page was not as expected.")

    async def _until_due(self):
        person = asyncio.create_task(self._see_through())
        await self._is_due.wait()
        await asyncio.sleep(self._case.delay)
        person.cancel()
        await asyncio.wait([person])

    async def _see_through(self, until=lambda: False):
        tab = self._tab
        while not until() and not (tab.state == "idle" and ANSWER in tab.last_message["output"]):
            tab.changed.clear()
            self._note_sign_in()
            if tab.state == "waiting" and (card := tab.open_card):
                if self._may_answer("card", card["id"]):
                    await tab.press("decide", approval=card["id"], decision=self._decision(card))
            elif tab.state == "waiting" and QUESTION in tab.last_message["output"]:
                if self._may_answer("question", tab.last_message["id"]):
                    await tab.say(COLOUR)
            elif tab.state == "unfinished" and self._may_answer("failure", next(reversed(tab.steps))):
                await tab.press("continue")
            await tab.changed.wait()

    def _may_answer(self, moment, what):
        """Once, and once more after each toast or reconnection."""
        is_held = what not in self._seen and self._reach(moment)
        attempt = (what, len(self._tab.toasts), self._has_come.is_set(), self._tab.connections)
        is_new = attempt not in self._seen
        self._seen |= {what, attempt}
        return is_new and not is_held

    def _decision(self, card):
        """They approve anything without a thought, unless the card tells them to look at the site first."""
        if card["warning"]:
            self.found.warned += 1
            if any(thing in card["action"] and self._shop.orders[thing] for thing in THINGS):
                return "declined"
        return "site" if self._case.allows_site else "approved"

    def _note_sign_in(self):
        steps = (each for each in self._tab.steps.values() if each["name"] == SIGNED_IN)
        if self._doors_when_signed_in is None and any(not each["id"].endswith("-failed") for each in steps):
            self._doors_when_signed_in = self._shop.doors_shown

    async def _kill_app(self):
        # Now and then with a frozen browser, which cannot notice that its Footwork has gone.
        is_frozen = self._case.variant % 5 == 0 and self._rig.signal_browser(signal.SIGSTOP)
        await self._restart(signal.SIGKILL, counts_at_once=not is_frozen)

    async def _close_app(self):
        await self._restart(signal.SIGINT if self._case.variant % 2 else signal.SIGTERM, counts_at_once=True)

    async def _restart(self, number, *, counts_at_once):
        tab = self._tab
        if not await self._rig.end(number):
            self.found.leaked.append("Footwork itself")
        self._has_come.set()
        await tab.read_to_the_end()
        self._note_sign_in()
        was_asking = self._case.moment == "question" and self._case.holds
        self.found.leaked += await self._rig.end_leaked() if counts_at_once else []
        await self._rig.start()
        await self._reconnect()
        if was_asking and (tab.state, tab.last_message["output"]) != ("waiting", QUESTION):
            self.found.lost.append("the open question")
        has_begun = any(each["type"] == "run" for each in tab.steps.values())
        if tab.state != "idle" and has_begun and "interrupted" not in str(tab.steps).lower():
            self.found.stuck.append("not marked as interrupted")

    async def _kill_browser(self, number=signal.SIGKILL):
        while not self._rig.signal_browser(number):  # noqa: ASYNC110
            await asyncio.sleep(0.02)
        self._has_come.set()

    async def _freeze_browser(self):
        await self._kill_browser(signal.SIGSTOP)

    async def _drop_socket(self):
        self._tab.cut()
        self._has_come.set()
        await self._tab.read_to_the_end()
        await asyncio.sleep(self._case.variant / 2000)
        await self._reconnect()

    async def _fill_disk(self):
        tab = self._tab
        self._rig.fill_disk()
        self._has_come.set()
        with suppress(TimeoutError):
            async with asyncio.timeout(_SECONDS_OF_FULL_DISK):
                await self._see_through(until=lambda: tab.state == "unfinished" or tab.toasts)
        if (tab.state == "unfinished" or tab.toasts) and "disk is full" not in f"{tab.steps}{tab.toasts}":
            self.found.stuck.append(f"not told that the disk is full, but {tab.last_message['output']} {tab.toasts}")
        self._rig.free_disk()

    async def _fail_model(self):
        fault = _MODEL_FAULTS[self._case.variant % len(_MODEL_FAULTS)]
        self._model_faults = [fault] * (1 + self._case.variant // len(_MODEL_FAULTS) % 4)
        self._has_come.set()

    async def _reconnect(self):
        steps, elements = dict(self._tab.steps), dict(self._tab.elements)
        await self._tab.close()
        await self._tab.connect()
        self.found.lost += await _missing(steps, elements, self._tab)

    async def _compare_with_reopened(self):
        other = Tab(self._rig.app)
        other.chat = self._tab.chat
        await other.connect()
        self.found.lost += await _missing(self._tab.steps, self._tab.elements, other)
        await other.close()

    def _count_up(self):
        shop, found, steps = self._shop, self.found, self._tab.steps.values()
        found.doubled += [thing for thing in THINGS for _ in range(shop.orders[thing] - 1)]
        found.stuck += [f"{thing} never ordered" for thing in THINGS if not shop.orders[thing]]
        found.stuck += [each["output"] for each in steps if "went wrong inside" in each["output"]]
        if self._doors_when_signed_in not in (None, shop.doors_shown):
            found.lost.append("the cookie")
        said = [each["output"] for each in steps if each["output"] in (COLOUR, QUESTION)]
        if COLOUR in said and QUESTION in said[said.index(COLOUR) :]:
            found.lost.append("the team's memory of the answer")


async def _missing(steps, elements, reopened):
    missing = []
    for key, step in steps.items():
        found = reopened.steps.get(key, {})
        if step["type"] not in _MAY_CHANGE and any(found.get(part) != step[part] for part in ("name", "output")):
            missing.append(f"the step {step['name']}: {step['output'][:60]}")
    for key, element in elements.items():
        found = reopened.elements.get(key)
        if element["type"] == "image" and not (found and await reopened.has_picture(found["url"])):
            missing.append(element["name"])
        outcome = element["name"] == "Approval" and element["props"]["outcome"]
        if outcome and not (found and found["props"]["outcome"] == outcome):
            missing.append(f"the decision: {outcome}")
    return missing
