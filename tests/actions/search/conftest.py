from collections.abc import AsyncIterator
from pathlib import Path

import pytest

from footwork.actions.search import search_action
from footwork.actions.search.search_action import RestingEngines
from footwork.browser.chromium.pool import BrowserPool
from footwork.store.workspace import Workspace
from tests.support.overseeing import Overseer
from tests.support.site import Site
from tests.support.surfing import Surfer


@pytest.fixture
async def surfer(
    pool: BrowserPool, site: Site, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> AsyncIterator[Surfer]:
    """Every way to search leads to the test's own site."""
    for name in ("SEARXNG_URL", "SEARXNG_BASE_URL", "BRAVE_API_KEY", "BRAVE_SEARCH_API_KEY", "TAVILY_API_KEY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("FOOTWORK_SEARCH_ENGINES", f"{site.url}/first?q={{query}},{site.url}/second?q={{query}}")
    monkeypatch.setenv("FOOTWORK_BRAVE_URL", f"{site.url}/brave")
    monkeypatch.setenv("FOOTWORK_TAVILY_URL", f"{site.url}/tavily")
    monkeypatch.setattr(search_action, "resting", RestingEngines())
    workspace = Workspace(tmp_path / "workspace")
    session = pool.session(workspace, Overseer(site.url).oversight)
    yield Surfer(session, workspace, site)
    await session.close()
