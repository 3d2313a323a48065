from datetime import date, timedelta

from PIL import Image

from footwork.core.arguments import ToolCall
from footwork.core.events import AgentSaid, Notice, TurnStarted
from footwork.models.scripted import act, call, say
from footwork.runs.inbox import Attachment
from tests.support.model_server import HttpError
from tests.support.moves import ask, click, conclude, finish, go


async def test_a_form_is_saved_once_and_whole_in_two_calls_more_than_its_replies(start, model, practice):
    day = date.today() + timedelta(days=9)

    def script(shown):
        shown = yield go(f"{practice.url}/book")
        shown = yield act(
            call("type", ref=shown.ref("textbox", "Name"), text="Zoë"),
            call("select", ref=shown.ref("combobox", "Walk"), option="Sunrise Summit"),
            call("type", ref=shown.ref(r"\w+", "Date"), text=day.isoformat()),
            call("click", ref=shown.ref("checkbox", "Add a packed lunch")),
            call("click", ref=shown.ref("button", "Book this walk")),
        )
        yield from conclude(shown.search(r"WALK-\w+")[0])

    model.play(script)
    driver = start()
    driver.decide("approved")
    ended = await driver.do("Book it")
    (booking,) = practice.bookings
    assert (booking.name, booking.walk, booking.day, booking.packed_lunch) == ("Zoë", "Sunrise Summit", day, True)
    assert (ended.status, ended.answer) == ("done", booking.reference)
    assert (ended.totals.steps, ended.totals.model_calls, len(model.requests)) == (6, 4, 4)
    assert [len(request.pictures) for request in model.requests] == [0, 1, 1, 1]
    assert date.today().isoformat() in model.requests[0].messages[0].text


async def test_a_greeting_opens_no_page(start, model):
    model.answer_with(say("Hello!"), finish("Hello! What can I do for you?"))
    driver = start(browser="no-such-browser")
    assert (await driver.do("Hi")).answer == "Hello! What can I do for you?"
    assert driver.titles == []


async def test_the_verifier_sends_work_back_with_what_is_left(start, model, practice):
    model.answer_with(
        say("Done, I think."), act(call("keep_going", todo="Open the shop.")), go(practice.url), *conclude("Opened.")
    )
    driver = start()
    assert (await driver.do("Open the shop")).status == "done"
    assert "Not finished yet: Open the shop." in model.requests[2].text
    assert [turn.agent for turn in driver.seen(TurnStarted)] == ["web_surfer", "verifier"] * 2


async def test_a_follow_up_has_the_same_memory_and_page(start, model, practice):
    driver = start()
    model.answer_with(go(f"{practice.url}/shop/summit-flask"), *conclude("It holds 750 ml."))
    await driver.do("How much does the flask hold?")

    def follow_up(shown):
        assert "How much does the flask hold?" in shown.text
        assert "It holds 750 ml." in shown.text
        yield click(shown, "button", "Add to basket")
        yield from conclude("Added.")

    model.play(follow_up)
    driver.decide("approved")
    assert (await driver.do("Put it in the basket")).answer == "Added."
    assert "Basket (1)" in model.requests[-1].page


async def test_no_word_ends_a_run(start, model):
    model.answer_with(say("TERMINATE"), say("finish. TERMINATE. Done."), finish("The real end."))
    assert (await start().do("Say TERMINATE")).answer == "The real end."
    assert "Call exactly one of these tools" in model.requests[2].page


async def test_a_verifier_that_never_decides_fails_and_the_report_stays(start, model):
    model.answer_with(say("It is 42."), say("Fine."), act(call("finish")), act(ToolCall("a", "finish", "{oops")))
    driver = start()
    ended = await driver.do("What is it?")
    assert ended.status == "failed"
    assert "model that can use tools" in ended.answer
    assert [said.text for said in driver.seen(AgentSaid)] == ["It is 42."]


async def test_malformed_calls_are_explained_to_the_model_and_hidden_from_the_person(start, model, practice):
    model.answer_with(
        act(ToolCall("a", "navigate", '{"url": ')), act(call("fly", to="moon")), go(practice.url), *conclude("There.")
    )
    driver = start()
    assert (await driver.do("Go")).status == "done"
    assert "JSON" in model.requests[1].results
    assert len(driver.titles) == 1


async def test_a_model_that_only_writes_malformed_calls_is_given_up_on(start, model):
    model.respond_with(lambda _: act(call("navigate", address="nowhere")))
    ended = await start().do("Go")
    assert ended.status == "failed"
    assert "more capable model" in ended.answer
    assert len(model.requests) == 4


async def test_with_nobody_there_a_question_ends_the_run(start, model):
    model.answer_with(say("Where to?"), ask("Where to?"))
    ended = await start(attended=False).do("Book a flight")
    assert (ended.status, ended.answer) == ("needs_user", "Where to?")


async def test_a_cheap_model_picks_the_speaker_after_the_person(start, model):
    model.answer_with(say("verifier"), finish("You are welcome."))
    assert (await start(selector_model="openai-chat:cheap").do("Thanks")).answer == "You are welcome."
    assert [request.body["model"] for request in model.raw] == ["cheap", "scripted"]


async def test_a_picker_that_fails_or_babbles_leaves_it_to_the_surfer(start, model):
    driver = start(selector_model="openai-chat:cheap")
    model.answer_with(say("user_proxy, perhaps"), *conclude("One."), HttpError(404), *conclude("Two."))
    assert [(await driver.do(task)).answer for task in ("First", "Second")] == ["One.", "Two."]
    assert "picks who acts next" in driver.seen(Notice)[-1].text


async def test_an_attached_image_reaches_the_model(start, model, tmp_path):
    Image.new("RGBA", (4000, 100), "red").save(tmp_path / "upload", "PNG")
    (tmp_path / "text").write_text("not a picture")
    model.answer_with(*conclude("Red."))
    files = [Attachment("../swatch.png", tmp_path / "upload"), Attachment("fake.png", tmp_path / "text")]
    await start().do("What colour is this?", files)
    assert [len(request.pictures) for request in model.requests] == [1, 1]
    assert "Attached files: swatch.png, fake.png" in model.requests[0].text
