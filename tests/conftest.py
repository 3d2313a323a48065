import os

import pytest
from hypothesis import settings as hypothesis_settings

from footwork.models.providers import BY_PREFIX
from footwork.practice.server import PracticeSite
from tests.support.model_server import ModelServer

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
