import asyncio
from contextlib import asynccontextmanager
from functools import partial

import pytest
from mcp import ClientSession
from mcp.shared.memory import create_client_server_memory_streams

from footwork.core.settings import Settings
from footwork.mcp_server.server import serve
from footwork.mcp_server.terms import Terms
from tests.routines.batch.conftest import keep_routine, register  # noqa: F401
from tests.support.driving import GuestPool


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


@pytest.fixture
def connect(home, model, pool, monkeypatch):
    """The SDK's client, and the server in this process. Other keywords are the client's callbacks."""
    for name, value in model.env.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr("footwork.app.hub.BrowserPool", partial(GuestPool, pool))
    for module in ("mcp_server.server", "service.own_process"):
        monkeypatch.setattr(f"footwork.{module}._SECONDS_BETWEEN_LOOKS", 0.05)

    @asynccontextmanager
    async def connected(terms=None, **callbacks):
        async with create_client_server_memory_streams() as (client, server):
            serving = asyncio.create_task(serve(*server, Settings(home=home), terms or Terms(wait=120)))
            try:
                async with ClientSession(*client, **callbacks) as session:
                    await session.initialize()
                    yield session
            finally:
                await client[1].aclose()
                await serving

    return connected
