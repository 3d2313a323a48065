"""A replay's way to the gate, and to the controls that its steps name."""

import asyncio
import json
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from functools import partial

from footwork.actions.action import View
from footwork.actions.gate import Gate
from footwork.browser.input.target import Target
from footwork.browser.observe.locators import INLINE, has_no_session_storage, locate, place_of
from footwork.browser.observe.snapshot import Item
from footwork.browser.session import BrowserSession
from footwork.core.arguments import ToolCall
from footwork.core.events import ActionDone, ActionStarted, Event, Journal
from footwork.core.settings import Settings
from footwork.routines.file_format import NEAR_AND, Step
from footwork.routines.replay.step_checks import StepError
from footwork.routines.templates import fits, is_page, pattern
from footwork.store.workspace import Workspace

Repair = Callable[[Step, str, View], Awaitable[str | None]]
"""Given the step with its inputs filled in, what is wrong and the page, names the ref of the control to use."""

_POLL_SECONDS = 0.1
_LONGEST_PATIENCE = 10
_REPLAYS_PER_TAB = 40


class QuietJournal:
    """Leaves out the steps, and passes on the rest, such as a download."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal

    def emit(self, event: Event) -> None:
        if not isinstance(event, ActionStarted | ActionDone):
            self._journal.emit(event)

    def keep_screenshot(self, jpeg: bytes) -> str:
        return ""


class DeclinedStepError(StepError):
    pass


class ReplayDriver:
    """Finds a step's control, and acts on it through the gate."""

    def __init__(
        self, session: BrowserSession, workspace: Workspace, journal: Journal, settings: Settings, *, quiet: bool
    ) -> None:
        self.session = session
        self.patience = min(settings.page_timeout, _LONGEST_PATIENCE)
        """How many seconds to wait for what comes late."""
        self._replays = 0
        self._own_tabs: int | None = None
        """How many there were before the first replay."""
        journal = QuietJournal(journal) if quiet else journal
        self._full = Gate(session, workspace, journal, chooses_exactly=True)
        self._lean = Gate(session, workspace, journal, chooses_exactly=True, is_hurried=True) if quiet else self._full

    async def tidy(self) -> None:
        """Between replays. The browser keeps a record of each request for as long as its tab is open."""
        session = self.session
        if self._own_tabs is None:
            self._own_tabs = max(len(session.tabs), 1)
        for tab in session.tabs[self._own_tabs :]:
            await session.close_tab(tab)
        self._replays += 1
        # A site may keep its sign-in in the tab's own storage.
        if self._replays % _REPLAYS_PER_TAB == 0 and await has_no_session_storage(session):
            await session.replace_tab()

    async def look(self) -> View | None:
        return await self._full.look()

    async def use(self, tool: str, target: Target, /, *, seen: bool, **arguments: object) -> None:
        inspected = target.control if not seen and self._lean is not self._full else None
        await self.perform(tool, seen=seen, inspected=inspected, ref=target.control.ref, **arguments)

    async def perform(
        self, tool: str, /, *, seen: bool = False, inspected: Item | None = None, **arguments: object
    ) -> None:
        """`seen` is for an action that may lead to a card, or whose guards go by the latest view."""
        if seen and self.session.latest is None:
            await self.look()
        gate = self._full if seen else self._lean
        outcome = await gate.perform(ToolCall("step", tool, json.dumps(arguments)), inspected)
        if outcome.is_declined:
            raise DeclinedStepError("It was declined.")
        if not outcome.ok:
            raise StepError(outcome.problem)

    async def patiently(self, seconds: float | None = None) -> AsyncIterator[None]:
        clock = self.session.traffic.clock
        give_up_at = clock.now() + (self.patience if seconds is None else seconds)
        yield
        while clock.now() < give_up_at:
            await asyncio.sleep(_POLL_SECONDS)
            await clock.running()
            yield

    async def find(
        self, step: Step, values: Mapping[str, str], seconds: float | None = None
    ) -> tuple[int, Target | None]:
        """How many controls fit, and the control if there is just one. One that is disabled is waited for."""
        label = pattern(step.label, values)
        near = [pattern(each, values) for each in step.near.split(NEAR_AND) if each]
        is_frame = partial(_is_frame, step.frame, values) if step.frame else None
        count, target = 0, None
        async for _ in self.patiently(seconds):
            if self.session.current and self.session.tab.dialog:
                raise StepError(
                    f"The page asks: {self.session.oversight.secrets.hide(self.session.tab.dialog.message)}"
                )
            count, target = await locate(self.session, step.role, label, near, is_frame)
            if step.group and count > 1:
                count, target = await locate(
                    self.session, step.role, label, [*near, pattern(step.group, values)], is_frame
                )
            if step.group and target:
                # Another question may have an answer of the same wording.
                place = await place_of(self.session, target)
                count, target = (count, target) if place and fits(step.group, values, place.group) else (0, None)
            if target and "disabled" not in target.control.flags:
                break
        return count, target


def _is_frame(expected: str, values: Mapping[str, str], address: str) -> bool:
    return address == expected if INLINE in (expected, address) else is_page(expected, values, address)
