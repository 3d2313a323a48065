"""Drives the gate as a model would: from what the view and the results say."""

import json
import re

from footwork.actions.action import Outcome
from footwork.actions.gate import Gate
from footwork.browser.session import BrowserSession
from footwork.core.arguments import ToolCall
from footwork.core.events import ActionDone
from footwork.store.workspace import Workspace
from tests.support.site import Site


class Surfer:
    def __init__(self, session: BrowserSession, workspace: Workspace, site: Site) -> None:
        self.session, self.workspace, self.site = session, workspace, site
        self.journal = self.person = session.oversight.journal
        self.gate = Gate(session, workspace, self.journal)
        self.view = ""
        self.picture: bytes | None = None

    @property
    def step(self) -> ActionDone:
        """The latest step, as the person is shown it."""
        return next(event for event in reversed(self.journal.events) if isinstance(event, ActionDone))

    @property
    def screen(self) -> str:
        """The view without its heading, which also names what has gone."""
        return self.view.partition("\nOn screen")[2]

    async def open(self, body: str) -> str:
        await self.do("navigate", url=self.site.page("/", body))
        return self.view

    async def perform(self, tool: str, /, **arguments: object) -> Outcome:
        return await self.gate.perform(ToolCall("call", tool, json.dumps(arguments)))

    async def look(self) -> str:
        view = await self.gate.look()
        await self.gate.evidence_kept()
        self.view, self.picture = (view.text, view.screenshot) if view else ("", None)
        return self.view

    async def attempt(self, tool: str, /, **arguments: object) -> Outcome:
        outcome = await self.perform(tool, **arguments)
        await self.look()
        return outcome

    async def do(self, tool: str, /, **arguments: object) -> Outcome:
        outcome = await self.attempt(tool, **arguments)
        assert outcome.ok, f"{outcome.result}\n{self.view}"
        return outcome

    async def click(self, name: str) -> Outcome:
        return await self.do("click", ref=self.ref(name))

    def line(self, name: str, text: str | None = None) -> str:
        """The line of the first control with this name, in the view or in the given text."""
        match = re.search(rf'^\w+ "{re.escape(name)}".*\[ref=\w+\]$', text or self.view, re.MULTILINE)
        assert match, f"No control is named {name!r} in:\n{text or self.view}"
        return match[0]

    def ref(self, name: str, text: str | None = None) -> str:
        return self.line(name, text).rpartition("[ref=")[2][:-1]
