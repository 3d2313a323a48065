"""An MCP server's tools, and the connection to it, which is made again whenever the server has gone."""

import asyncio
import json
import logging
import os
import shutil
import sys
import tempfile
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Any, TextIO, TypeVar

import anyio
import httpx
from mcp import ClientSession, McpError, StdioServerParameters, stdio_client, types
from mcp.client.streamable_http import streamable_http_client
from mcp.types import CONNECTION_CLOSED
from pydantic import ValidationError

from footwork.core.arguments import ToolSpec
from footwork.core.errors import FootworkError
from footwork.core.events import Journal, Notice
from footwork.core.secret_patterns import without_values
from footwork.core.wording import shorten
from footwork.sandbox.process_guard import guarded
from footwork.tools.list_tools import ServerSpec
from footwork.tools.tool import LONGEST_DESCRIPTION, Tool, ToolError, filled_in, parse_loosely, program_path, tool_name

T = TypeVar("T")

# What the library makes of a 404, which is also how a server that was restarted answers.
_SESSION_UNKNOWN = 32600
_GOODBYE_SECONDS = 0.5
_LAST_OUTPUT_BYTES = 4000

# It logs whatever a server prints, secrets included. Failures reach the person as messages instead.
logging.getLogger("mcp").setLevel(logging.CRITICAL)
_HEARTBEAT_SECONDS = 1
# How the library reports a refusal, and a reply that does not fit the protocol or the tool's own schema.
_BAD_REPLY = (McpError, RuntimeError, ValidationError)


class ServerLostError(Exception):
    """The server is gone."""


class McpConnection:
    """A session with a server. One task holds it throughout, since the library's contexts demand that."""

    def __init__(self, spec: ServerSpec, folder: Path) -> None:
        self._spec = spec
        self._folder = folder
        self._session: asyncio.Future[ClientSession] = asyncio.get_running_loop().create_future()
        self._scope = anyio.CancelScope()
        self._closing = asyncio.Event()
        self._holder = asyncio.create_task(self._hold())

    async def ask(self, request: Callable[[ClientSession], Awaitable[T]]) -> T:
        async def send() -> T:
            return await request(await asyncio.shield(self._session))

        sending = asyncio.create_task(send())
        try:
            await asyncio.wait([sending, self._holder], return_when=asyncio.FIRST_COMPLETED)
            if sending.done():
                return sending.result()
        except McpError as error:
            if error.error.code == _SESSION_UNKNOWN:
                raise ServerLostError("it answered 404 Not Found") from None
            if error.error.code != CONNECTION_CLOSED or error.error.message != "Connection closed":
                raise
        except (anyio.ClosedResourceError, anyio.BrokenResourceError):
            pass
        finally:
            sending.cancel()
        raise ServerLostError(await self.close())

    @property
    def is_ending(self) -> bool:
        return self._closing.is_set()

    def end(self) -> None:
        self._closing.set()
        if self._spec.url:
            # Saying goodbye is a request too, which may never be answered.
            self._scope.deadline = min(self._scope.deadline, anyio.current_time() + _GOODBYE_SECONDS)

    async def close(self) -> str:
        """Returns what is known of why it ended."""
        self.end()
        return await asyncio.shield(self._holder)

    async def _hold(self) -> str:
        reason = "it closed the connection"
        with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as printed:
            try:
                with self._scope:
                    async with AsyncExitStack() as stack:
                        streams = await (self._over_http(stack) if self._spec.url else self._over_stdio(stack, printed))
                        self._session.set_result(await stack.enter_async_context(ClientSession(*streams[:2])))
                        await self._closing.wait()
            except Exception as error:
                reason = _explain(error) or reason
            printed.seek(max(0, printed.seek(0, os.SEEK_END) - _LAST_OUTPUT_BYTES))
            lines = printed.read().strip().splitlines()
        return f"it ended, and last printed: {' '.join(lines[-3:])}" if lines else reason

    async def _over_http(self, stack: AsyncExitStack) -> tuple[Any, ...]:
        # The time limit is the caller's.
        client = await asyncio.to_thread(httpx.AsyncClient, headers=self._spec.headers, timeout=None)
        await stack.enter_async_context(client)
        return await stack.enter_async_context(streamable_http_client(str(self._spec.url), http_client=client))

    async def _over_stdio(self, stack: AsyncExitStack, printed: TextIO) -> tuple[Any, ...]:
        # The library adds only a few harmless variables, such as HOME.
        env = {"PATH": program_path(), **self._spec.env}
        program, *arguments = self._spec.command
        found = shutil.which(self._folder / program if Path(program).name != program else program, path=env["PATH"])
        if not found:
            raise ServerLostError(f"the program {program!r} was not found")
        # On Windows the library ends the server and its children itself, with a job object.
        line = [str(found), *arguments] if sys.platform == "win32" else guarded("server", str(found), *arguments)
        server = StdioServerParameters(
            command=line[0], args=line[1:], env=env, cwd=self._folder, encoding_error_handler="replace"
        )
        return tuple(await stack.enter_async_context(stdio_client(server, printed)))


def _explain(error: BaseException) -> str:
    match error:
        case BaseExceptionGroup():
            return _explain(error.exceptions[0])
        case httpx.HTTPStatusError(response=response):
            return f"it answered {response.status_code} {response.reason_phrase}"
        case httpx.ConnectError():
            return f"no connection could be made to its address ({shorten(str(error), 200)})"
        case httpx.LocalProtocolError() | UnicodeEncodeError():
            return "one of its headers holds a character that cannot be sent"
    return str(error)


