import asyncio
from collections import Counter
from datetime import timedelta
from types import SimpleNamespace

from hypothesis import given, settings
from hypothesis import strategies as st

from footwork.core.events import (
    ApprovalAnswered,
    ApprovalAsked,
    ControlChanged,
    LineChanged,
    PlaceChanged,
    RunEnded,
    RunStarted,
)
from footwork.models.scripted import say
from footwork.policy.run_limits import Tally
from footwork.runs.event_log import RunJournal
from footwork.runs.run_queue import QueuePlace, RunQueue
from footwork.web.render.status_bar import StatusBar
from tests.support.driving import Driver, open_chat
from tests.support.model_server import Hang
from tests.support.moves import ask, finish, until


def bar(driver):
    status = StatusBar()
    for event in driver.events:
        status.hear(event)
    return status.now()[1]


def by_word(shown):
    """Never answers a chat that said "hang", and asks one that said "ask"."""
    if "hang" in shown.latest_request:
        return Hang()
    if "finish" not in shown.tool_names:
        return say("Nothing to do.")
    return ask("Which?") if shown.latest_request == "ask" else finish(shown.latest_request)


async def test_runs_wait_move_up_leave_and_keep_their_messages(start, model):
    model.respond_with(by_word)
    first = start(max_runs=1)
    second, third = Driver(first.chats, "web"), Driver(first.chats, "web")
    for driver, task in (first, "hang"), (second, "two"), (third, "three"):
        await driver.chat.say(task)
    await until(lambda: model.requests and second.seen(PlaceChanged) and third.seen(PlaceChanged))
    assert [bar(second), bar(third)] == ["Waiting in line: place 1", "Waiting in line: place 2"]

    await third.chat.say("and one more thing")
    await second.chat.stop()
    await third.chat.log.stored()
    assert (second.seen(RunEnded)[0].status, bar(third)) == ("stopped", "Waiting in line: place 1")
    assert len(model.requests) == 1

    await first.chat.stop()
    assert (await third.ended()).answer == "and one more thing"
    assert "three" in model.requests[-1].text
    await second.chat.resume()
    assert (await second.ended()).answer == "two"
    assert not first.chats.hub.run_queue.runs


async def test_a_question_gives_way_and_its_answer_goes_ahead_of_new_runs(start, model):
    model.respond_with(by_word)
    asking = start(max_runs=1)
    busy, late = Driver(asking.chats, "web"), Driver(asking.chats, "web")
    for driver, task in (asking, "ask"), (busy, "hang"), (late, "hang too"):
        await driver.chat.say(task)
    await asking.asked()
    await until(lambda: model.requests[-1].latest_request == "hang")
    await asking.chat.say("the red one")
    await until(lambda: asking.seen(LineChanged))
    assert [bar(asking), bar(late)] == ["Waiting in line: place 1", "Waiting in line: place 2"]
    await busy.chat.stop()
    assert (await asking.ended()).answer == "the red one"


async def test_a_run_in_line_is_interrupted_by_closing_and_continues(start, model):
    model.respond_with(by_word)
    first = start(max_runs=1)
    waiting = Driver(first.chats, "web")
    await first.chat.say("hang")
    await waiting.chat.say("two")
    await until(lambda: waiting.seen(LineChanged))
    await first.chats.hub.close()
    chat = open_chat(start().chats, waiting.chat.log.chat_id)
    assert chat.history()[-1].status == "interrupted"
    await chat.resume()
    assert (await chat.run.ended).answer == "two"


def test_time_in_line_is_not_counted():
    tally, began = Tally(), RunStarted(team="web")
    called = began.at + timedelta(hours=2)
    for event in began, LineChanged(waiting=True, at=began.at), LineChanged(waiting=False, at=called):
        tally.add(event)
    assert tally.totals(called + timedelta(seconds=5)).seconds == 5


class Runner:
    """A run that works until it is told to end."""

    def __init__(self, line, owner):
        log = SimpleNamespace(listeners=[], append=lambda event: [hear(event) for hear in log.listeners])
        self.journal = RunJournal(log)
        self.turn = QueuePlace(line, owner, log, self.journal)
        self.task = asyncio.create_task(self._work())

    async def _work(self):
        async with self.turn.taken():
            await asyncio.Event().wait()

    async def end(self):
        self.task.cancel()
        await asyncio.wait([self.task])


async def join(line, owners):
    runners = [Runner(line, owner) for owner in owners]
    await asyncio.sleep(0)
    return runners


async def test_people_take_turns():
    waiting, order = await join(RunQueue(1, lambda: True), "aaaabbc"), ""
    while waiting:
        (working,) = [each for each in waiting if each.turn.is_at_work]
        order += working.turn.owner
        waiting.remove(working)
        await working.end()
    assert order == "abcabaa"


async def test_one_person_has_all_the_turns_only_when_alone():
    for is_shared, working in (False, {"a": 10}), (True, {"a": 8, "b": 1}):
        runners = await join(RunQueue(10, lambda is_shared=is_shared: is_shared), "a" * 12 + "b" * is_shared)
        assert Counter(each.turn.owner for each in runners if each.turn.is_at_work) == working
        await asyncio.gather(*(each.end() for each in runners))


async def test_an_approval_or_a_pause_gives_way_and_goes_on_at_once():
    asked = ApprovalAsked(kind="write", origin="http://127.0.0.1", action="Save")
    approval = asked, ApprovalAnswered(approval=asked.id, decision="approved")
    for begins, unfinished in approval, (ControlChanged(holder="nobody"), ControlChanged(holder="team")):
        runners = await join(RunQueue(1, lambda: False), "aaa")
        runners[0].journal.emit(begins)
        assert [each.turn.is_at_work for each in runners] == [False, True, False]
        runners[0].journal.emit(unfinished)
        await runners[1].end()
        assert [runners[0].turn.is_at_work, runners[2].turn.place] == [True, 1]
        await asyncio.gather(*(each.end() for each in runners))


@settings(max_examples=40)
@given(st.integers(1, 4), st.lists(st.sampled_from("abc") | st.integers(0, 20), max_size=25))
def test_no_turn_is_wasted_or_given_twice(most, moves):
    async def play():
        line, runners = RunQueue(most, lambda: True), []
        for move in moves:
            if isinstance(move, str):
                runners += await join(line, move)
            elif runners:
                await runners.pop(move % len(runners)).end()
            working = min(most, len(runners))
            assert sorted(each.turn.place for each in runners) == [0] * working + [
                *range(1, len(runners) - working + 1)
            ]
        await asyncio.gather(*(each.end() for each in runners))

    loop = asyncio.new_event_loop()
    try:
        loop.run_until_complete(play())
    finally:
        loop.close()
