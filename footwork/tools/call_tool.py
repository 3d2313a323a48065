"""One use of a tool: validate, get approval, run, and log."""

import asyncio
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
from footwork.store.workspace import Workspace
from footwork.tools.python_functions import as_text
from footwork.tools.tool import WORKSPACE, Tool, ToolError

LONGEST_RESULT = 20_000
_LONGEST_DETAIL = 600
DECLINED = "The person declined. Do not try it again, or another way, unless they ask or correct it."


def not_understood(error: MalformedCallError) -> Outcome:
    return Outcome("Could not understand a step", str(error), ok=False, changed=False, ends_batch=True)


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
        begun = None if tool.read_only else await self._begin(tool, values)
        if not tool.read_only and not begun:
            journal.emit(ActionDone(tool=name, title=f"Did not use {what}", detail="It was not approved.", ok=False))
            return Outcome(f"Did not use {what}", DECLINED, ok=False, changed=False, ends_batch=True)

        journal.emit(ActionStarted(title=f"Using {name}"))
        if not self._oversight.trust.seen_private:
            journal.emit(PrivateSeen(origin=name))
        before = file_stats(self._workspace)
        try:
            ok, text = await self._run(tool, arguments, begun)
        except asyncio.CancelledError:
            if not tool.read_only:
                title = f"Stopped while using {what}"
                journal.emit(ActionDone(tool=name, title=title, detail="It may have happened.", ok=False))
            raise
        text = self._fit_to_read(text)
        title = f"Used {what}" if ok else f"Could not use {what}"
        journal.emit(ActionDone(tool=name, title=title, detail=shorten(text, _LONGEST_DETAIL), ok=ok))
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
        if not await self._oversight.approver.approves(request):
            return None
        self._oversight.journal.emit(begun := WriteBegun.of(request))
        return begun

    async def _run(self, tool: Tool, arguments: dict[str, Any], begun: WriteBegun | None) -> tuple[bool, str]:
        earlier = WORKSPACE.set(self._workspace)
        try:
            async with asyncio.timeout(self._seconds):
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

    def _fit_to_read(self, text: str) -> str:
        # Hidden before the last cut, which could otherwise leave the start of a password.
        start = self._oversight.secrets.hide(defused(text[: 2 * LONGEST_RESULT]))
        if max(len(text), len(start)) <= LONGEST_RESULT:
            return start or "The result is empty."
        return f"{start[:LONGEST_RESULT]}\n(Cut: this is only the start of {len(text):,} characters. Ask for less.)"
