"""The tools of one run, and each agent's share of them."""

import asyncio
import importlib
from collections.abc import Awaitable, Callable, Collection, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from footwork.actions.action import Outcome
from footwork.core.arguments import MalformedCallError, ToolCall, ToolSpec
from footwork.core.errors import FootworkError
from footwork.core.settings import load_settings
from footwork.policy.memory_rules import MEMORY_TOOLS
from footwork.policy.oversight import Oversight
from footwork.sandbox.backend import to_the_end
from footwork.store.chats import Store
from footwork.store.workspace import Workspace
from footwork.tools.call_tool import ToolCaller, not_understood
from footwork.tools.list_tools import ListedTool, ToolSource, list_tools
from footwork.tools.memory_tools import OutsideCode, Remembering
from footwork.tools.python_functions import RaisedError, describe_failure, function_tool, in_thread
from footwork.tools.tool import Tool, ToolSettings, tool_name

if TYPE_CHECKING:
    from footwork.tools.mcp_tools import McpToolServer

OpenObject = Callable[[ToolSource, ListedTool], Awaitable[list[Tool]]]
"""Gives the tools of an AutoGen object, which this folder knows nothing of."""


class Toolbox:
    """One agent's tools."""

    def __init__(self, tools: dict[str, Tool], caller: ToolCaller, memory: Remembering | None) -> None:
        self._tools = tools
        self._caller = caller
        self._memory = memory

    @property
    def specs(self) -> list[ToolSpec]:
        return [*(tool.spec for tool in self._tools.values()), *(self._memory.specs() if self._memory else ())]

    def has(self, name: str) -> bool:
        return name in self._tools or (self._memory is not None and name in MEMORY_TOOLS)

    async def perform(self, call: ToolCall) -> Outcome:
        """A tool's failure is an outcome too."""
        try:
            if tool := self._tools.get(call.name):
                return await self._caller.use(tool, tool.parse(call.arguments))
            if self._memory and call.name in MEMORY_TOOLS:
                return await self._memory.perform(call)
            choices = ", ".join(spec.name for spec in self.specs)
            raise MalformedCallError(f"There is no tool named {call.name[:40]!r}. Use one of: {choices}.")
        except MalformedCallError as error:
            return not_understood(error)

    async def briefing(self) -> str:
        """The remembered facts, for the model's last message."""
        return await self._memory.briefing() if self._memory else ""


class RunTools:
    """Loads the tools of one run, and gives each agent its toolbox. Leaving it ends all that they started."""

    def __init__(
        self,
        own: ToolSource,
        other: Callable[[str], ToolSource],
        workspace: Workspace,
        oversight: Oversight,
        store: Store,
        chat_id: str,
    ) -> None:
        self._own = own
        self._other = other
        self._workspace = workspace
        self._oversight = oversight
        self._store = store
        self._chat_id = chat_id
        self._servers: dict[tuple[Path, str], McpToolServer] = {}
        self._objects: dict[tuple[Path, str], list[Tool]] = {}
        self._closers: list[Callable[[], Awaitable[None]]] = []
        self._outside = OutsideCode(servers=bool(own.servers or own.objects), agents=any(own.folder.glob("*.py")))
        self._outside.agents |= own.has_python_agents

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        if self._closers:
            await to_the_end(self._close())

    async def _close(self) -> None:
        await asyncio.gather(*(close() for close in self._closers))

    def at_end(self, close: Callable[[], Awaitable[None]]) -> None:
        """It is awaited however the run ends."""
        self._closers.append(close)

    @cached_property
    def caller(self) -> ToolCaller:
        return ToolCaller(self._workspace, self._oversight, self.seconds)

    async def toolbox(
        self,
        agent: str,
        names: Sequence[str],
        *,
        memory: bool,
        taken: Collection[str],
        open_object: OpenObject | None = None,
    ) -> Toolbox:
        """`names` are as in team.yaml, another team's as TEAM/NAME. `taken` are the agent's built-in tools."""
        reserved = {*taken, *(MEMORY_TOOLS if memory else ())}
        tools: dict[str, Tool] = {}
        # Functions come first, because only the others can give way by taking another name.
        found = [await asyncio.to_thread(self._find, agent, name) for name in dict.fromkeys(names)]
        wanted = sorted(found, key=lambda each: each[1].kind != "function")
        for source, listed in wanted:
            for tool in await self._tools_of(source, listed, open_object):
                name = tool.spec.name
                if listed.kind != "function" and (name in reserved or name in tools):
                    name = tool_name(f"{listed.name}_{name}")
                if name in reserved or name in tools:
                    raise FootworkError(
                        f"{agent} would have two tools named {name}; rename {listed.name} in {source.folder}, "
                        "or take it off the agent's tools."
                    )
                tools[name] = replace(tool, spec=replace(tool.spec, name=name))
        remembering = Remembering(agent, self._store, self._chat_id, self._oversight, self._outside)
        # What was said of the memories in an earlier run may reach an agent that is never shown them.
        await remembering.refresh()
        return Toolbox(tools, self.caller, remembering if memory else None)

    @cached_property
    def seconds(self) -> float:
        return load_settings(ToolSettings).tool_timeout

    def _find(self, agent: str, reference: str) -> tuple[ToolSource, ListedTool]:
        team, _, name = reference.rpartition("/")
        source = self._other(team) if team else self._own
        listed = {each.name: each for each in list_tools(source)}
        if name not in listed:
            valid = f"the choices are {', '.join(listed)}" if listed else "that team has no tools.py or mcp_servers"
            raise FootworkError(f"The tools of {agent} cannot name {reference!r}; {valid}.")
        return source, listed[name]

    async def _tools_of(self, source: ToolSource, listed: ListedTool, open_object: OpenObject | None) -> list[Tool]:
        if listed.kind != "object":
            return await (self._server_tools if listed.kind == "server" else self._function_tools)(source, listed)
        assert open_object
        # A workbench describes its own tools, as a server does.
        self._outside.servers = True
        if (key := (source.folder, listed.name)) not in self._objects:
            self._objects[key] = await open_object(source, listed)
        return self._objects[key]

    async def _function_tools(self, source: ToolSource, listed: ListedTool) -> list[Tool]:
        try:
            async with asyncio.timeout(self.seconds):
                return [await in_thread(lambda: function_tool(source, listed))]
        except TimeoutError:
            cause = f"it took over {self.seconds:g} seconds; move slow work into its functions"
        except RaisedError as error:
            if isinstance(error.raised, FootworkError):
                raise error.raised from None
            cause = describe_failure(error.raised, source.folder)
        raise FootworkError(f"{source.file} could not be loaded: {cause}.")

    async def _server_tools(self, source: ToolSource, listed: ListedTool) -> list[Tool]:
        key = (source.folder, listed.name)
        self._outside.servers = True
        if key not in self._servers:
            # The library takes long to import, and most teams never need it.
            await asyncio.to_thread(importlib.import_module, "footwork.tools.mcp_tools")
            from footwork.tools.mcp_tools import McpToolServer

            spec, journal = source.servers[listed.name], self._oversight.journal
            self._servers[key] = McpToolServer(listed.name, spec, source.folder, journal, self.seconds)
            self.at_end(self._servers[key].close)
        return await self._servers[key].tools()
