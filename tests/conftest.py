import os

import pytest
from hypothesis import settings as hypothesis_settings

from footwork.browser.pool import BrowserPool
from footwork.core.settings import Settings
from footwork.models.providers import BY_PREFIX
from footwork.practice.server import PracticeSite
from footwork.store.workspace import Workspace
from tests.support.model_server import ModelServer
from tests.support.overseeing import Overseer
from tests.support.site import serve
from tests.support.surfing import Surfer

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


def pytest_configure():
    """No test may reach a real model, a real search engine or the developer's own chats or keyring."""
    providers = {name for each in BY_PREFIX.values() for name in (*each.key_variables, *each.address_variables)}
    providers |= {"SEARXNG_URL", "SEARXNG_BASE_URL", "BRAVE_API_KEY", "BRAVE_SEARCH_API_KEY", "TAVILY_API_KEY"}
    for name in list(os.environ):
        ours = name.startswith("FOOTWORK_") and name != "FOOTWORK_BROWSER" and not name.startswith("FOOTWORK_TEST_")
        if ours or name in providers:
            del os.environ[name]
    os.environ["FOOTWORK_SEARCH_ENGINES"] = "http://127.0.0.1:9/?q={query}"
    os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
    # With no bytecode cache, each start of Footwork would take three times as long.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


@pytest.fixture
def model():
    with ModelServer() as server:
        yield server


@pytest.fixture
def practice():
    with PracticeSite() as site:
        yield site


@pytest.fixture
def site():
    with serve() as site:
        yield site


@pytest.fixture(scope="session")
async def pool():
    pool = BrowserPool(Settings())
    yield pool
    await pool.close()


@pytest.fixture
async def surfer(pool, site, tmp_path, monkeypatch):
    """The gate, with a person behind it who has named the site and approves whatever is asked."""
    monkeypatch.setenv("FOOTWORK_SEARCH_ENGINES", f"{site.url}/search?q={{query}}")
    workspace = Workspace(tmp_path / "workspace")
    session = pool.session(workspace, Overseer(site.url).oversight)
    yield Surfer(session, workspace, Settings(), site)
    await session.close()
