"""AutoGen's tools and workbenches as a team's tools, and a team's tools as AutoGen's.

Like a team's async functions they live on the side loop, so one that blocks cannot hold up the chats or Stop.
"""

import asyncio
import copy
import sys
from collections.abc import Awaitable, Callable, Collection
from functools import partial
from typing import Any
from weakref import WeakValueDictionary

from autogen_core import CancellationToken
from autogen_core.tools import BaseTool, ToolSchema, Workbench
from pydantic import BaseModel, ConfigDict, ValidationError

from footwork.core.arguments import MalformedCallError, ToolCall, ToolSpec
from footwork.core.errors import FootworkError
from footwork.core.events import new_id
from footwork.core.wording import shorten
from footwork.models.retry_fallback import BeforeRequest
from footwork.teams.model_client import as_schema
from footwork.teams.parts import loading
from footwork.teams.parts.guard import Call, Guard, NotDoneError
from footwork.teams.parts.interception import needs_no_card, text_of, tools_in
from footwork.teams.parts.own_secrets import secrets_of
from footwork.teams.parts.results import told
from footwork.teams.run_context import RunContext
from footwork.teams.spec import AgentSpec
from footwork.tools.list_tools import ListedTool, ObjectSpec, ToolSource
from footwork.tools.python_functions import RaisedError, advice_on, on_side_loop
from footwork.tools.tool import (
    LONGEST_DESCRIPTION,
    Pictured,
    Tool,
    ToolError,
    is_marked_read_only,
    parse_loosely,
    program_path,
    tool_name,
)
from footwork.tools.toolbox import Toolbox

_STARTING: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()


async def toolbox_of(
    spec: AgentSpec, context: RunContext, before: BeforeRequest | None, taken: Collection[str]
) -> Toolbox:
    async def open_object(source: ToolSource, listed: ListedTool) -> list[Tool]:
        return await _ObjectTools(context, before, source, listed.name).open()

    return await context.run_tools.toolbox(
        spec.name, spec.tools, memory=spec.memory, taken=taken, open_object=open_object
    )


