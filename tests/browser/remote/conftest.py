from contextlib import AsyncExitStack
from itertools import count

import pytest

from footwork.browser.chromium.pool import BrowserPool
from footwork.core.settings import Settings
from footwork.store.workspace import Workspace
from tests.browser.remote.servers import browser_server
from tests.support.overseeing import Overseer
from tests.support.surfing import Surfer


@pytest.fixture(scope="package")
async def servers():
    async with (
        browser_server("playwright") as playwright,
        browser_server("cdp") as cdp,
    ):
        yield {"playwright": playwright, "cdp": cdp}


@pytest.fixture
async def pool_of():
    """Makes a pool for these servers, on a machine that has no browser of its own."""
    async with AsyncExitStack() as stack:

        def make(*addresses, **settings):
            pool = BrowserPool(Settings(browser_servers=",".join(addresses), browser="/no/browser", **settings))
            stack.push_async_callback(pool.close)
            return pool

        yield make


@pytest.fixture
async def chat_in(pool_of, site, tmp_path):
    numbers = count()
    async with AsyncExitStack() as stack:

        def start(pool, *typed):
            workspace = Workspace(tmp_path / f"chat-{next(numbers)}")
            session = pool.session(workspace, Overseer(site.url, *typed).oversight)
            stack.push_async_callback(session.close)
            return Surfer(session, workspace, site)

        yield start
