import asyncio
import socket

import pytest

from footwork.core.errors import FootworkError
from footwork.core.events import ActionStarted, Notice, PersonSaid, RunEnded, RunStarted
from footwork.demo.tours import TOURS
from footwork.models.scripted import act, call, say
from footwork.runs.chat import LONGEST_MESSAGE
from tests.support.model_server import Hang, Paused
from tests.support.moves import ask, click, conclude, finish, go, until
from tests.support.site import serve


async def test_stop_ends_a_page_load_that_hangs_and_the_rest_of_its_batch(start, model, practice):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        hanging = f"http://127.0.0.1:{silent.getsockname()[1]}/"
        model.answer_with(act(call("navigate", url=hanging), call("navigate", url=f"{practice.url}/shop")))
        driver = start(page_timeout=600)
        await driver.chat.say(f"Open {hanging} and then {practice.url}")
        connection, _ = await asyncio.to_thread(silent.accept)
        with connection:
            await driver.chat.stop()
            assert (await driver.ended()).status == "stopped"
            assert (driver.titles, len(model.requests)) == ([], 1)

            model.answer_with(go(practice.url), *conclude("Opened."))
            assert (await driver.do("Open the shop instead")).status == "done"
    assert "cut off" in model.requests[1].results
    assert "Pretend Peak" in model.requests[2].page


@pytest.mark.parametrize("moments", [0, 1, 3, 10, 30, 100])
async def test_stop_at_any_moment_loses_no_message_and_leaves_nothing_running(start, model, moments):
    model.respond_with(lambda _: Hang())
    driver = start()
    await driver.chats.model_selection.warm()
    before = asyncio.all_tasks()
    await driver.chat.say("The first message")
    for _ in range(moments):
        await asyncio.sleep(0)
    await asyncio.gather(driver.chat.stop(), driver.chat.stop())
    assert [event.status for event in driver.seen(RunEnded)] == ["stopped"]
    await until(lambda: asyncio.all_tasks() <= before)

    model.respond_with(
        lambda shown: (
            Hang() if "second" not in shown.text else finish("Both.") if "finish" in shown.tool_names else say("Hm.")
        )
    )
    await driver.do("The second message")
    assert model.requests[-1].text.count("The first message") == 1


async def test_a_message_during_the_check_is_not_answered_with_the_old_result(start, model):
    model.answer_with(say("Found it."), Paused(finish("The old answer.")), *conclude("The new answer."))
    driver = start()
    await driver.chat.say("Find it")
    await until(lambda: len(model.requests) == 2)
    await driver.chat.say("In euros, please")
    assert (await driver.ended()).answer == "The new answer."
    assert model.requests[2].latest_request == "In euros, please"
    assert len(driver.seen(RunStarted)) == 1


async def test_a_question_waits_until_it_is_answered(start, model):
    model.answer_with(say("Where?"), ask("Where to?"), *conclude("Found."))
    driver = start()
    await driver.chat.say("Find a flight")
    assert await driver.asked() == "Where to?"
    with pytest.raises(FootworkError, match="empty"):
        await driver.chat.say("  ")
    assert driver.chat.run.inbox.asking
    await driver.chat.say("Lisbon")
    assert (await driver.ended()).answer == "Found."
    assert model.requests[2].text.count("Lisbon") == 1


async def test_a_task_sent_during_a_tour_goes_to_the_real_model(start, model):
    model.answer_with(*conclude("A real answer."))
    driver = start()
    await driver.chat.say(TOURS[0].request)
    await until(lambda: driver.titles)
    assert (await driver.do("Actually, say something")).answer == "A real answer."
    assert [event.tour for event in driver.seen(RunStarted)] == ["shop", None]


async def test_deleting_a_chat_stops_its_run(start, model, practice):
    model.answer_with(go(practice.url), Hang())
    driver = start()
    await driver.chat.say("Browse")
    await until(lambda: len(model.requests) == 2)
    await driver.chats.delete(driver.chat.log.chat_id)
    await asyncio.to_thread(model.hung_up.wait)
    assert driver.chats.store.chats(10) == []
    assert list((driver.chats.settings.home / "chats").iterdir()) == []


async def test_a_message_past_the_limit_is_refused_and_starts_nothing(start):
    driver = start()
    with pytest.raises(FootworkError, match="100,000 characters"):
        await driver.chat.say("x" * (LONGEST_MESSAGE + 1))
    assert driver.seen(PersonSaid) == []


async def test_a_click_that_stop_cut_off_is_shown_and_its_frozen_page_does_not_hold_up_the_next_message(start, model):
    def script(shown):
        shown = yield go(page)
        yield click(shown, "button", "Spin")

    with serve() as site:
        site.page("/sent", "Sent")
        freeze = "const sent = new XMLHttpRequest(); sent.open('GET', '/sent', false); sent.send(); while (true);"
        page = site.page("/", f'<button onclick="{freeze}">Spin</button>')
        model.play(script)
        driver = start(page_timeout=600)
        await driver.chat.say(f"Press it at {page}")
        await until(lambda: site.requests_to("/sent"))
        await driver.chat.stop()
        assert driver.titles[-1] == "Stopped while trying to click 'Spin'"
        assert [event.title for event in driver.seen(ActionStarted)][-1] == "Trying to click 'Spin'"

        model.answer_with(*conclude("Back."))
        assert (await driver.do("Hello?")).answer == "Back."
        assert "froze" in driver.seen(Notice)[-1].text
