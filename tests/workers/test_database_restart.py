"""PostgreSQL goes away in the middle of work, and comes back. The test's own process is the chat app."""

import pytest

from footwork.app.process_sync import ProcessSync
from footwork.core.events import RunEnded
from footwork.models.scripted import say
from footwork.store.batches import BatchRow
from footwork.store.errors import NotStoredError
from tests.support.moves import finish


async def test_a_run_and_a_batch_that_it_cut_off_are_ended_and_can_go_on(postgres, start, model):
    driver = start()
    chat, store = driver.chat, driver.chats.store
    chat_id = chat.log.chat_id
    store.ensure_chat(chat_id, "Greeting")
    store.batches.create("batch", chat_id, "sheet", "{}", [BatchRow(2, fingerprint="row")])
    model.respond_with(lambda shown: finish("Hello.") if "finish" in shown.tool_names else say("Hello."))
    await chat.say("Say hello")
    run = chat.run

    try:
        with pytest.raises(NotStoredError), store.batches.locked("batch"):  # noqa: PT012
            store.batches.take("batch", store.batches.row("batch", 2))
            store.batches.mark_sending("batch", 2)
            postgres.server.stop()
        await run.ended
    finally:
        postgres.server.start()
    [ended] = driver.seen(RunEnded)
    assert (ended.status, "cannot reach the PostgreSQL" in ended.answer) == ("failed", True)

    await ProcessSync(driver.chats.hub).look(set())
    await chat.log.stored()
    assert (store.events(chat_id)[-1], store.is_busy(chat_id), store.chat_locks.locked_by(chat_id)) == (
        ended,
        False,
        None,
    )
    assert store.batches.row("batch", 2).status == "unknown"
    with store.batches.locked("batch"):
        await chat.resume()
    assert (await chat.run.ended).answer == "Hello."
