"""With no model: does everything usable on a page's first screen have a ref?"""

import json
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from playwright.async_api import ElementHandle

from benchmarks.miniwob.pages import episode
from footwork.actions.gate import Gate
from footwork.browser.chromium.pool import BrowserPool
from footwork.browser.errors import ActionError, DriverError
from footwork.browser.session import BrowserSession
from footwork.core.arguments import ToolCall
from footwork.core.events import ApprovalAsked, Event, PersonSaid
from footwork.core.settings import Settings
from footwork.policy.oversight import Oversight
from footwork.store.workspace import Workspace


@dataclass(frozen=True)
class Coverage:
    targets: int
    misses: list[str]


class _Nobody:
    """Only looks, so there is nothing to keep and nothing to approve."""

    def emit(self, event: Event) -> None:
        pass

    def keep_screenshot(self, jpeg: bytes) -> str:
        return ""

    async def approves(self, request: ApprovalAsked) -> bool:
        return False


async def count_coverage(tasks: Sequence[str], seed: int, settings: Settings) -> bool:
    """Prints each miss and the totals. Returns whether nothing was missed."""
    pool, workspace = BrowserPool(settings), Workspace(settings.home / "workspace")
    nobody = _Nobody()
    session = pool.session(workspace, Oversight(nobody, nobody))
    pages: dict[str, Coverage] = {}
    try:
        for task in tasks:
            with episode(task, seed) as address:
                session.oversight.trust.hear(PersonSaid(text=address))
                gate = Gate(session, workspace, nobody)
                pages[task] = page = await _first_screen(address, gate, session)
            for miss, times in Counter(page.misses).items():
                print(f"{task}: {miss}" + (f" ({times} times)" if times > 1 else ""), flush=True)
    finally:
        await pool.close()
    targets, missed = sum(page.targets for page in pages.values()), sum(len(page.misses) for page in pages.values())
    if empty := [task for task, page in pages.items() if not page.targets]:
        print(f"Nothing to find on the first screen of: {', '.join(empty)}")
    covered = sum(not page.misses for page in pages.values())
    print(f"{covered} of {len(pages)} pages are fully covered; {targets - missed} of {targets} targets have a ref.")
    return not missed


async def _first_screen(address: str, gate: Gate, session: BrowserSession) -> Coverage:
    opened = await gate.perform(ToolCall("open", "navigate", json.dumps({"url": address})))
    if not opened.ok or not await session.tab.page.evaluate("core.ept0"):
        raise RuntimeError(f"No episode started at {address}. {opened.result}")
    await _list_targets(session)
    # Or the gate would reuse what it saw before the targets were listed.
    session.latest = None
    view = await gate.look()
    await _list_targets(session)
    # Only the refs in the text count, since that is what a model gets.
    elements = await _elements_behind(re.findall(r"\[ref=(\w+)\]", view.text if view else ""), session)
    return Coverage(**await session.tab.page.evaluate(_script("misses.js"), elements))


async def _list_targets(session: BrowserSession) -> None:
    reply = await session.tab.send("Runtime.evaluate", expression=_script("targets.js"), includeCommandLineAPI=True)
    if "exceptionDetails" in reply:
        raise RuntimeError(f"The targets could not be listed: {reply['result'].get('description')}")


async def _elements_behind(refs: Sequence[str], session: BrowserSession) -> list[ElementHandle]:
    tab, elements = session.tab, []
    for ref in refs:
        # A ref that is already stale is no use to a model.
        with suppress(ActionError, DriverError):
            elements.append(await session.script.element(tab, tab.page.main_frame, "holderElement", ref=ref))
    return elements


def _script(name: str) -> str:
    return Path(__file__).with_name(name).read_text("utf-8")
