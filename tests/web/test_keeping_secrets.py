"""What the person types, and what their browser holds, stays theirs."""

import httpx
from playwright.async_api import expect

from tests.runs.test_private_messages import CARD, PASSWORD, SIGN_IN, assert_kept, sent_to, signs_in
from tests.support.accounts import POLLING, UPGRADE
from tests.support.axe import is_accessible
from tests.support.chat_page import ChatPage, picture_loads
from tests.support.moves import conclude


async def test_a_typed_password_is_held_back_and_the_cookies_open_nothing(chat, app, model, site):
    page, card = chat.page, chat.page.get_by_role("form", name="A message that was not sent")
    task = f"Sign in at {site.url} as ada with the password {PASSWORD}"
    async with page.expect_response(lambda response: "/project/file?" in response.url and response.ok):
        await page.locator("#upload-button-input").set_input_files(
            {"name": "list.txt", "mimeType": "text/plain", "buffer": b"Jam"}
        )
    await chat.send(task)
    await expect(card).to_contain_text("with the password ••••••")
    await expect(chat.own_messages).to_have_count(0)
    await chat.reload()
    await expect(card.get_by_label("Use it only on this site")).to_have_value(site.url)
    await is_accessible(page)
    await card.get_by_role("button", name="Edit message").click()
    await expect(chat.box).to_have_value(task)
    await chat.box.press("Enter")
    await expect(card).to_contain_text("Attached: list.txt")
    assert not model.requests

    def script(_):
        yield from signs_in(site.page("/in", SIGN_IN))
        yield from conclude("Signed in.")

    site.page("/session", "Welcome")
    model.play(script)
    await card.get_by_role("button", name="Keep it private").click()
    await chat.sees("Signed in.")
    assert sent_to(site, "/session") == [{"name": ["ada"], "password": [PASSWORD]}]
    assert_kept(
        app.home, model, await page.content(), await page.evaluate("JSON.stringify([localStorage, sessionStorage])")
    )

    model.answer_with(*conclude("As you wish."))
    await chat.send(f"Is {CARD} a test card?")
    await card.get_by_role("button", name="Send anyway").click()
    await chat.sees("As you wish.")
    assert CARD in model.requests[-1].text
    await expect(card).to_have_count(0)

    await another_server_gets_nothing(chat, app, site)


async def another_server_gets_nothing(chat, app, site):
    page = chat.page
    picture = chat.actions.locator("img").last
    await picture_loads(picture)
    file = await page.get_by_role("link", name="list.txt").get_attribute("href")
    assert await (await page.request.get(app.url + file.removeprefix(app.url))).text() == "Jam"
    key, token, chat_id = await page.evaluate("localStorage.pageKey"), app.link.rpartition("=")[2], page.url[-36:]
    ticket = file.rpartition("=")[2]

    tab = await page.context.new_page()
    await tab.goto(site.page("/nosy", "Hello"))
    cookies = site.requests_to("/nosy")[0].cookies
    assert "footwork" in cookies
    assert token not in cookies
    headers = {"cookie": cookies, "origin": app.url, "sec-fetch-site": "same-origin", "accept": "text/html"}
    private = ["/user", "/account", POLLING, f"/project/thread/{chat_id}", "/footwork/providers", "/login"]
    private += [each.partition("?")[0] for each in (file, await picture.get_attribute("src"))]
    async with httpx.AsyncClient(base_url=app.url, headers=headers, trust_env=False) as replay:
        for guess in ("none", ticket, *(each.partition("=")[2] for each in cookies.split("; "))):
            guessed = {"x-footwork-key": guess, "authorization": f"Bearer {guess}"}
            assert {(await replay.get(each, headers=guessed)).status_code for each in private} == {401}
        assert (await replay.get("/account", params={"ticket": ticket})).status_code == 401
        for socket in (POLLING.replace("polling", "websocket"), f"/footwork/chats/{chat_id}/live"):
            assert (await replay.get(socket, headers=UPGRADE)).status_code == 403
        for address in ("/", "/?token=", "/?token=wrong", page.url):
            answer = await replay.get(address)
            assert not any(each in f"{answer.headers}{answer.text}" for each in (key, token, ticket, "Signed in."))
        # An earlier version's cookie, which held the token, is replaced.
        name = next(each for each in cookies.split("; ") if each.startswith("footwork")).partition("=")[0]
        assert (await replay.get("/", headers={"cookie": f"{name}={token}"})).cookies[name] in cookies

    # A bookmark needs no link, until the browser has lost its key.
    await (await ChatPage(tab).open(page.url)).sees("Signed in.")
    await tab.evaluate("localStorage.clear(); document.dispatchEvent(new Event('visibilitychange'))")
    for each in (tab, page):
        await expect(each.get_by_role("heading", name="Open Footwork with its own link")).to_be_visible()
