"""Footwork's page, in the person's own browser."""

import asyncio
import re

from playwright.async_api import expect

expect.set_options(timeout=45_000)


async def picture_loads(picture):
    """It loads only once it is in view. Each try finds it anew, since Chainlit may draw the chat again."""
    shows = "image => (image.scrollIntoView({ block: 'center' }), image.checkVisibility() && image.naturalWidth > 0)"
    async with asyncio.timeout(45):
        while not await picture.evaluate(shows):  # noqa: ASYNC110
            await asyncio.sleep(0.05)


class ChatPage:
    """The chat, as a person uses it."""

    def __init__(self, page):
        self.page = page
        self.box = page.locator("#chat-input")
        self.messages = page.locator('[data-step-type="assistant_message"]')
        self.own_messages = page.locator('[data-step-type="user_message"]')
        self.notes = page.locator('[data-step-type="system_message"]')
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
            await picture_loads(picture)