class _ObjectTools:
    """The tools of one entry: a tool, a workbench, a list of those, or what makes them."""

    def __init__(self, context: RunContext, before: BeforeRequest | None, source: ToolSource, name: str) -> None:
        self._context = context
        self._source = source
        self._name = name
        self._declared = source.objects.get(name) or ObjectSpec.model_validate(f"{source.file.name}:{name}")
        self._guard = Guard(context, before, source.folder)
        self._offered: list[str] = []
        self._marked: set[str] = {*self._declared.read_only} if isinstance(self._declared.read_only, list) else set()

    async def open(self) -> list[Tool]:
        guard, seconds, reference = self._guard, self._context.run_tools.seconds, self._declared.reference
        self._context.run_tools.at_end(self._close)
        try:
            async with asyncio.timeout(seconds):
                found = await loading.find(self._source.folder, reference, guard)
                with guard.holding():
                    tools = await on_side_loop(self._tools_of(found))
        except TimeoutError:
            cause = f"it did not answer in {seconds:g} seconds"
        except RaisedError as error:
            if isinstance(error.raised, FootworkError):
                raise error.raised from None
            cause = shorten(guard.describe(error), 400) + advice_on(error.raised, self._source.folder)
        else:
            if not (unknown := sorted(self._marked - {*self._offered})):
                return tools
            cause = f"read_only names {unknown[0]!r}, and its tools are {', '.join(self._offered)}"
        raise FootworkError(f"The tool {self._name} ({reference}) could not be started: {cause.rstrip('.')}.")

    async def _close(self) -> None:
        self._guard.end()
        with self._guard.holding():
            await self._guard.opened.close()

    async def _tools_of(self, found: Any) -> list[Tool]:
        if isinstance(found, type) or (callable(found) and not hasattr(found, "run_json")):
            found = await loading.make(found, {}, self._guard)
        tools: list[Tool] = []
        for part in found if isinstance(found, list | tuple) else [found]:
            self._guard.keep_secret(secrets_of(part))
            if isinstance(part, Workbench):
                tools += await self._workbench_tools(self._for_this_run(part))
            elif hasattr(part, "run_json") and hasattr(part, "schema"):
                tools.append(self._tool(part, part.schema, partial(self._run, part), is_marked=needs_no_card(part)))
            else:
                raise ToolError(f"it should be an AutoGen Tool or Workbench, and is a {type(part).__name__}")
        return tools

    def _for_this_run(self, workbench: Any) -> Any:
        """A copy of an McpWorkbench, so that no two chats share a server's session, and none is left a dead one."""
        mcp = sys.modules.get("autogen_ext.tools.mcp")
        if not (mcp and isinstance(workbench, mcp.McpWorkbench)):
            return workbench
        own, server = copy.copy(workbench), workbench.server_params
        own._actor = None
        if isinstance(server, mcp.StdioServerParams):
            # As for the team's own servers. AutoGen's 5 seconds are too few for many to start.
            changes = {"env": {"PATH": program_path(), **(server.env or {})}, "cwd": server.cwd or self._source.folder}
            if server.read_timeout_seconds == type(server).model_fields["read_timeout_seconds"].default:
                changes["read_timeout_seconds"] = 2 * self._context.run_tools.seconds
            own._server_params = server.model_copy(update=changes)
        return own

    async def _workbench_tools(self, workbench: Workbench) -> list[Tool]:
        async with _STARTING.setdefault(id(workbench), asyncio.Lock()):
            if not self._guard.opened.join(workbench):
                await workbench.start()
        unasked = {tool.name for tool in tools_in(workbench) if needs_no_card(tool)}
        return [
            self._tool(
                workbench,
                schema,
                partial(self._call, workbench, schema["name"]),
                is_marked=schema["name"] in unasked or is_marked_read_only(workbench, schema["name"]),
            )
            for schema in await workbench.list_tools()
        ]

    def _tool(
        self,
        part: Any,
        schema: ToolSchema,
        run: Callable[[dict[str, Any]], Awaitable[str | Pictured]],
        *,
        is_marked: bool,
    ) -> Tool:
        guard, name = self._guard, schema["name"]
        self._offered.append(name)
        is_read_only = is_marked or self._declared.is_read_only(name)
        description = shorten(guard.hide(schema.get("description") or ""), LONGEST_DESCRIPTION)
        parameters: dict[str, Any] = {"type": "object", "properties": {}}
        parameters.update(schema.get("parameters") or {})
        spec = ToolSpec(tool_name(name), description, parameters)

        def parse(text: str) -> dict[str, Any]:
            arguments = parse_loosely(spec, text)
            try:
                if isinstance(part, BaseTool):
                    part.args_type().model_validate(arguments)
            except ValidationError as error:
                raise MalformedCallError.of(error) from None
            return arguments

        async def held(arguments: dict[str, Any]) -> str | Pictured:
            try:
                with guard.holding(Call(part, name, arguments, read_only=is_read_only)):
                    result = await on_side_loop(run(arguments))
            except asyncio.CancelledError:
                guard.interrupt()
                raise
            except RaisedError as error:
                raise ToolError(self._context.progress.pause or guard.describe(error)) from None
            return guard.hide(result) if isinstance(result, str) else result

        return Tool(spec, is_read_only, parse, held)

    async def _run(self, tool: Any, arguments: dict[str, Any]) -> str:
        return text_of(tool, await tool.run_json(arguments, self._guard.token))

    async def _call(self, workbench: Workbench, name: str, arguments: dict[str, Any]) -> str | Pictured:
        return await told(await workbench.call_tool(name, arguments, self._guard.token))


class _AnyArguments(BaseModel):
    model_config = ConfigDict(extra="allow")


class LentTool(BaseTool[_AnyArguments, Any]):
    """One of the team's tools, for a Python agent."""

    holds_itself = True

    def __init__(self, spec: ToolSpec, toolbox: Toolbox, guard: Guard) -> None:
        super().__init__(_AnyArguments, str, spec.name, spec.description)
        self._spec = spec
        self._toolbox = toolbox
        self._guard = guard

    @property
    def schema(self) -> ToolSchema:
        return as_schema(self._spec)

    async def run(self, args: _AnyArguments, cancellation_token: CancellationToken) -> str:
        self._guard.enter()
        self._guard.seen[self.name] += 1
        call = ToolCall(new_id(), self.name, args.model_dump_json())
        outcome = await self._guard.step(Call(self, self.name, args.model_dump()), lambda: self._toolbox.perform(call))
        if not outcome.ok:
            raise NotDoneError(outcome)
        return outcome.result

    def return_value_as_string(self, value: Any) -> str:
        return str(value)
