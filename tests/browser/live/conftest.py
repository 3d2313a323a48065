from functools import partial

import pytest

from footwork.app.hub import Hub
from footwork.browser.input.navigation import go_to
from footwork.core.events import PersonSaid, new_id
from footwork.core.settings import Settings
from footwork.runs.run import Mode
from footwork.web.api.live_view import LiveView
from tests.browser.live.seat import Seat
from tests.support.driving import GuestPool, open_chat


class Scene:
    """A chat in this process, with a site that the person has named."""

    def __init__(self, chat, site):
        self.chat, self.site = chat, site
        self.room = LiveView(chat)
        self.seats = []
        await chat.name_after("A chat")
        chat.emit(PersonSaid(text=site.url))

    @property
    def page(self):
        return self.chat.browser.tab.page

    def watch(self):
        self.seats.append(Seat(self.room))
        return self.seats[-1]

    async def open(self, body, path="/"):
        await go_to(self.chat.browser, self.site.page(path, body))
        await self.page.wait_for_load_state()

    async def take_over(self, body):
        await self.open(body)
        seat = self.watch()
        await seat.take_over()
        return seat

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
async def scene(chats, site):
    scene = Scene(open_chat(chats, new_id()), site)
    yield scene
    for seat in scene.seats:
        seat.leave()
    await scene.chat.hand_back()
    await scene.chat.page.release()
