import re

from playwright.async_api import expect

from footwork.models.scripted import act, call, say
from tests.support.model_server import Hang, HttpError, Paused
from tests.support.moves import click, conclude, finish, go
from tests.support.site import Reply


async def test_a_chore_shows_its_steps_answer_and_totals_and_a_picture_enlarges_by_keyboard(chat, model, practice):
    def script(shown):
        shown = yield click(shown, "link", "Summit Flask")
        price = shown.search(r"\$\d+")[0]
        yield say(f"It costs {price} [ref=e3].")
        yield finish(f"The flask costs **{price}**.")

    model.play(script)
    await chat.box.fill(f"What does the flask cost? {practice.url}/shop")
    await chat.box.press("Enter")
    await chat.sees("The flask costs $29.")
    await expect(chat.actions.last).to_contain_text("Clicked 'Summit Flask'")
    await expect(chat.page.get_by_role("button", name="Worked in the browser · 2 steps")).to_be_visible()
    await expect(chat.page.get_by_text("Checked the work")).to_be_visible()
    await expect(
        chat.page.get_by_text(re.compile(r"^\s*2 steps · \d+ s · counted as \$0\.\d\d \(an estimate\)"))
    ).to_be_visible()
    await chat.pictures_load(2)
    await expect(chat.own_messages).to_have_count(1)
    await expect(chat.stop).to_be_hidden()
    assert not re.search(r"ref=|[{}]|Used|web_surfer", await chat.page.locator("main").inner_text())
    assert len(model.requests) == 3

    picture = chat.actions.last.locator("img")
    await picture.press("Enter")
    enlarged = chat.page.get_by_role("dialog").locator("img")
    await expect(enlarged).to_be_visible()
    assert (await enlarged.bounding_box())["width"] > 3 * (await picture.bounding_box())["width"]
    await chat.page.keyboard.press("Escape")
    await expect(picture).to_be_focused()


async def test_text_shows_while_it_is_being_written_and_a_long_report_folds_away(chat, model):
    half = Paused(say("First words come early. " + "and " * 20 + "last words come late."))
    model.answer_with(half, finish("Hello."))
    await chat.send("Hi")
    await expect(chat.page.get_by_text("First words come early.")).to_be_visible()
    await expect(chat.page.get_by_text("last words come late.")).to_have_count(0)
    half.until.set()
    await chat.sees("Hello.")
    await expect(chat.page.get_by_text("First words come early.")).to_have_count(1)
    await expect(chat.page.get_by_text("last words come late.")).to_be_visible()

    model.answer_with(say("Every detail. " * 40), finish("In short, yes."))
    await chat.send("Well?")
    await chat.sees("In short, yes.")
    await expect(chat.page.get_by_text("Every detail.")).to_have_count(0)
    await chat.page.get_by_role("button", name="Full report").click()
    await expect(chat.page.get_by_text("Every detail.")).to_be_visible()


async def test_what_a_model_or_a_person_writes_stays_text_and_fetches_nothing(chat, app, model, practice):
    answer = f"At 10:30, ratio a:b. ![leak]({practice.url}/x.png) <img src={practice.url}/y.png> <b>bold</b> `v![1]`"
    model.answer_with(*conclude(answer))
    await chat.send(f"![mine]({practice.url}/z.png)")
    await chat.sees("At 10:30, ratio a:b. leak (⚠ link never seen) <img")
    await expect(chat.messages).to_contain_text("<b>bold</b> v![1]")
    await expect(chat.own_messages).to_contain_text("![mine]")
    assert [url for url in chat.requested if not url.startswith((app.url, "data:", "blob:"))] == []


async def test_a_fault_is_one_sentence_and_continue_goes_on(chat, model):
    model.answer_with(HttpError(401, f"Incorrect API key provided: {model.key}"))
    await chat.send("Remember the word heron.")
    await chat.sees("key")
    assert model.key not in await chat.page.content()

    model.answer_with(*conclude("Back again."))
    await chat.resume.click()
    await chat.sees("Back again.")
    assert "heron" in model.requests[-2].text


async def test_a_long_run_is_a_compact_list_that_fits_a_phone(app, visit, model, practice):
    pages = [f"{practice.url}/articles?page={number}" for number in range(12)]
    model.answer_with(*(act(call("navigate", url=url)) for url in pages), *conclude("All seen."))
    chat = await visit(app, viewport={"width": 360, "height": 740}, has_touch=True, is_mobile=True)
    await chat.send(f"Look at them all {pages[0]}")
    await expect(chat.messages.filter(has_text="All seen.")).to_be_in_viewport()
    await expect(chat.actions).to_have_count(12)
    for action in await chat.actions.all():
        box = await action.bounding_box()
        assert box["height"] < 130
        assert box["x"] + box["width"] <= 360
    assert await chat.page.evaluate("document.documentElement.scrollWidth") <= 360
    await chat.reload()
    await chat.sees("All seen.")


async def test_a_download_is_offered_back_and_never_shown_in_place(chat, model, site):
    page = "<script>document.title = 'ran'</script>"
    site.add(
        "/file",
        Reply(page, headers={"Content-Disposition": "attachment; filename*=UTF-8''r%C3%A9sum%C3%A9%20%231.html"}),
    )

    def script(shown):
        shown = yield go(site.page("/", "<a href=/file>Get it</a>"))
        yield click(shown, "link", "Get it")
        yield from conclude("Here it is.")

    model.play(script)
    await chat.send(f"Fetch the file at {site.url}")
    await chat.sees("Here it is.")
    async with chat.page.expect_download() as started:
        await chat.page.get_by_role("link", name="résumé #1.html").click()
    download = await started.value
    assert (download.suggested_filename, (await download.path()).read_text()) == ("résumé #1.html", page)


async def test_the_newest_step_stays_in_view_until_the_person_scrolls_up(app, visit, model, practice):
    pages = [go(f"{practice.url}/articles?page={number}") for number in range(10)]
    later = Paused(pages[-1])
    model.answer_with(*pages[:-1], later, Hang())
    chat = await visit(app, viewport={"width": 1000, "height": 700})
    await chat.send(f"Look at them all at {practice.url}")
    # The address in the task is opened first.
    await expect(chat.actions).to_have_count(10)
    await expect(chat.actions.last.locator("img")).to_be_in_viewport(ratio=0.9)

    await chat.page.mouse.move(600, 200)
    await chat.page.mouse.wheel(0, -5000)
    await expect(chat.own_messages).to_be_in_viewport()
    later.until.set()
    await expect(chat.actions.locator("img")).to_have_count(11)
    await expect(chat.own_messages).to_be_in_viewport()
    await chat.stop.click()
    await chat.sees("Stopped.")
