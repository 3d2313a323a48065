import gc
import weakref

from footwork.app import idle_chats
from footwork.core.events import Announced, new_id
from tests.support.driving import Driver, open_chat
from tests.support.moves import conclude, go, until
from tests.support.site import Reply


async def browse(driver, model, address):
    model.answer_with(go(address), *conclude("Opened."))
    assert (await driver.do(f"Open {address}")).status == "done"
    return driver.chat


async def test_a_page_goes_in_time_unless_it_is_watched_held_or_half_filled(start, model, site, monkeypatch):
    address = site.add("/", Reply("<input aria-label=Name value=given>", headers={"Set-Cookie": "who=me"}))
    driver = start(idle_page_minutes=1e-12)
    chat, tidier = await browse(driver, model, address), driver.chats.hub.idle
    with tidier.viewing(chat, watching=True):
        await tidier.make_round()
    await chat.take_over()
    await tidier.make_round()
    await chat.browser.tab.page.get_by_label("Name").fill("Half of a")
    await chat.hand_back()
    await tidier.make_round()
    assert await chat.browser.tab.page.get_by_label("Name").input_value() == "Half of a"

    monkeypatch.setattr(idle_chats, "_FORM_SECONDS", 0)
    await tidier.make_round()
    assert (chat.browser.current, chat.page.exists) == (None, True)
    assert "filled in again" in driver.seen(Announced)[0].text

    model.answer_with(*conclude("Still here."))
    await driver.do("What is on the page?")
    assert 'textbox "Name"' in model.requests[-2].page
    assert site.requests_to("/")[-1].cookies == "who=me"


async def test_the_oldest_page_goes_in_the_background_and_its_chat_is_freed(start, model, site, monkeypatch):
    address = site.page("/", "<input aria-label=Name value=given>")
    newer = start(max_idle_pages=1)
    chats, older = newer.chats, Driver(newer.chats, "web")
    chats.hub.idle.start()
    await browse(older, model, address)
    await browse(newer, model, address)
    chat_id, gone = older.chat.log.chat_id, weakref.ref(older.chat)
    await until(lambda: not gone().holds_idle_page)
    assert newer.chat.holds_idle_page
    assert not older.seen(Announced)

    await chats.hub.idle.close()
    monkeypatch.setattr(idle_chats, "_GRACE_SECONDS", 0)
    monkeypatch.setattr(idle_chats, "_MOST_UNUSED_CHATS", 1)
    viewed, given_a_code, latest = (open_chat(chats, new_id()) for _ in range(3))
    given_a_code.logins.give_code(site.url, "123456")
    del older
    with chats.hub.idle.viewing(viewed):
        await chats.hub.idle.make_round()
    assert set(chats.hub.open_chats.values()) == {newer.chat, viewed, given_a_code, latest}
    # Only the tests' pool keeps closed contexts.
    chats.hub.browsers._contexts.clear()
    await until(lambda: gc.collect() >= 0 and gone() is None)
    assert open_chat(chats, chat_id).browser.url == address
