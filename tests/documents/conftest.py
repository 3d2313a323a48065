from collections.abc import AsyncIterator, Iterator
from pathlib import Path

import pytest

from footwork.browser.pool import BrowserPool
from footwork.core.settings import Settings
from footwork.store.workspace import Workspace
from tests.support.site import Site, serve
from tests.support.surfing import Surfer


@pytest.fixture(scope="module")
async def pool() -> AsyncIterator[BrowserPool]:
    pool = BrowserPool(Settings())
    yield pool
    await pool.close()


@pytest.fixture
def site() -> Iterator[Site]:
    with serve() as site:
        yield site


@pytest.fixture
async def surfer(pool: BrowserPool, site: Site, tmp_path: Path) -> AsyncIterator[Surfer]:
    workspace = Workspace(tmp_path / "workspace")
    session = pool.session(workspace)
    yield Surfer(session, workspace, Settings(), site)
    await session.close()
