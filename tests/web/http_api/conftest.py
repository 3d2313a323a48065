import asyncio
import socket
from contextlib import AsyncExitStack, asynccontextmanager

import httpx
import pytest
import uvicorn
from starlette.routing import Router

from footwork.core.users import FIRST
from footwork.web.http_api.app import http_api_mount
from tests.routines.batch.conftest import keep_routine, register  # noqa: F401


class Program(httpx.AsyncClient):
    async def begin(self, **fields):
        answer = await self.post("/runs", json=fields)
        assert answer.status_code == 201, answer.text
        return answer.json()["run"]

    async def needed(self, run):
        """When it has ended or waits."""
        return (await self.get(f"/runs/{run}", params={"wait": 60})).json()

    async def reply(self, state, text):
        return await self.post(f"/runs/{state['run']}/questions/{state['question']['id']}", json={"text": text})

    async def decide(self, state, approve):
        return await self.post(f"/runs/{state['run']}/cards/{state['card']['id']}", json={"approve": approve})


class Api:
    """The API on a real port, without the chat page, which takes seconds to start."""

    def __init__(self, hub, closing):
        self.hub, self.store, self.home = hub, hub.store, hub.settings.home
        self.uploads = self.home / "uploads"
        self._closing = closing

    @asynccontextmanager
    async def serving(self):
        listener, router = socket.create_server(("127.0.0.1", 0)), Router([http_api_mount(self.hub, self.uploads)])
        self.port = listener.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"

        async def app(scope, receive, send):
            await router(scope | {"footwork.origin": self.url}, receive, send)

        config = uvicorn.Config(app, lifespan="off", log_config=None)
        config.load()
        server = uvicorn.Server(config)
        server.lifespan = config.lifespan_class(config)
        await server.startup([listener])
        yield self
        await server.shutdown([listener])

    async def program(self, name="Script", *, approve=False, user=FIRST):
        return await self.client(
            await asyncio.to_thread(self.store.of(user).api_tokens().add, name, may_approve=approve)
        )

    async def client(self, token):
        headers = {"authorization": f"Bearer {token}"}
        once = httpx.Limits(max_keepalive_connections=0)
        client = Program(base_url=f"{self.url}/api/v1", headers=headers, trust_env=False, timeout=90, limits=once)
        client.token = token
        return await self._closing.enter_async_context(client)

    async def chats(self):
        return await asyncio.to_thread(self.store.chats, 99)


@pytest.fixture
async def serve_api(start):
    async with AsyncExitStack() as closing:

        async def serve(**settings):
            return await closing.enter_async_context(Api(start(**settings).chats.hub, closing).serving())

        yield serve


@pytest.fixture
async def api(serve_api):
    return await serve_api()
