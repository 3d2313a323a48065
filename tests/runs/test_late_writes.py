"""Pages that save by themselves, at awkward moments."""

import asyncio
import threading

import pytest

from footwork.core.events import ApprovalAsked
from footwork.models.scripted import act, call, say
from tests.support.model_server import Hang, Paused
from tests.support.moves import conclude, finish, go, until

NOTE = """<label>Note <input id=note></label>
<script>const save = () => fetch('/w', {method: 'POST', body: note.value})</script>"""


def types_then(page, *moves):
    def script(shown):
        shown = yield go(page)
        yield act(call("type", ref=shown.ref("textbox", "Note"), text="hello"))
        yield from (move for move in moves)

    return script


async def tries_to_save(chat):
    """Returns whether the site got it."""
    return await chat.browser.tab.page.evaluate("save().then(() => true, () => false)")


async def test_taking_over_does_not_let_a_declined_write_through(start, model, site):
    site.page("/w", "Saved")
    model.play(types_then(page := site.page("/", NOTE), Hang()))
    chat = start().chat
    await chat.say(f"Write at {page}")
    await until(lambda: len(model.requests) == 3)
    saving = asyncio.create_task(tries_to_save(chat))
    await until(lambda: chat.approvals.pending)
    await chat.take_over()
    assert [await saving, await tries_to_save(chat)] == [False, False]

    chat.browser.writes.note_persons_input()
    saving = asyncio.create_task(tries_to_save(chat))
    await until(lambda: chat.approvals.pending)
    assert site.requests_to("/w") == []
    chat.approvals.answer(chat.approvals.pending.id, "approved")
    assert await saving


async def test_taking_over_does_not_wait_for_a_card_that_the_last_step_raises(start, model, site):
    arrived, answer = threading.Event(), threading.Event()

    def slow(_):
        arrived.set()
        answer.wait()
        return site.routes["/"]

    site.add("/slow", slow)
    model.play(types_then(page := site.page("/", NOTE.replace("id=note", "id=note oninput=fetch('/slow').then(save)"))))
    driver = start()
    await driver.chat.say(f"Write at {page}")
    await until(arrived.is_set)
    taking = asyncio.create_task(driver.chat.take_over())
    await until(lambda: driver.chat.control.holder != "team")
    answer.set()
    await taking
    assert (driver.chat.control.holder, site.requests_to("/w")) == ("person", [])


async def test_the_work_is_not_called_done_while_its_save_waits(start, model, site):
    too_soon = Paused(finish("Saved."))
    model.play(types_then(page := site.page("/", NOTE), say("Typed."), too_soon, finish("It was not saved.")))
    driver = start()
    await driver.chat.say(f"Write at {page}")
    await until(lambda: len(model.requests) == 4)
    saving = asyncio.create_task(tries_to_save(driver.chat))
    await until(lambda: driver.chat.approvals.pending)
    too_soon.until.set()
    driver.chat.approvals.decline_all()
    assert not await saving
    assert (await driver.ended()).answer.startswith("It was not saved.")
    assert "declined" in model.requests[-1].page


async def test_a_run_that_closes_its_browser_first_lets_the_page_save(start, model, site):
    site.page("/w", "Saved")
    model.play(types_then(page := site.page("/", f"{NOTE}<script>onpagehide = save</script>"), *conclude("Saved.")))
    driver = start(attended=False, runs_once=True)
    ended = await driver.do(f"Write at {page}")
    assert (ended.status, len(driver.seen(ApprovalAsked)), site.requests_to("/w")) == ("needs_user", 1, [])
    assert "hello" in ended.answer


@pytest.mark.parametrize(
    ("page", "status"),
    [
        (NOTE.replace("id=note", "id=note oninput='setTimeout(save, 60000)'"), "incomplete"),
        ("<form method=post><label>Note <input></label><button>Save</button></form>", "incomplete"),
        ("<label>Note <input name=filter></label>", "done"),
    ],
)
async def test_a_run_that_closes_its_browser_is_not_done_over_an_unsaved_edit(start, model, site, page, status):
    model.play(types_then(page := site.page("/", page), *conclude("Saved.")))
    ended = await start(attended=False, runs_once=True).do(f"Write at {page}")
    assert (ended.status, "'Note' was not seen to be saved" in ended.answer) == (status, status != "done")
