import os
from contextlib import AsyncExitStack

import pytest

from footwork.browser.chromium.pool import BrowserPool
from footwork.core.settings import Settings
from footwork.network.filter import Network
from footwork.store.workspace import Workspace
from tests.network.world import World
from tests.support.overseeing import Overseer
from tests.support.site import serve
from tests.support.surfing import Surfer


@pytest.fixture(autouse=True)
def no_company_proxy(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    # With no such variable at all, urllib would read the system's settings.
    monkeypatch.setenv("NO_PROXY", "nothing.invalid")


@pytest.fixture(scope="session")
def shared_world():
    return World()


@pytest.fixture
def world(shared_world):
    shared_world.reset()
    return shared_world


@pytest.fixture(scope="session")
async def filtered_pool(shared_world):
    pool = BrowserPool(Settings(), Network(shared_world.resolve, shared_world.connect))
    yield pool
    await pool.close()


@pytest.fixture
def inside():
    """A second server on this machine, which nobody has named."""
    with serve() as site:
        site.page("/", "The inside page")
        yield site


@pytest.fixture
async def chat(filtered_pool, world, site, tmp_path):
    """Starts a chat in which the person has typed the site's address, and whatever else is given."""
    async with AsyncExitStack() as stack:

        def start(*typed):
            workspace = Workspace(tmp_path)
            session = filtered_pool.session(workspace, Overseer(site.url, *typed).oversight)
            stack.push_async_callback(session.close)
            return Surfer(session, workspace, site)

        yield start
