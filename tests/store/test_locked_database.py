"""While another program holds the database, Footwork waits for it and does not freeze."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from footwork.core.events import Announced
from tests.support import loop_guard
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
