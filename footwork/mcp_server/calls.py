"""Carrying out each tool, for one user."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from mcp import McpError, types

from footwork.app.hub import Chats, Hub
from footwork.core.errors import FootworkError
from footwork.core.output_schema import OutputSchema
from footwork.core.settings import Settings
from footwork.core.wording import shorten
from footwork.mcp_server.client import Client
from footwork.mcp_server.fixed_tools import AboutRun, AnswerQuestion, DoChore, fixed_tools
from footwork.mcp_server.following import Following
from footwork.mcp_server.result_files import ResultFiles
from footwork.mcp_server.results import lost_sight_of, refusal, result_of
from footwork.mcp_server.routine_tools import RoutineTools
from footwork.mcp_server.terms import Terms
from footwork.runs.inbox import Attachment
from footwork.runs.run import Caller
from footwork.service.orders import Order, TaskOrder
from footwork.service.own_process import serving
from footwork.service.run_handle import find_run, start_run
from footwork.store.acting_user import acting_user
from footwork.teams.catalog import DEFAULT_TEAM


@asynccontextmanager
async def open_calls(settings: Settings, terms: Terms) -> AsyncIterator["Calls"]:
    """No browser is started until a run needs one, since an assistant keeps its servers up all day."""
    hub = await asyncio.to_thread(Hub, settings, Caller(waits=False).mode)
    async with serving(hub):
        hub.idle.start()
        calls = Calls(hub.chats_of(await asyncio.to_thread(acting_user, hub.store)), terms)
        try:
            yield calls
        finally:
            await calls.close()


class Calls:
    def __init__(self, chats: Chats, terms: Terms) -> None:
        self.files = ResultFiles(chats)
        self._chats, self._terms = chats, terms
        self._routines = RoutineTools(chats.library, terms, self._allowed_file)
        self._followed: dict[str, Following] = {}
        self._stopping: set[asyncio.Task[None]] = set()

    def tools(self) -> list[types.Tool]:
        """Blocks."""
        return [*fixed_tools([*self._chats.teams.folders()], self._terms), *self._routines.tools()]

    def stamp(self) -> object:
        """Changes when the tools may have. Blocks."""
        return self._routines.stamp()

    async def call(
        self, tool: str, arguments: Mapping[str, object], client: Client, until: float
    ) -> types.CallToolResult:
        """Cancelling it stops the run. `until` is by the loop's clock."""
        # Apart from the request, so that no cancel can leave a run that nobody knows of.
        beginning = asyncio.create_task(self._begin(tool, arguments, client))
        try:
            try:
                following = await asyncio.shield(beginning)
            except FootworkError as error:
                return refusal(str(error))
            state = await following.wait(client, until)
            links = await self.files.links(state, following.handle.chat_id)
        except FootworkError as error:
            return lost_sight_of(following.handle.run, str(error))
        except asyncio.CancelledError:
            self._stopping.add(stopping := asyncio.create_task(_stop(beginning)))
            stopping.add_done_callback(self._stopping.discard)
            raise
        self._followed.setdefault(state.run, following)
        result = result_of(state, links if client.takes_links else (), has_form=following.has_form)
        # The stop was what this call was for. Its status still says that the chore is not done.
        result.isError &= tool != "stop_run"
        return result

    async def close(self) -> None:
        await asyncio.gather(*self._stopping)
        await asyncio.gather(*(each.close() for each in self._followed.values()))

    async def _begin(self, tool: str, arguments: Mapping[str, object], client: Client) -> Following:
        match tool:
            case "do_chore":
                return await self._start(client, *await asyncio.to_thread(self._chore, DoChore.checked(arguments)))
            case "get_result":
                return await self._following(AboutRun.checked(arguments).run)
            case "answer_question":
                given = AnswerQuestion.checked(arguments)
                await (following := await self._following(given.run)).answer(given.answer)
                return following
            case "stop_run":
                await (following := await self._following(AboutRun.checked(arguments).run)).stop()
                return following
        if order := await asyncio.to_thread(self._routines.order, tool, arguments):
            return await self._start(client, order)
        unknown = f"There is no tool {shorten(tool, 80)!r}; list the tools again."
        raise McpError(types.ErrorData(code=types.INVALID_PARAMS, message=unknown))

    def _chore(self, given: DoChore) -> tuple[Order, OutputSchema | None]:
        """Blocks."""
        files = [Attachment(path.name, path) for path in map(self._allowed_file, given.files)]
        schema = None if given.data_schema is None else OutputSchema.checked(given.data_schema)
        return TaskOrder(given.task, given.team or DEFAULT_TEAM, files), schema

    def _allowed_file(self, given: str) -> Path:
        return self._terms.allowed_file(given, self._chats.settings.home)

    async def _start(self, client: Client, order: Order, schema: OutputSchema | None = None) -> Following:
        caller = Caller(client.name or "MCP", approves_writes=self._terms.approves_writes, schema=schema)
        handle = await start_run(self._chats, order, caller)
        return self._followed.setdefault(handle.run, Following(self._chats, handle))

    async def _following(self, run: str) -> Following:
        """Also one that an earlier server started."""
        if known := self._followed.get(run):
            return known
        return self._followed.setdefault(run, Following(self._chats, await find_run(self._chats, run)))


async def _stop(beginning: asyncio.Task[Following]) -> None:
    with suppress(FootworkError, McpError):
        # One that the person has taken up in the chat is theirs.
        if await (following := await beginning).is_here():
            await following.stop()
