import pytest

from tests.chat.conftest import app, model, own_browser, shared_app, shared_model, visit
from tests.support.site import serve

__all__ = ["app", "model", "own_browser", "shared_app", "shared_model", "visit"]


@pytest.fixture
def site():
    with serve() as site:
        yield site
