from contextlib import closing

import pytest
from playwright.async_api import expect

from footwork.core import events as e
from footwork.store.chats import Store
from tests.support.accounts import PASSWORD, add_account
from tests.support.axe import is_accessible
from tests.support.shared_chat import add_run, totals_chat


@pytest.mark.own_database
async def test_a_chat_is_shared_read_and_taken_back(team, own_browser):
    owner, _ = add_account(team.home, "fay"), add_account(team.home, "gus")

    async def opened(context, name):
        context.set_default_timeout(45_000)
        page = await context.new_page()
        await page.goto(f"{team.url}/thread/{chat}")
        await page.get_by_label("Name").fill(name)
        await page.get_by_label("Password").fill(PASSWORD)
        await page.get_by_role("button", name="Sign in").click()
        return page

    async with await own_browser.new_context() as first, await own_browser.new_context() as second:
        with closing(Store(team.home)) as store:
            chat = totals_chat(store.of(owner.id))
            gus = await opened(second, "gus")
            await gus.get_by_text("That chat is not shared with you, or no longer exists").wait_for()
            await gus.wait_for_url(f"{team.url}/")
            fay = await opened(first, "fay")
            await fay.get_by_role("button", name="Share", exact=True).click()
            await fay.get_by_text("everything that is added to it later").wait_for()
            await fay.get_by_role("button", name="Share with gus").press("Enter")
            await fay.get_by_text("Shared with gus.").wait_for()
            await is_accessible(fay)

            await gus.get_by_text("Shared with you (1)").wait_for()
            await is_accessible(gus)
            await gus.get_by_role("link", name="from fay").click()
            await gus.get_by_text("May came to 45.5.").wait_for()
            assert (gus.url, await gus.title()) == (fay.url, "Totals by month · Footwork")
            await gus.get_by_text("1 step", exact=True).press("Enter")
            await expect(gus.locator("img")).to_have_js_property("naturalWidth", 640, timeout=45_000)
            async with gus.expect_download() as download:
                await gus.get_by_role("button", name="Download totals.csv").click()
            assert (await (await download.value).path()).read_text() == "May,45.5"
            add_run(store.of(owner.id), chat, e.PersonSaid(text="By shop"), e.RunEnded(status="done", answer="Leeds."))
            await gus.get_by_text("Leeds.").wait_for()
            await is_accessible(gus)

            await fay.get_by_role("button", name="Stop sharing with gus").click()
            await gus.get_by_text("This chat is not shared with you now").wait_for()
            assert "45.5" not in await gus.content()
