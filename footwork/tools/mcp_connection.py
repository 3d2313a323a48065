"""One connection to an MCP server, from its start to its end."""

import asyncio
import logging
import os
import shutil
import sys
import sysconfig
import tempfile
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Any, TextIO, TypeVar

import anyio
import httpx
from mcp import ClientSession, McpError, StdioServerParameters, stdio_client
from mcp.client.streamable_http import streamable_http_client
from mcp.types import CONNECTION_CLOSED

from footwork.core.wording import shorten
from footwork.sandbox.process_guard import guarded
from footwork.tools.declared import ServerSpec

T = TypeVar("T")

# What the library makes of a 404, which is also how a server that was restarted answers.
_SESSION_UNKNOWN = 32600
_GOODBYE_SECONDS = 0.5
_LAST_OUTPUT_BYTES = 4000

# It logs whatever a server prints, secrets included. Failures reach the person as messages instead.
logging.getLogger("mcp").setLevel(logging.CRITICAL)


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
        # The library adds only a few harmless variables, such as HOME. What was installed beside Footwork is found.
        env = {"PATH": os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()]), **self._spec.env}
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
