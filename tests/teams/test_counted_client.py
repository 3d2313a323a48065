import asyncio
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest
from autogen_core.models import UserMessage
from autogen_ext.models.openai import OpenAIChatCompletionClient
from autogen_ext.models.replay import ReplayChatCompletionClient

from footwork.core.errors import FootworkError
from footwork.core.settings import Settings
from footwork.models.scripted import say
from footwork.policy.known_passwords import Secrets
from footwork.policy.run_limits import Tally
from footwork.teams.counted_client import CallCounter, CountedClient, LimitReachedError
from footwork.teams.run_context import Progress, RunContext
from tests.support.model_server import Hang, HttpError
from tests.support.moves import until

KEY = "own-key-of-no-usual-shape"


async def test_calls_are_counted_once_priced_kept_from_secrets_and_refused_at_a_limit(model):
    tally, secrets, asked = Tally(), Secrets(), []
    secrets.add("hunter2-hunter2")
    context = object.__new__(RunContext)
    vars(context).update(
        settings=lambda: Settings(max_dollars=0.05),
        tally=tally,
        journal=SimpleNamespace(emit=tally.add),
        browser=SimpleNamespace(oversight=SimpleNamespace(secrets=secrets)),
        progress=Progress(),
    )

    async def before():
        asked.append(asyncio.get_running_loop())

    async def read(client):
        return [chunk async for chunk in client.create_stream(messages)][-1]

    counter = CallCounter(context, before)
    messages = [UserMessage(content="Sign in with hunter2-hunter2", source="user")]
    real = OpenAIChatCompletionClient(model="gpt-4.1", base_url=model.url, api_key=KEY)
    client = CountedClient(CountedClient(real, counter), counter)
    model.answer_with(say("Hello there."), HttpError(401, f"Bad key {KEY}"), Hang())

    assert (await read(client)).content == "Hello there."
    assert model.requests[0].text == "Sign in with [password hidden]"
    assert model.raw[0].body["stream_options"] == {"include_usage": True}
    totals = tally.totals(datetime.now(UTC))
    assert (totals.model_calls, totals.unpriced_calls, totals.dollars > 0) == (1, 0, True)

    with pytest.raises(FootworkError, match=r"Bad key \[key hidden\]"):
        await client.create(messages)

    replay = ReplayChatCompletionClient(["From afar."])
    elsewhere = counter.create(replay, replay.create, messages)
    assert (await asyncio.to_thread(asyncio.run, elsewhere)).content == "From afar."

    cut_off = asyncio.create_task(read(client))
    await until(lambda: len(model.requests) == 3)
    cut_off.cancel()
    await asyncio.wait([cut_off])
    totals = tally.totals(datetime.now(UTC))
    assert (totals.model_calls, totals.unpriced_calls) == (3, 2)
    assert asked == [asyncio.get_running_loop()] * 4

    with pytest.raises(LimitReachedError, match="the spending limit"):
        await client.create(messages)
    assert len(model.requests) == 3
    await client.close()
