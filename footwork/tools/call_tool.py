"""One use of a tool: validate, get approval, run, and log."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from contextvars import ContextVar
from typing import Any

from footwork.actions.action import Outcome
from footwork.browser.observe.view_as_text import defused
from footwork.core.arguments import MalformedCallError
from footwork.core.events import (
    ActionDone,
    ActionStarted,
    ApprovalAsked,
    PrivateSeen,
    SentValue,
    WriteBegun,
    WritesSettled,
)
from footwork.core.wording import shorten
from footwork.files.previews import offer_file
from footwork.policy.oversight import Oversight
from footwork.sandbox.returned_files import changed_since, file_stats
from footwork.store.kept_files import KeptFiles
from footwork.store.workspace import Workspace
from footwork.tools.python_functions import as_text
from footwork.tools.tool import WORKSPACE, Pictured, Tool, ToolError

LONGEST_RESULT = 20_000
LONGEST_DETAIL = 600
DECLINED = "The person declined. Do not try it again, or another way, unless they ask or correct it."


def not_understood(error: MalformedCallError) -> Outcome:
    return Outcome("Could not understand a step", str(error), ok=False, changed=False, ends_batch=True)


class _Clock:
    """A call's time limit, which stands still while the person is asked about something inside the call."""

    def __init__(self, timeout: asyncio.Timeout) -> None:
        self._timeout = timeout
        self._waits = 0
        self._left = 0.0

    def count_wait(self, change: int) -> None:
        now, was_waiting = asyncio.get_running_loop().time(), self._waits
        self._waits += change
        if not was_waiting:
            self._left = (self._timeout.when() or now) - now
        # The call may be over.
        with suppress(RuntimeError):
            self._timeout.reschedule(None if self._waits else now + self._left)


_CLOCKS: ContextVar[tuple[_Clock, ...]] = ContextVar("clocks", default=())


@asynccontextmanager
async def _time_limit(seconds: float) -> AsyncIterator[None]:
    async with asyncio.timeout(seconds) as timeout:
        earlier = _CLOCKS.set((*_CLOCKS.get(), _Clock(timeout)))
        try:
            yield
        finally:
            _CLOCKS.reset(earlier)


@contextmanager
def waiting_for_person() -> Iterator[None]:
    """Stops the clocks of the calls that this is inside."""
    clocks = _CLOCKS.get()
    for clock in clocks:
        clock.count_wait(1)
    try:
        yield
    finally:
        for clock in clocks:
            clock.count_wait(-1)


class ToolCaller:
    """Calls a tool with approval and a time limit, and logs what came of it."""

    def __init__(self, workspace: Workspace, oversight: Oversight, seconds: float) -> None:
        self._workspace = workspace
        self._oversight = oversight
        self._seconds = seconds

    async def use(self, tool: Tool, arguments: dict[str, Any]) -> Outcome:
        name, journal = tool.spec.name, self._oversight.journal
        values = [SentValue(label=key, value=as_text(value)) for key, value in arguments.items()]
        given = shorten(self._oversight.secrets.hide(", ".join(f"{each.label}: {each.value}" for each in values)), 80)
        what = f"{name} ({given})" if given else name
        await asyncio.to_thread(KeptFiles(self._workspace).set_apart)
        begun = None if tool.read_only else await self._begin(tool, values)
        if not tool.read_only and not begun:
            journal.emit(ActionDone(tool=name, title=f"Did not use {what}", detail="It was not approved.", ok=False))
            return Outcome(f"Did not use {what}", DECLINED, ok=False, changed=False, ends_batch=True)

        journal.emit(ActionStarted(title=f"Using “{name.replace('_', ' ')}”"))
        if not self._oversight.trust.seen_private:
            journal.emit(PrivateSeen(origin=name))
        before = file_stats(self._workspace)
        try:
            ok, result = await self._run(tool, arguments, begun)
        except asyncio.CancelledError:
            if not tool.read_only:
                title = f"Stopped while using {what}"
                journal.emit(ActionDone(tool=name, title=title, detail="It may have happened.", ok=False))
            raise
        text = self.fit_to_read(result if isinstance(result, str) else result.text)
        picture = None if isinstance(result, str) else journal.keep_screenshot(result.jpeg)
        title = f"Used {what}" if ok else f"Could not use {what}"
        journal.emit(
            ActionDone(tool=name, title=title, detail=shorten(text, LONGEST_DETAIL), ok=ok, screenshot=picture)
        )
        if begun and ok:
            journal.emit(WritesSettled(writes=[begun.id]))
        saved = changed_since(before, self._workspace)
        for file in saved:
            await offer_file(journal, self._workspace, file)
            text += f"\nSaved {file!r}."
        return Outcome(title, text, ok, changed=bool(saved) or (ok and not tool.read_only), ends_batch=not ok)

    async def _begin(self, tool: Tool, values: list[SentValue]) -> WriteBegun | None:
        """None if it is not approved."""
        action = shorten(tool.spec.description, 200) or f"Use {tool.spec.name}"
        request = ApprovalAsked(kind="tool", origin=tool.spec.name, action=action, values=values)
        with waiting_for_person():
            if not await self._oversight.approver.approves(request):
                return None
        self._oversight.journal.emit(begun := WriteBegun.of(request))
        return begun

    async def _run(
        self, tool: Tool, arguments: dict[str, Any], begun: WriteBegun | None
    ) -> tuple[bool, str | Pictured]:
        earlier = WORKSPACE.set(self._workspace)
        try:
            async with _time_limit(self._seconds):
                return True, await tool.run(arguments)
        except TimeoutError:
            self._oversight.trust.doubts.lose([begun.id] if begun else [])
            doubt = "" if tool.read_only else " It may still happen, so check before you try it again."
            return False, f"The tool did not finish in {self._seconds:g} seconds.{doubt}"
        except ToolError as error:
            if begun:
                self._oversight.journal.emit(WritesSettled(writes=[begun.id]))
            return False, f"The tool failed: {error}"
        finally:
            WORKSPACE.reset(earlier)

    def fit_to_read(self, text: str) -> str:
        # Hidden before the last cut, which could otherwise leave the start of a password.
        start = self._oversight.secrets.hide(defused(text[: 2 * LONGEST_RESULT]))
        if max(len(text), len(start)) <= LONGEST_RESULT:
            return start or "The result is empty."
        return f"{start[:LONGEST_RESULT]}\n(Cut: this is only the start of {len(text):,} characters. Ask for less.)"
