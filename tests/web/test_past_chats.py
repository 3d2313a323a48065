from playwright.async_api import expect

from footwork.models.scripted import say
from tests.support.accounts import Visitor
from tests.support.app import App
from tests.support.chat_page import ChatPage
from tests.support.model_server import Hang, ModelServer
from tests.support.moves import ask, click, conclude, go, until


async def test_past_chats_are_listed_searched_and_deleted(chat, app, model, practice):
    page = chat.page
    listed = page.locator("#thread-history").get_by_role("link")
    model.answer_with(go(practice.url), *conclude("Die Straße ist nass."), *conclude("Nothing."))
    await chat.send(f"Zebra weather {practice.url}")
    await chat.sees("Die Straße ist nass.")
    folder = app.home / "chats" / page.url.rpartition("/")[2]
    await page.locator("#new-chat-button").click()
    await expect(page.locator("#welcome-screen")).to_be_visible()
    await chat.send("Yak news")
    await chat.sees("Nothing.")
    await expect(listed.first).to_contain_text("Yak news")

    await page.locator("#search-chats-button").click()
    await page.get_by_placeholder("Search past chats").fill("STRASSE")
    await expect(page.get_by_role("option")).to_have_count(1)
    await page.get_by_role("option", name="Zebra weather").click()
    await chat.sees("Die Straße ist nass.")
    await chat.pictures_load(1)
    assert folder.exists()

    other_tab = await ChatPage(await page.context.new_page()).open(page.url)
    await other_tab.sees("Die Straße ist nass.")
    await page.bring_to_front()
    await listed.filter(has_text="Zebra weather").press("Tab")
    menu = listed.filter(has_text="Zebra weather").get_by_role("button", name="Rename or delete this chat")
    await expect(menu).to_be_focused()
    await menu.press("Enter")
    await page.locator("#delete-thread").press("Enter")
    await page.get_by_role("button", name="Confirm").press("Enter")
    await other_tab.page.get_by_text("That chat is not here.").first.wait_for()
    for each in (other_tab.page, page):
        await expect(each).to_have_url(f"{app.url}/")
        await expect(each.get_by_role("button", name="Record a routine")).to_be_visible()
        await expect(each.get_by_role("button", name="Watch")).to_be_hidden()
    assert not folder.exists()
    await page.reload()
    await expect(listed.filter(has_text="Yak news")).to_have_count(1)
    await expect(listed.filter(has_text="Zebra weather")).to_have_count(0)


async def test_a_new_chat_keeps_its_team_with_its_draft(chat, app):
    page, picker = chat.page, chat.page.locator("#chat-profiles")
    for team, query in (("Report", "?team=report"), ("Web", "")):
        await picker.click()
        await page.get_by_role("option").filter(has=page.get_by_text(team, exact=True)).click()
        await expect(page).to_have_url(f"{app.url}/{query}")
        await chat.box.fill(f"For {team}")
        await page.reload()
        await chat.ready()
        await expect(picker).to_have_text(team)
        await expect(chat.box).to_have_value(f"For {team}")


async def test_a_tab_that_was_away_while_its_chat_was_deleted_is_told(app, model):
    model.answer_with(*conclude("Nothing."))
    async with Visitor(app) as visitor:
        await visitor.get(app.link)
        async with visitor.tab() as tab:
            await tab.say("Emu news")
            await tab.hears("Nothing.")
        (await visitor.request("DELETE", "/project/thread", json={"threadId": tab.chat})).raise_for_status()
        async with visitor.tab(greeting="chat-deleted", sessionId=tab.auth["sessionId"], threadId=tab.chat) as back:
            assert '"status"' not in back.text


async def test_a_chat_reopens_whole_after_a_kill_and_continues(visit, practice, tmp_path):
    def script(shown):
        shown = yield go(practice.url)
        yield click(shown, "link", "Articles")
        yield Hang()

    with ModelServer() as model, App(tmp_path, model.env) as app:
        model.play(script)
        chat = await visit(app)
        await chat.send(f"Find the article about lumens {practice.url}")
        await expect(chat.actions).to_have_count(2)
        await until(lambda: len(model.requests) == 3)
        link = app.link
        app.kill()
        await expect(chat.page.get_by_text("Footwork is not running. Start it again;")).to_be_visible()
        await expect(chat.stop).to_be_hidden()

        assert app.start().link == link
        await chat.reload()
        await chat.sees("interrupted")
        await chat.pictures_load(2)
        await expect(chat.own_messages).to_have_text([f"Find the article about lumens {practice.url}"])

        model.answer_with(say("There are two."), ask("Which one?"), *conclude("Found it."))
        await chat.resume.click()
        await chat.sees("Which one?")
        await expect(chat.notes).to_have_text("Continued")
        resumed = model.requests[3]
        assert "Find the article about lumens" in resumed.text
        assert "How bright should a lantern be?" in resumed.page

        app.kill()
        app.start()
        await chat.reload()
        await chat.sees("Which one?")
        await expect(chat.page.get_by_text("Your answer goes on from here.")).to_be_visible()
        await expect(chat.resume).to_be_hidden()
        await chat.send("The first")
        await chat.sees("Found it.")
        assert "Which one?" in model.requests[5].text
        assert model.requests[5].latest_request == "The first"
