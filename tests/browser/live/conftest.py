from functools import partial

import pytest

from footwork.app.hub import Hub
from footwork.browser.input.navigation import go_to
from footwork.core.events import PersonSaid, new_id
from footwork.core.settings import Settings
from footwork.runs.run import Mode
from footwork.web.api.live_view import LiveView
from tests.browser.live.viewer import LiveViewer
from tests.support.driving import GuestPool


class WatchedChat:
    """A chat in this process, with a site that the person has named."""

    def __init__(self, chat, site):
        self.chat, self.site = chat, site
        self.live_view = LiveView(chat)
        self.viewers = []
        chat._services.store.ensure_chat(chat.log.chat_id, "A chat")
        chat.emit(PersonSaid(text=site.url))

    @property
    def page(self):
        return self.chat.browser.tab.page

    def watch(self):
        self.viewers.append(LiveViewer(self.live_view))
        return self.viewers[-1]

    async def open(self, body, path="/"):
        await go_to(self.chat.browser, self.site.page(path, body))
        await self.page.wait_for_load_state()

    async def take_over(self, body):
        await self.open(body)
        viewer = self.watch()
        await viewer.take_over()
        return viewer

    async def comes_true(self, expression):
        await self.page.wait_for_function(expression)


@pytest.fixture(scope="session")
async def chats(pool, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("footwork.app.hub.BrowserPool", partial(GuestPool, pool))
        chats = Hub(Settings(home=tmp_path_factory.mktemp("home")), Mode()).chats_of()
    yield chats
    await chats.hub.close()


@pytest.fixture
async def watched(chats, site):
    watched = WatchedChat(await chats.open(new_id()), site)
    yield watched
    for viewer in watched.viewers:
        viewer.leave()
    await watched.chat.hand_back()
    await watched.chat.page.release()
