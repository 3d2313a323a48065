"""A batch that one chat began and another takes up, as when a command is run again."""

from footwork.routines.batch.start import begin_rows
from tests.routines.batch.test_batches import answer, sheet_of
from tests.support.driving import Driver


async def test_a_worker_has_the_cookies_of_the_chat_that_goes_on(hire, start, register, keep_routine, tmp_path):
    keep_routine(tmp_path / "home")
    register.rotates_cookie = True
    first = start()
    second = Driver(first.chats, first.chat.team)
    hire(first.chats.store, 1)

    for driver in first, second:
        driver.decide("approved")
        await begin_rows(driver.chat, driver.chats.library.load("Add a guest"), sheet_of(tmp_path, *"ABC"))
        await answer(driver, "Is this right?", "start")
        assert "without asking" in await driver.asked()
        await (driver.chat.stop() if driver is first else driver.chat.say("1"))
        await driver.ended()

    # The second chat began with no cookie. The first one's might have been another account's.
    assert (register.names, register.stale_cookies) == ([*"ABC"], [("B", "guests=0")])
    assert not second.chat.browser.current, "The last row should have gone to the worker."
