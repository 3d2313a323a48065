from footwork.core.events import PlanUpdated
from footwork.models.scripted import act, call, say
from tests.support.moves import conclude, finish, go


def propose(*steps):
    return act(call("propose_plan", steps=steps))


async def test_no_work_starts_before_the_plan_is_agreed_and_a_reply_redirects_it(start, model, practice):
    model.answer_with(
        act(call("start_plan")),
        propose("Open the shop"),
        propose("Open the articles", "Report"),
        act(call("start_plan")),
        act(call("navigate", url=f"{practice.url}/articles"), call("tick", step=1)),
        act(call("tick", step=1), call("tick", step=9)),
        say("Read."),
        act(call("finish", answer="Done.", steps_done=[2])),
    )
    driver = start(plan_first=True)
    await driver.chat.say(f"Look at {practice.url}")
    await driver.asked()
    assert "navigate" not in {name for request in model.requests for name in request.tool_names}
    assert "could not be used" in model.requests[1].page

    await driver.chat.say("No, the articles")
    await driver.asked()
    assert (model.requests[2].latest_request, driver.titles) == ("No, the articles", [])
    assert (await driver.do("Yes")).answer == "Done."
    assert "1. Open the articles (done)\n2. Report" in model.requests[6].page
    assert driver.seen(PlanUpdated)[-1].done == [1, 2]


async def test_a_greeting_needs_no_plan(start, model):
    model.answer_with(finish("Hello!"))
    assert (await start(plan_first=True).do("Hi")).answer == "Hello!"


async def test_continue_keeps_the_plan_and_a_new_task_gets_a_new_one(start, model, practice):
    model.answer_with(propose("Look twice"), go(practice.url), go(practice.url), finish("Half way."))
    driver = start(plan_first=True, max_steps=1)
    await driver.chat.say(f"Look at {practice.url}")
    await driver.asked()
    await driver.chat.approve_plan(["Look twice"])
    assert (await driver.ended()).status == "limit"

    model.answer_with(*conclude("Done."), propose("Something else"))
    await driver.chat.resume()
    assert (await driver.ended()).status == "done"
    assert "1. Look twice" in model.requests[-2].page
    await driver.chat.say("Now something else")
    await driver.asked()
    assert "Look twice" not in model.requests[-1].page


async def test_with_nobody_there_the_plan_is_the_question(start, model):
    model.answer_with(propose("Open the shop", "Buy it"))
    ended = await start(attended=False, plan_first=True).do("Buy it")
    assert (ended.status, ended.answer.splitlines()[1:]) == ("needs_user", ["1. Open the shop", "2. Buy it"])
