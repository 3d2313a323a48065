from datetime import UTC, datetime, timedelta

from playwright.async_api import expect

from footwork.models.scripted import say
from footwork.store.chats import Store
from tests.support.axe import is_accessible
from tests.support.moves import ask, conclude, go


async def test_a_schedule_is_confirmed_reports_waits_and_its_run_is_shared(app, visit, model, site, tmp_path):
    url = site.page("/tent", "<h1>Meadow tent</h1><p>It costs $10.")
    chat = await visit(app, timezone_id="Asia/Tokyo")
    page, dialog = chat.page, chat.page.locator("#footwork-routines")

    def press(name):
        return dialog.get_by_role("button", name=name).click()

    def script(_):
        yield say("There are several.")
        yield ask("Which tent?")
        yield go(url)
        yield from conclude("The tent costs **$10**.")

    await page.get_by_role("button", name="Routines").click()
    await press("Schedule a task")
    await dialog.get_by_label("When").fill("every day at 5")
    await dialog.get_by_label("What to do").fill(f"Price <b>at</b> {url}")
    await press("Next")
    await expect(dialog.get_by_role("alert")).to_contain_text("5 am or 5 pm")
    # Far from now, so that the clock starts no run of its own.
    hour = (datetime.now(UTC).hour + 9 + 12) % 24
    await dialog.get_by_label("When").fill(f"every day at {hour:02}:00")
    await press("Next")
    await expect(dialog).to_contain_text("(Asia/Tokyo time)")
    store = Store(app.home)
    rows = store.schedules()
    assert not rows.all()
    await press("Schedule it")
    await expect(dialog.get_by_role("heading", name="Price <b>at</b>")).to_be_visible()
    number = rows.all()[0]["id"]
    try:
        await press("Pause")
        await expect(dialog).to_contain_text("Paused.")
        await is_accessible(page)
        await press("Close")
        await expect(page.locator("#thread-history")).to_contain_text("Scheduled: Price")

        # As another process would leave it: closed for two days, and due a moment ago.
        due = datetime.now(UTC)
        plan = rows.all()[0]["plan"].replace(f'"0 {hour} ', f'"{due.minute} {(due.hour + 9) % 24} ')
        model.play(script)
        rows.change(number, plan=plan, paused=False, settled_at=due - timedelta(days=2))
        await page.locator("#footwork-waiting-entry").click()
        waiting = page.locator("#footwork-waiting li").filter(has_text="Scheduled: Price <b>at</b>")
        await expect(waiting).to_contain_text("Has a question for you")
        await waiting.get_by_role("link").click()
        await chat.sees("was missed, because Footwork was closed")
        await expect(chat.notes).to_contain_text("(scheduled for ")
        await chat.sees("Which tent?")
        await chat.send("Meadow")
        await chat.sees("This is the first result")
    finally:
        rows.delete(number)
        store.close()

    async with page.expect_download() as download:
        await page.get_by_role("button", name="Export", exact=True).click()
    await (await download.value).save_as(saved := tmp_path / "run.html")
    assert not chat.errors
    chat.requested.clear()
    await page.goto(saved.as_uri())
    await expect(page.locator("main")).to_contain_text("The tent costs $10.")
    await expect(page.locator("img").first).not_to_have_js_property("naturalWidth", 0)
    assert [each for each in chat.requested if each.startswith("http") and "/footwork/" not in each] == []
