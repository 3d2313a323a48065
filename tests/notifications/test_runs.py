import asyncio
import json
import os
import socket
from contextlib import suppress
from datetime import timedelta

import psutil
import pytest

from footwork.core.events import Job, RunStarted, new_id
from footwork.models.scripted import say
from footwork.notifications import notifier
from footwork.routines.library import write_text
from footwork.runs.run import Caller
from footwork.store.notification_targets import Target
from footwork.workers.scheduler import Scheduler
from tests.support.driving import open_chat
from tests.support.moves import ask, until
from tests.support.site import Reply

PUBLIC = "https://footwork.example.com"


@pytest.fixture(autouse=True)
def _quick(monkeypatch):
    monkeypatch.setenv("FOOTWORK_PUBLIC_URL", PUBLIC)
    monkeypatch.setattr(notifier, "SECONDS_BETWEEN_LOOKS", 0.02)


def groups_of_senders():
    for child in psutil.Process().children():
        with suppress(psutil.Error, ProcessLookupError):
            if "footwork.notifications.sender" in child.cmdline():
                yield os.getpgid(child.pid)


def add(chats, url, on=("waits", "fails", "changes"), with_content=False):
    stored = chats.notifier.targets.stored
    stored.put(Target(number=len(stored.numbers()) + 1, url=url, label="", on=on, with_content=with_content))


async def sent(chats):
    await until(lambda: not chats.notifier._tasks)


async def test_a_question_is_told_of_once_the_person_has_left_and_by_one_process(start, model, hook, mail):
    driver, other = start(), start().chats
    add(driver.chats, hook.hook)
    add(driver.chats, mail.url, with_content=True)
    driver.chat.log.secrets.add("tr0ub4dor&3")
    chat_id = driver.chat.log.chat_id
    other.notifier.note_looking("tab", chat_id)
    await sent(other)
    elsewhere = open_chat(other, chat_id)
    model.answer_with(
        say("I must ask."), ask("Blue, @everyone?\r\nBcc: eve@example.com <b>tr0ub4dor&3</b> 4242 4242 4242 4242")
    )

    await driver.chat.say("Buy a kettle")
    await driver.asked()
    await elsewhere.log.reread()
    await asyncio.sleep(0.2)
    assert not driver.chats.notifier.targets.stored.record().targets
    other.notifier.note_looking("tab", None)
    await sent(other)
    await sent(driver.chats)
    await driver.chat.stop()
    await sent(driver.chats)

    [posted], [mailed] = hook.messages(), mail.messages
    assert posted["title"] == mailed["subject"] == "Footwork: a chore is waiting for your answer"
    assert posted["message"] == f"A chore is waiting for your answer.\n{PUBLIC}/thread/{chat_id}"
    assert (mail.recipients, mailed.get_content_type()) == (["ada@example.com"], "text/plain")
    title, question, rest = mailed.get_content().splitlines()[3:]
    assert (title, question) == ("│ Buy a kettle", "│ Blue, ＠everyone?")
    assert not any(each in rest for each in ("<", "tr0ub", "4242"))


async def test_a_schedule_tells_of_a_change_and_once_of_lasting_trouble(start, site, hook):
    chats = start(attended=False).chats
    add(chats, hook.hook, with_content=True)
    steps = f"- {{do: open, value: '{site.url}/tent'}}\n- {{do: read, label: Total, value: Total}}\n"
    write_text(chats.library.path("Tent"), f"name: Tent\noutputs:\n- {{name: Total}}\nsteps:\n{steps}")
    schedules, scheduler = chats.schedules, Scheduler(chats.hub)
    schedules.add(schedules.plan_routine("every day at 8 UTC", "Tent", {}))

    async def run():
        [schedule] = schedules.all()
        await scheduler.settle(schedule.id, next(schedule.plan.when.after(schedule.settled_at)) + timedelta(seconds=1))
        await until(lambda: not schedules.all()[0].activity)
        await sent(chats)

    for price in ("£90", "£90", "£75"):
        site.page("/tent", f"<dl><dt>Total</dt><dd>{price}</dd></dl>")
        await run()
    site.add("/tent", Reply(status=404))
    await run()
    await run()
    await scheduler.close()

    change, trouble = hook.messages()
    assert change["title"] == "Footwork: a schedule found a change"
    assert "│ Total: £75 (was: £90)" in change["message"]
    assert trouble["type"] != "info"
    assert trouble["message"].endswith("held back for a while.")


