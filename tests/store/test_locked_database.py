"""While another program holds the database, Footwork waits for it and does not freeze."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from footwork.core.events import Announced, ApprovalAnswered, RunStarted
from footwork.store.chats import Store
from footwork.store.errors import DiskFullError
from tests.support import loop_guard
from tests.support.cards import full_card
from tests.support.model_server import Hang
from tests.support.moves import until

pytestmark = pytest.mark.own_database


async def test_stop_drops_the_model_call_at_once_and_is_shown_once_it_is_stored(start, model, tmp_path):
    model.answer_with(Hang())
    driver, shown = start(), []
    await driver.chat.say("Think")
    await until(lambda: model.requests)
    await driver.chat.log.stored()
    driver.chat.log.subscribers.append(shown.append)
    with closing(sqlite3.connect(tmp_path / "home" / "footwork.db", isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        driver.chat.emit(Announced(text="This waits for the lock."))
        stopping = asyncio.create_task(driver.chat.stop())
        await until(lambda: driver.chat.run is None and model.hung_up.is_set())
        assert shown == []
    await stopping
    stored = driver.chats.store.events(driver.chat.log.chat_id)
    assert (stored[-len(shown) :], stored[-1].status) == (shown, "stopped")


async def test_the_guard_notices_a_statement_on_the_loop(start):
    asyncio.get_running_loop().call_soon(start().chats.store.users.exist)
    await asyncio.sleep(0)
    assert "footwork.store.users" in "".join(loop_guard.take_report())


async def test_stop_reaches_a_run_that_still_waits_for_its_message_to_be_stored(start, model):
    driver = start()
    stopping = []
    driver.chat.log.listeners.append(lambda _: stopping.append(asyncio.create_task(driver.chat.stop())))
    await driver.chat.say("Think")
    await asyncio.gather(*stopping)
    assert (driver.chat.run, driver.seen(RunStarted), model.requests) == (None, [], [])


async def test_an_answer_that_is_not_stored_allows_nothing_now_or_later(start, monkeypatch):
    driver, append = start(), Store.append
    chat, card = driver.chat, full_card()

    def refuse_answers(store, chat_id, event):
        if isinstance(event, ApprovalAnswered) and event.decision != "declined":
            raise DiskFullError
        append(store, chat_id, event)

    monkeypatch.setattr(Store, "append", refuse_answers)
    await chat.name_after("Pay")
    driver.decide("site")
    with pytest.raises(DiskFullError):
        await chat.approvals.approves(card)
    await chat.log.store_owed()
    assert not chat.oversight.trust.allows(card.kind, card.origin)
    assert driver.chats.store.events(chat.log.chat_id)[-1].decision == "declined"
