"""Real workers on a real PostgreSQL. The test's own process is the chat app."""

import asyncio
import signal
import sys
import threading
from datetime import timedelta

import pytest

from footwork.core.events import ActionDone, ApprovalAsked, QuestionAsked, RunEnded, RunStarted
from footwork.routines.batch.start import begin_rows
from footwork.schedules.schedule import When
from footwork.workers.scheduler import Scheduler
from tests.routines.batch.test_batches import answer, sheet_of, statuses
from tests.support.driving import open_chat
from tests.support.moves import until

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="It has no signal that freezes a process.")


def holders(postgres):
    return [holder for (holder,) in postgres.sql("SELECT holder FROM batch_rows ORDER BY number")]


def at_work(postgres):
    return postgres.sql("SELECT holder FROM batch_rows WHERE status IN ('working', 'sending')")[0][0]


async def test_each_row_arrives_once_and_in_order_though_one_worker_freezes_and_one_is_killed(
    postgres, start, hire, register, keep_routine, tmp_path, monkeypatch
):
    monkeypatch.setattr("footwork.store.workers._LONGEST_SILENCE", timedelta(hours=1))
    keep_routine(tmp_path / "home")
    driver = start()
    store = driver.chats.store
    workers = hire(store, 2)
    register.rotates_cookie = True
    frozen, killed = [], []

    def on_open():
        if register.names[-1:] == ["B"] and not frozen:
            frozen.append(at_work(postgres))
            workers[frozen[0]].send_signal(signal.SIGSTOP)
            postgres.sql("UPDATE workers SET seen_at = now() - interval '1 day' WHERE process = %s", frozen)

    def on_save(name):
        if name == "C":
            # It wakes in the middle of the row that the other has just sent.
            workers[frozen[0]].send_signal(signal.SIGCONT)
        elif name == "E":
            killed.append(at_work(postgres))
            workers[killed[0]].kill()
            while frozen[0] not in store.workers.ready():
                threading.Event().wait(0.05)
        elif name == "G":
            workers[frozen[0]].terminate()

    register.on_open, register.on_save = on_open, on_save
    driver.decide("approved")
    await begin_rows(
        driver.chat, driver.chats.library.load("Add a guest"), sheet_of(tmp_path, *"ABCDEFG", "Nobody", "H")
    )
    await answer(driver, "Is this right?", "start")
    await answer(driver, "without asking", "1")
    ended = await driver.ended()

    assert register.names == [*"ABCDEFGH"]
    assert statuses(ended) == [*["Done"] * 4, "Unknown", "Done", "Done", "Failed", "Done"]
    app, [first], [second] = store.process, frozen, killed
    assert holders(postgres)[:7] == [app, first, second, second, second, app, first]
    # Only the cookie that came back to the killed worker was lost.
    assert register.stale_cookies == [("F", "guests=4")]
    assert len(driver.seen(ApprovalAsked)) == 1
    approved = {each.values[0].value: each.how for each in store.ledger.approved()}
    assert approved == {"A": "card"} | dict.fromkeys([*"BCDEFGH", "Nobody"], "standing")
    assert await asyncio.to_thread(workers[first].communicate, 60) == ("", "")
    assert workers[first].returncode == 0


async def test_a_schedule_runs_on_a_worker_and_is_not_repeated_when_that_is_killed(
    postgres, start, hire, register, keep_routine, tmp_path
):
    keep_routine(tmp_path / "home")
    chats = start().chats
    schedules, scheduler = chats.schedules, Scheduler(chats.hub)
    plan = schedules.plan_routine("hourly UTC", "Add a guest", {"Name": "Bo", "Day": "2024-01-13"})
    each_second = When(cron="* * * * * *", zone="UTC", words="each second", by_interval=True)
    number = schedules.add(plan.model_copy(update={"when": each_second})).id
    schedules.pause(number)
    chat, heard = open_chat(chats, schedules.get(number).chat_id), []
    chat.log.subscribers.append(heard.append)
    workers = hire(chats.store, 2)
    await scheduler.start()

    def seen(kind):
        return [event for event in heard if isinstance(event, kind)]

    async def approve(kind):
        await until(lambda: chat.approvals.pending and chat.approvals.pending.kind == kind)
        chat.approvals.answer(chat.approvals.pending.id, "approved")

    # A worker cannot ask, so the person goes on in the app, and is offered a standing approval there.
    register.on_open = lambda: schedules.pause(number)
    schedules.resume(number)
    await until(lambda: seen(RunEnded) and not chats.store.chat_locks.is_elsewhere(chat.log.chat_id))
    assert (schedules.get(number).news, len(seen(ActionDone)) > 1, register.names) == ("needs you", True, [])
    await chat.resume()
    await approve("write")
    await approve("standing")
    await until(lambda: schedules.get(number).standing.approved)
    assert (register.names, seen(QuestionAsked)) == (["Bo"], [])

    def kill_the_sender(_):
        register.on_save = lambda _: None
        workers.pop(chats.store.chat_locks.locked_by(chat.log.chat_id)).kill()

    register.on_save = kill_the_sender
    schedules.resume(number)
    await until(lambda: seen(RunEnded)[-1].status == "interrupted" and schedules.get(number).news == "was interrupted")
    await chat.resume()
    await until(lambda: seen(QuestionAsked))
    assert "may already have" in seen(QuestionAsked)[0].text
    await chat.stop()
    assert register.names == ["Bo"] * 2

    # The other worker goes on, and Stop reaches it.
    loading, is_opened = threading.Event(), threading.Event()
    register.on_open = lambda: len(register.names) > 2 and (schedules.pause(number), is_opened.set(), loading.wait(60))
    schedules.resume(number)
    await until(is_opened.is_set)
    await chat.stop()
    loading.set()
    assert [each.status for each in seen(RunEnded)[-2:]] == ["done", "stopped"]
    assert register.names == ["Bo"] * 3
    await scheduler.close()

    assert sorted(each.id for each in chat.history()[1:]) == sorted(each.id for each in heard if each.stored)
    turns = [type(each) for each in heard if isinstance(each, RunStarted | RunEnded)]
    assert turns == [RunStarted, RunEnded] * (len(turns) // 2)
    times = [each.job.given["due"] for each in seen(RunStarted) if not each.continued]
    assert len(times) == len(set(times))
    assert postgres.sql("SELECT count(*) FROM runs WHERE process = %s", [chats.store.process]) == [(2,)]
    assert postgres.sql("SELECT count(*) > 0 FROM dbos.workflow_status") == [(True,)]
    assert not (tmp_path / "home" / "queue.db").exists()