async def test_a_process_that_ends_with_its_failed_run_delivers_first(start, hook):
    driver = start(attended=False, runs_once=True)
    hook.add("/hooks/abcdefghij/klmnop", Reply("{}"))
    add(driver.chats, f"rocket://abcdefghij/klmnop@{hook.host}/#ops")

    await driver.chat.begin(Job(kind="routine", title="Gone", given={"routine": "Gone", "inputs": {}}))
    await driver.ended()
    await driver.chats.hub.close()

    # This service takes only Markdown.
    [posted] = hook.received
    assert json.loads(posted.body)["text"].endswith(f"A chore failed.\n{PUBLIC}/thread/{driver.chat.log.chat_id}")


async def test_a_mail_server_that_is_down_is_tried_again(start, mail, monkeypatch):
    monkeypatch.setattr(notifier, "SECONDS_BEFORE_RETRIES", (0,))
    driver = start(attended=False)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        port = closed.getsockname()[1]
        add(driver.chats, mail.url.replace(f"localhost:{mail.port}", f"127.0.0.1:{port}"))
        tries = []
        monkeypatch.setattr(driver.chats.notifier.targets, "note", lambda *noted: tries.append(noted))
        await driver.chat.begin(Job(kind="routine", title="Gone", given={"routine": "Gone", "inputs": {}}))
        await until(lambda: tries)
        await sent(driver.chats)

    assert tries == [(1, f"127.0.0.1:{port} could not be reached.")] * 2


async def test_a_crash_is_told_of_a_terminal_is_spared_and_a_silent_target_is_given_up(start, model, hook, monkeypatch):
    crashed = start().chats
    add(crashed, hook.hook, on=["fails"])
    add(crashed, hook.add("/silent", Reply(delay=600)).replace("http", "json") + "?rto=600", on=["waits"])
    await asyncio.to_thread(crashed.store.ensure_chat, chat_id := new_id(), "Left behind")
    await asyncio.to_thread(crashed.store.append, chat_id, RunStarted(team="web", run=new_id()))
    await crashed.hub.close()
    driver = start(attended=False)
    model.answer_with(say("I must ask."), ask("Which one?"))

    with driver.chat.called_by(Caller()):
        await driver.chat.say("Somebody at a terminal asks this")
    await driver.asked()
    driver.chat.run.cancel("failed", "They see it fail.")
    await driver.ended()
    model.answer_with(say("I must ask."), ask("Which one?"))
    assert (await driver.do("Buy a kettle")).status == "needs_user"
    driver.chats.hub.tell_of_crashed_runs()
    await until(lambda: hook.messages() and hook.requests_to("/silent"))
    if os.name == "posix":
        # An MCP client that leaves, and Ctrl+C, signal the whole group.
        assert set(groups_of_senders()) - {os.getpgrp()}
    monkeypatch.setattr(notifier, "SECONDS_TO_CLOSE", 0)
    await driver.chats.notifier.close()

    assert [each["message"] for each in hook.messages()] == [f"A chore was interrupted.\n{PUBLIC}/thread/{chat_id}"]
    assert "closed before" in (await driver.chats.notifier.targets.all())[1].last_failure.problem


async def test_a_crash_that_is_found_in_its_own_chat_is_told_of(start, hook):
    driver, crashed = start(), start().chats
    add(crashed, hook.hook, on=["fails"])
    chat_id = driver.chat.log.chat_id
    await asyncio.to_thread(crashed.store.ensure_chat, chat_id, "Left behind")
    await asyncio.to_thread(crashed.store.chat_locks.take, chat_id)
    await asyncio.to_thread(crashed.store.append, chat_id, RunStarted(team="web", run=new_id()))
    await crashed.hub.close()

    await driver.chat.stop()
    driver.chats.hub.tell_of_crashed_runs()
    await until(hook.messages)
    assert [each["message"] for each in hook.messages()] == [f"A chore was interrupted.\n{PUBLIC}/thread/{chat_id}"]
