from collections.abc import AsyncIterator
from contextlib import ExitStack

import pytest

from footwork.browser.chromium.pool import BrowserPool
from footwork.store.workspace import Workspace
from tests.browser.approvals.flows import other_origin
from tests.support.overseeing import Overseer
from tests.support.site import serve
from tests.support.sockets import listening
from tests.support.surfing import Surfer


@pytest.fixture(scope="module")
async def one_chat(pool: BrowserPool, tmp_path_factory: pytest.TempPathFactory) -> AsyncIterator[tuple]:
    """The rows of a table share a chat, for speed. Their sites stay up, so that no two have the same port."""
    workspace = Workspace(tmp_path_factory.mktemp("workspace"))
    workspace.reserve("cv.txt").write_text("Ada Lovelace")
    session = pool.session(workspace, Overseer().oversight)
    with ExitStack() as sites:
        yield session, workspace, sites
        await session.close()


@pytest.fixture
async def row(one_chat: tuple) -> AsyncIterator[Surfer]:
    session, workspace, sites = one_chat
    surfer = Surfer(session, workspace, sites.enter_context(serve()))
    surfer.person.types(f"{surfer.site.url} {other_origin(surfer.site)}")
    surfer.person.asked.clear()
    session.oversight.judge, session.oversight.receipt = None, []
    surfer.person.decide = lambda _: "approved"
    yield surfer
    for tab in session.tabs[1:]:
        await session.close_tab(tab)


@pytest.fixture
async def socket(surfer) -> AsyncIterator[tuple[str, list]]:
    async with listening(surfer.person) as address_and_heard:
        yield address_and_heard
