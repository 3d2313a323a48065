from contextlib import closing

import pytest

from footwork.routines.library import library_in, write_text
from footwork.store.chats import Store
from tests.support.accounts import PASSWORD, add_account
from tests.support.axe import is_accessible

ROUTINE = "name: Look\nsteps:\n- {do: open, value: 'http://127.0.0.1:9/?token=a1b2c3d4e5'}\n"


@pytest.mark.own_database
async def test_a_routine_is_seen_before_it_is_shared_and_before_it_is_copied(team, own_browser):
    sharer, _ = add_account(team.home, "dot"), add_account(team.home, "eli")
    with closing(Store(team.home)) as store:
        library = library_in(store.of(sharer.id).own_folder)
    write_text(library.path("Look"), ROUTINE)
    async with await own_browser.new_context() as context:
        context.set_default_timeout(45_000)
        page = await context.new_page()

        async def press(*names):
            for name in names:
                await page.get_by_role("button", name=name, exact=True).click()

        async def routines_of(name):
            await page.goto("about:blank")
            await context.clear_cookies()
            await page.goto(team.url)
            await page.get_by_label("Name").fill(name)
            await page.get_by_label("Password").fill(PASSWORD)
            await press("Sign in")
            await page.get_by_text("$0.00 this month").wait_for()
            await press("Routines")

        await routines_of("dot")
        await press("Share: Look")
        await page.get_by_text("?token=[Secret for step 1]").wait_for()
        assert library.published.names() == []
        await press("Share")
        await page.get_by_text("Tick at least one person").wait_for()
        await page.get_by_label("eli", exact=True).check()
        await is_accessible(page)
        await press("Share")
        await page.get_by_text("Shared Look with eli.").wait_for()

        await routines_of("eli")
        await press("Copy: Look")
        assert "http://127.0.0.1:9" in await page.locator("#footwork-routines .notes").inner_text()
        await press("Save my copy")
        await page.get_by_text("Saved Look as your own.").wait_for()
        assert await page.locator("#footwork-routines .mark").all_inner_texts() == ["Shared by dot"]
    library.delete("Look")
