import asyncio
import json
import sys
from contextlib import AsyncExitStack, closing
from pathlib import Path
from textwrap import dedent

import pytest

from footwork.core.arguments import ToolCall
from footwork.core.events import new_id
from footwork.store.chats import Store
from footwork.tools.list_tools import ServerSpec, ToolSource
from footwork.tools.toolbox import RunTools
from tests.support.overseeing import Overseer


class ToolChat(Overseer):
    """One chat with a real store, in which a test calls tools as a model would."""

    def __init__(self, store, teams):
        super().__init__()
        self.store, self.teams, self.id = store, teams, new_id()
        self.workspace = store.files(self.id).workspace
        self.runs = AsyncExitStack()
        store.ensure_chat(self.id, "A chat")

    def emit(self, event):
        super().emit(event)
        if event.stored:
            self.store.append(self.id, event)

    def seen(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    def write(self, code, team="own", file="tools.py"):
        (self.teams / team).mkdir(parents=True, exist_ok=True)
        (self.teams / team / file).write_text(dedent(code).lstrip(), encoding="utf-8")
        return self.teams / team

    async def take(self, *names, servers=None, memory=False, taken=(), folder=None):
        """Starts a run, with these tools."""
        own = ToolSource(folder or self.teams / "own", {k: ServerSpec(**v) for k, v in (servers or {}).items()})
        own.folder.mkdir(parents=True, exist_ok=True)
        run_tools = RunTools(
            own, lambda team: ToolSource(self.teams / team, {}), self.workspace, self.oversight, self.store, self.id
        )
        await self.runs.enter_async_context(run_tools)
        self.box = await run_tools.toolbox("clerk", names, memory=memory, taken=taken)
        return self.box

    async def use(self, tool, /, **arguments):
        return await self.box.perform(ToolCall("1", tool, json.dumps(arguments)))


@pytest.fixture
async def tool_chat(tmp_path):
    with closing(Store(tmp_path / "home")) as store:
        tool_chat = ToolChat(store, tmp_path / "teams")
        async with tool_chat.runs:
            yield tool_chat


class HttpServer:
    token = "tok-123456789"
    port = 0
    process = None

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}/mcp"

    async def start(self):
        command = [sys.executable, Path(__file__).with_name("orders_server.py"), str(self.port), self.token]
        self.process = await asyncio.create_subprocess_exec(*command, stdout=asyncio.subprocess.PIPE)
        self.port = int(await self.process.stdout.readline())


@pytest.fixture(scope="session")
async def http_server():
    server = HttpServer()
    await server.start()
    yield server
    if server.process.returncode is None:
        server.process.kill()
    await server.process.wait()
