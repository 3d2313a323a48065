"""What is open when Footwork closes, or its browser dies, is taken up again."""

import threading

from footwork.app.hub import Hub
from footwork.core.events import ApprovalAsked, QuestionAsked
from footwork.core.settings import Settings
from footwork.models.scripted import act, call, say
from footwork.runs.run import Mode
from tests.support.driving import Driver, open_chat
from tests.support.moves import click, conclude, go, until
from tests.support.site import Reply


async def test_a_plan_can_be_approved_after_a_restart(start, model):
    model.answer_with(act(call("propose_plan", steps=["Look", "Tell"])))
    before = start()
    before.chat.plan_first = True
    await before.chat.say("Find a museum")
    await before.asked()
    await before.chat.stop(closing=True)

    chat = open_chat(start().chats, before.chat.log.chat_id)
    assert chat.question.plan == ["Look", "Tell"]
    model.answer_with(*conclude("Found."))
    await chat.approve_plan(["Look harder"])
    assert (await chat.run.ended).answer == "Found."
    assert "Look harder" in model.requests[1].text
    assert sum(isinstance(each, QuestionAsked) for each in chat.history()) == 1


async def test_yes_does_not_cover_a_write_that_the_browser_died_in(start, model, site, tmp_path):
    answer = threading.Event()
    site.add("/buy", lambda _: answer.wait() and Reply("Thanks"))
    page = site.page("/", "<form method=post action=/buy><button>Buy</button></form>")

    def script(shown):
        shown = yield go(page)
        shown = yield click(shown, "button", "Buy")
        yield click(shown, "button", "Buy")
        yield say("Bought.")

    model.play(script)
    hub = Hub(Settings(home=tmp_path / "other"), Mode(attended=False, approves_writes=True))
    hub.browsers = start().chats.hub.browsers
    driver = Driver(hub.chats_of(), "web")
    try:
        await driver.chat.say(f"Buy at {page}")
        await until(lambda: site.requests_to("/buy"))
        await driver.chat.browser.tab.page.context.close()
        answer.set()
        ended = await driver.ended()
    finally:
        answer.set()
        await hub.close()
    assert (ended.status, len(site.requests_to("/buy"))) == ("needs_user", 1)
    assert "may have arrived already" in ended.answer
    assert [each.may_repeat for each in driver.seen(ApprovalAsked)] == ["", "Click 'Buy'"]
