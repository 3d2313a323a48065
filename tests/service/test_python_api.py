import asyncio
import re
import threading
from functools import partial

import pytest
from pydantic import BaseModel, field_validator

from footwork.api import AsyncFootwork, Footwork, FootworkError
from footwork.core.events import ApprovalAnswered
from footwork.models.scripted import act, call, say
from tests.support.driving import GuestPool
from tests.support.manual import reference_page
from tests.support.model_server import Hang
from tests.support.moves import ask, click, conclude, until

WITH_A_CARD, SIDE_BY_SIDE = re.findall(r"^```python\n(.*?)^```", reference_page("python-api"), re.DOTALL | re.MULTILINE)


@pytest.fixture
def home(model, tmp_path, monkeypatch):
    for name, value in (model.env | {"FOOTWORK_HOME": str(tmp_path / "home")}).items():
        monkeypatch.setenv(name, value)
    return tmp_path / "home"


@pytest.fixture
async def footwork(home, pool, monkeypatch):
    monkeypatch.setattr("footwork.app.hub.BrowserPool", partial(GuestPool, pool))
    async with AsyncFootwork() as footwork:
        yield footwork


def test_the_manuals_examples(home, model, register, keep_routine, capsys):
    def add_bo(shown):
        shown = yield act(call("type", ref=shown.ref("textbox", "Name"), text="Bo"))
        yield click(shown, "button", "Save")
        yield say("Saved.")
        yield act(call("finish", answer="Bo is number 1.", data={"guest": "Bo", "number": 1}))

    asked = []

    def answer(prompt):
        asked.append((prompt, threading.current_thread(), list(register.guests)))
        return "y"

    model.play(add_bo)
    exec(WITH_A_CARD.replace("https://guests.example", register.url), {"input": answer, "__name__": "example"})
    assert asked == [(f"Click 'Save' at {register.url}? ", threading.current_thread(), [])]
    assert capsys.readouterr().out == "done guest='Bo' number=1\n"

    keep_routine(home)
    # The tests' own loop may be this thread's.
    example = threading.Thread(target=exec, args=(SIDE_BY_SIDE, {}))
    example.start()
    example.join()
    assert capsys.readouterr().out.count("done {'Number'") == 2
    assert sorted(register.names) == ["Bo", "Cy", "Di"]


async def test_only_true_approves_and_with_no_callback_nothing_is_sent(footwork, home, register, keep_routine):
    keep_routine(home)
    run = partial(footwork.run_routine, "Add a guest", {"name": "Bo", "day": "2027-03-01"})
    for options in ({}, {"on_question": lambda _: "yes"}):
        result = await run(**options)
        assert (result.status, "Bo" in result.answer) == ("needs_user", True)
    assert (await run(on_card=lambda _: "no")).status == "stopped"
    assert register.guests == []

    async def approve(card):
        return [each.value for each in card.values[:2]] == ["Bo", "2027-03-01"]

    events, schema = [], {"properties": {"Number": {"type": "integer"}}, "required": ["Number"]}
    result = await run(on_card=approve, on_event=events.append, schema=schema)
    assert (result.status, result.data, result.totals.model_calls, register.names) == ("done", {"Number": 1}, 0, ["Bo"])
    [answered] = [each for each in events if isinstance(each, ApprovalAnswered)]
    assert (answered.by_person, answered.by_program) == (False, "Python")
    assert (events[0].type, events[-1].type) == ("run_started", "run_ended")


async def test_questions_and_a_models_own_validators(footwork, model):
    class Trip(BaseModel):
        city: str

        @field_validator("city")
        @classmethod
        def _capitals(cls, city):
            if not city.isupper():
                raise ValueError("write it in capitals")
            return city

    answers = [act(call("finish", answer="Oslo it is.", data={"city": each})) for each in ("Oslo", "OSLO")]
    model.answer_with(say("Where?"), ask("Where to?"), say("Oslo."), *answers)
    result = await footwork.run("Plan a trip", output=Trip, on_question=lambda asked: f"{asked.text} Oslo")
    assert (result.status, result.output) == ("done", Trip(city="OSLO"))
    assert result.model_dump()["output"] == {"city": "OSLO"}

    model.answer_with(say("Where?"), ask("Where to?"))
    result = await footwork.run("Plan a trip", on_question=lambda _: None)
    assert (result.status, result.answer) == ("needs_user", "Where to?")


async def test_cancelling_stops_the_run(footwork, model, caplog):
    model.answer_with(Hang())
    running = asyncio.create_task(footwork.run("Think"))
    await until(lambda: model.requests)
    running.cancel()
    with pytest.raises(asyncio.CancelledError):
        await running
    await until(lambda: model.hung_up.is_set())
    model.answer_with(*conclude("Fine."))
    assert (await footwork.run("Think again")).answer == "Fine."
    assert "CancelledError" not in caplog.text


def test_a_callback_that_raises_stops_the_run(home, model):
    def refuse(_):
        raise KeyboardInterrupt

    model.answer_with(say("Where?"), ask("Where to?"), *conclude("Fine."))
    with Footwork() as footwork:
        with pytest.raises(KeyboardInterrupt):
            footwork.run("Plan a trip", on_question=refuse)
        assert footwork.run("Never mind").answer == "Fine."


async def test_a_wrong_order_is_refused_and_leaves_nothing(footwork, home, keep_routine, tmp_path):
    keep_routine(home)
    (present := tmp_path / "here.txt").write_text("Hello")
    for order, told in (
        (footwork.run(" "), "empty"),
        (footwork.run("Go", team="nobody"), "nobody"),
        (footwork.run("Go", files=[present, tmp_path / "gone.txt"]), "gone.txt"),
        (footwork.run("Go", schema={"type": "thing"}), "schema cannot be used"),
        (footwork.run_routine("Add a guest", {"Name": "Bo"}), "No value was given for Day"),
        (footwork.run_routine("Add a guest", {"Name": present, "Day": ""}), "Name takes text"),
    ):
        with pytest.raises(FootworkError, match=told):
            await order
    assert not list(home.glob("chats/*"))
