import pytest

from footwork.browser.storage.chat_logins import ChatLogins
from footwork.core.events import new_id
from footwork.store.logins import SavedLogins
from footwork.store.workspace import Workspace
from tests.support.overseeing import Overseer
from tests.support.site import serve
from tests.support.surfing import Surfer


@pytest.fixture
def other_site():
    with serve() as other:
        yield other


@pytest.fixture
def saved(tmp_path):
    return SavedLogins(tmp_path / "home")


@pytest.fixture
async def new_surfer(pool, site, other_site, saved, tmp_path):
    """Each is a new chat. The sites also answer to the name localhost, which has cookies of its own."""
    surfers = []

    def start():
        named = [
            each.url.replace("127.0.0.1", name) for each in (site, other_site) for name in ("127.0.0.1", "localhost")
        ]
        workspace = Workspace(tmp_path / new_id())
        oversight = Overseer(*named).oversight
        logins = ChatLogins(saved, oversight, tmp_path / new_id())
        session = pool.session(workspace, oversight, logins)
        # A loopback site counts as private by itself, which would hide whether a login says so.
        session.writes.private_data.note_seen = lambda addresses: None
        surfers.append(surfer := Surfer(session, workspace, site))
        surfer.logins = logins
        return surfer

    yield start
    for surfer in surfers:
        await surfer.session.close()


@pytest.fixture
def surfer(new_surfer):
    return new_surfer()
