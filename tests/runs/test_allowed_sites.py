"""How long "Allow on this site for this task" lasts."""

import pytest

from footwork.core.events import ApprovalAsked
from footwork.models.scripted import say
from tests.routines.batch.register import Register
from tests.support.driving import open_chat
from tests.support.model_server import Hang
from tests.support.moves import ask, click, conclude, go, until


@pytest.mark.parametrize("cut_off_by", ["Stop", "a restart", "a restart during a question"])
async def test_it_lasts_until_the_next_task(start, model, cut_off_by):
    def saving(*ending):
        def script(_):
            yield click((yield go(register.url)), "button", "Save")
            for reply in ending:  # noqa: UP028  (a tuple cannot be sent what is shown)
                yield reply

        model.requests.clear()
        model.play(script)

    with Register() as register:
        driver, asks = start(), "question" in cut_off_by
        driver.decide("site")
        saving(*([say("I need a name."), ask("Who is next?")] if asks else [Hang()]))
        await (chat := driver.chat).say(f"Add two guests at {register.url}")
        await (driver.asked() if asks else until(lambda: len(model.requests) == 3))
        await chat.stop(closing=cut_off_by != "Stop")
        if cut_off_by != "Stop":
            chat = open_chat(start().chats, chat.log.chat_id)

        async def cards_so_far():
            await until(lambda: chat.run is None or chat.approvals.pending)
            return sum(isinstance(each, ApprovalAsked) for each in chat.history())

        saving(*conclude("Both are saved."))
        if asks:
            await chat.say("Bo")
        else:
            await chat.resume()
        assert (await cards_so_far(), len(register.guests)) == (1, 2)

        saving(*conclude("Saved."))
        await chat.say("Add one more")
        assert await cards_so_far() == 2
        await chat.stop()