class McpToolServer:
    def __init__(self, name: str, spec: ServerSpec, folder: Path, journal: Journal, seconds: float) -> None:
        self._name = name
        self._folder = folder
        self._journal = journal
        self._seconds = seconds
        self._secrets: list[str] = []
        self._spec = spec.model_copy(update={"env": self._filled(spec.env), "headers": self._filled(spec.headers)})
        self._connection: McpConnection | None = None
        self._tools: list[Tool] | None = None

    async def tools(self) -> list[Tool]:
        if self._tools is None:
            await self._start()
        return self._tools or []

    async def close(self) -> None:
        if self._connection:
            await self._connection.close()

    def _filled(self, values: dict[str, str]) -> dict[str, str]:
        return {name: filled_in(value, f"The MCP server {self._name}", self._secrets) for name, value in values.items()}

    def _without_secrets(self, text: object) -> str:
        return without_values(str(text), self._secrets)

    async def _start(self) -> McpConnection:
        await self.close()
        self._connection = McpConnection(self._spec, self._folder)
        try:
            async with asyncio.timeout(self._seconds):
                offered = await self._connection.ask(_list_offered)
        except (ServerLostError, TimeoutError, *_BAD_REPLY) as error:
            self._connection.end()
            cause = shorten(self._without_secrets(error), 400) or f"it did not answer in {self._seconds:g} seconds"
            raise FootworkError(
                f"The MCP server {self._name} could not be started: {cause.rstrip('.')}; "
                f"check its entry in {self._folder / 'team.yaml'}."
            ) from None
        except asyncio.CancelledError:
            self._connection.end()
            raise
        names = [each.name for each in offered]
        for name in self._spec.read_only if isinstance(self._spec.read_only, list) else ():
            if name not in names:
                raise FootworkError(
                    f"{self._folder / 'team.yaml'} has a mistake in mcp_servers.{self._name}.read_only: "
                    f"the server has no tool {name!r}; the choices are {', '.join(names)}."
                )
        self._tools = [self._as_tool(each) for each in offered]
        return self._connection

    def _as_tool(self, offered: types.Tool) -> Tool:
        name = tool_name(offered.name)
        description = shorten(self._without_secrets(offered.description or ""), LONGEST_DESCRIPTION)
        spec = ToolSpec(name, description, {"type": "object", "properties": {}, **offered.inputSchema})
        # The server's own readOnlyHint is only its word.
        read_only = self._spec.is_read_only(offered.name)
        return Tool(spec, read_only, partial(parse_loosely, spec), partial(self._call, offered.name))

    async def _call(self, tool: str, arguments: dict[str, Any]) -> str:
        read_only = self._spec.is_read_only(tool)
        try:
            try:
                result = await self._send(tool, arguments)
            except ServerLostError:
                if not read_only:
                    raise
                result = await self._send(tool, arguments)
        except ServerLostError as error:
            doubt = "" if read_only else " It may have happened, so check before you try it again."
            cause = shorten(self._without_secrets(error), 400)
            raise ToolError(f"The MCP server {self._name} stopped during the call ({cause}).{doubt}") from None
        except (FootworkError, *_BAD_REPLY) as error:
            raise ToolError(self._without_secrets(error)) from None
        text = self._without_secrets(_as_text(result))
        if result.isError:
            raise ToolError(text)
        return text

    async def _send(self, tool: str, arguments: dict[str, Any]) -> types.CallToolResult:
        connection = await self._live_connection()
        call = asyncio.create_task(connection.ask(lambda session: session.call_tool(tool, arguments)))
        heartbeat = asyncio.create_task(_until_lost(connection))
        try:
            await asyncio.wait([call, heartbeat], return_when=asyncio.FIRST_COMPLETED)
            if call.done():
                return call.result()
            raise heartbeat.result()
        except asyncio.CancelledError:
            # Out of time, or stopped: the work must not go on unseen.
            connection.end()
            raise
        finally:
            call.cancel()
            heartbeat.cancel()

    async def _live_connection(self) -> McpConnection:
        """Asked before each call, so that one which finds the server already gone is known not to have been sent."""
        if self._connection and not self._connection.is_ending:
            with suppress(ServerLostError):
                await _ping(self._connection)
                return self._connection
        self._journal.emit(Notice(text=f"The MCP server {self._name} had stopped, so it is being started again."))
        return await self._start()


async def _list_offered(session: ClientSession) -> list[types.Tool]:
    await session.initialize()
    page = await session.list_tools()
    tools = page.tools
    while page.nextCursor:
        page = await session.list_tools(params=types.PaginatedRequestParams(cursor=page.nextCursor))
        tools += page.tools
    return tools


async def _ping(connection: McpConnection) -> None:
    # A refusal is a sign of life too.
    with suppress(*_BAD_REPLY):
        await connection.ask(ClientSession.send_ping)


async def _until_lost(connection: McpConnection) -> ServerLostError:
    """The library waits for ever on an HTTP reply that was cut off."""
    try:
        while True:
            await asyncio.sleep(_HEARTBEAT_SECONDS)
            await _ping(connection)
    except ServerLostError as error:
        return error


def _as_text(result: types.CallToolResult) -> str:
    parts = []
    for part in result.content:
        match part:
            case types.TextContent(text=text) | types.EmbeddedResource(resource=types.TextResourceContents(text=text)):
                parts.append(text)
            case types.ResourceLink():
                parts.append(f"{part.name}: {part.uri}")
            case _:
                parts.append(f"(Left out, because it is not text: {part.type}.)")
    if not parts and result.structuredContent is not None:
        return json.dumps(result.structuredContent, ensure_ascii=False)
    return "\n".join(parts) or "Done."
