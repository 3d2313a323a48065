import re

import pytest
from playwright.async_api import async_playwright, expect

from footwork.browser.locate import find_browser
from footwork.core.settings import Settings
from tests.support.app import App
from tests.support.model_server import ModelServer

expect.set_options(timeout=45_000)


class ChatPage:
    """The chat, as a person uses it."""

    def __init__(self, page):
        self.page = page
        self.box = page.locator("#chat-input")
        self.messages = page.locator('[data-step-type="assistant_message"]')
        self.own_messages = page.locator('[data-step-type="user_message"]')
        self.actions = page.locator('[data-step-type="tool"]')
        self.stop = page.get_by_role("button", name="Stop", exact=True)
        self.resume = page.get_by_role("button", name="Continue", exact=True)
        self.requested = []
        self.errors = []
        page.on("request", lambda request: self.requested.append(request.url))
        page.on("pageerror", lambda error: self.errors.append(error))

    async def open(self, url):
        await self.page.goto(url)
        await self.ready()
        return self

    async def ready(self):
        await expect(self.page.locator("#footwork-status")).to_be_visible()

    async def send(self, text):
        await self.box.fill(text)
        await self.page.locator("#chat-submit").click()
        # After a first message the page moves to the chat's own address, and is drawn anew.
        await expect(self.page).to_have_url(re.compile("/thread/"))

    async def sees(self, text):
        await expect(self.messages.filter(has_text=text)).to_have_count(1)

    async def reload(self):
        await expect(self.page).to_have_url(re.compile("/thread/"))
        await self.page.reload()
        await self.ready()

    async def pictures_load(self, count):
        pictures = self.actions.locator("img")
        await expect(pictures).to_have_count(count)
        for picture in await pictures.all():
            await picture.scroll_into_view_if_needed()
            await expect(picture).to_be_visible()
            await expect(picture).not_to_have_js_property("naturalWidth", 0)


@pytest.fixture(scope="session")
async def own_browser():
    """The person's browser, not the surfer's."""
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=find_browser(Settings()))
        yield browser
        await browser.close()


@pytest.fixture
async def visit(own_browser):
    contexts = []

    async def open_chat(app, **options):
        contexts.append(await own_browser.new_context(**options))
        contexts[-1].set_default_timeout(45_000)
        return await ChatPage(await contexts[-1].new_page()).open(app.link)

    yield open_chat
    for context in contexts:
        await context.close()


@pytest.fixture(scope="session")
def shared_model():
    with ModelServer() as server:
        yield server


@pytest.fixture(scope="session")
def shared_app(shared_model, tmp_path_factory):
    """Starting takes seconds, so tests that need no settings of their own share one."""
    with App(tmp_path_factory.mktemp("home"), shared_model.env) as app:
        yield app


@pytest.fixture
def app(shared_app):
    before = len(shared_app.log)
    yield shared_app
    assert "Traceback" not in shared_app.log[before:]


@pytest.fixture
def model(shared_model):
    shared_model.requests.clear()
    shared_model.hung_up.clear()
    yield shared_model
    errors, shared_model.errors = shared_model.errors, []
    assert not errors


@pytest.fixture
async def chat(app, visit):
    chat = await visit(app)
    yield chat
    assert not chat.errors
