"""Holding any AutoGen model client to the run's limits and the account's budget, as Footwork's own model is.

Make one counter for an agent, on the run's event loop:

    counter = CallCounter(context, role.client.before)

As a wrapper, `CountedClient(client, counter)` is a client that stands in for `client`. Round a single call:

    result = await counter.create(client, client.create, messages, tools=tools)
    async for chunk in counter.create_stream(client, client.create_stream, messages): ...

The second argument makes the call, so it may be the original of a method that has been replaced. A call is counted
once, however many counted clients it passes through, and it may be made on another thread's event loop. Footwork's own
`ModelClient` counts for itself, so for it only the limits and the hiding are added.

At a limit no request is sent and `LimitReachedError` is raised. The run is then already marked as paused, so whoever
catches it need only end the turn with `KeepGoing`, and the verifier sums up. A spent budget ends the run as Stop does.
"""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import aclosing
from dataclasses import replace
from typing import Any

from autogen_core import FunctionCall
from autogen_core.models import (
    ChatCompletionClient,
    CreateResult,
    LLMMessage,
    ModelCapabilities,
    ModelInfo,
    RequestUsage,
)
from pydantic import BaseModel

from footwork.core.errors import FootworkError
from footwork.core.events import ModelCalled
from footwork.core.secret_patterns import hide_keys
from footwork.models.protocol import Usage
from footwork.models.retry_fallback import BeforeRequest
from footwork.teams.foreign_calls import ForeignCalls, Stream, counted, is_counted, with_wrapped
from footwork.teams.model_client import ModelClient
from footwork.teams.run_context import RunContext

_WORDED = ("content", "thought")


class LimitReachedError(FootworkError):
    """The run has reached a limit, so the model was not called."""


class CallCounter:
    def __init__(self, context: RunContext, before: BeforeRequest | None) -> None:
        """`before` holds the account to its budget."""
        self._context = context
        self._before = before
        self._loop = asyncio.get_running_loop()

    async def create(
        self,
        client: ChatCompletionClient,
        create: Callable[..., Awaitable[CreateResult]],
        messages: Sequence[LLMMessage],
        **options: Any,
    ) -> CreateResult:
        if is_counted.get():
            return await create(messages, **options)
        calls = await self._admit(client)
        with counted():
            sent = self._hidden(messages)
            return await (calls.create(create, sent, **options) if calls else create(sent, **options))

    async def create_stream(
        self,
        client: ChatCompletionClient,
        create_stream: Callable[..., Stream],
        messages: Sequence[LLMMessage],
        **options: Any,
    ) -> Stream:
        calls = None
        if not is_counted.get():
            calls, messages = await self._admit(client), self._hidden(messages)
        stream = calls.stream(create_stream, messages, **options) if calls else create_stream(messages, **options)
        async with aclosing(stream):
            while True:
                # Not round the yield, since the reader may make calls of its own between two chunks.
                with counted():
                    chunk = await anext(stream, None)
                if chunk is None:
                    return
                yield chunk

    async def _admit(self, client: ChatCompletionClient) -> ForeignCalls | None:
        """None for a client that counts for itself."""
        is_own = any(isinstance(each, ModelClient) for each in with_wrapped(client))
        calls = None if is_own else ForeignCalls(client, self._count)
        await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(self._check(calls), self._loop))
        return calls

    async def _check(self, calls: ForeignCalls | None) -> None:
        if calls:
            for key in calls.keys:
                self._context.browser.oversight.secrets.add(key)
            if self._before:
                await self._before()
        if not self._context.may_think():
            raise LimitReachedError(self._context.progress.pause)

    def _count(self, usage: Usage) -> None:
        event = ModelCalled(**vars(usage))
        if asyncio.get_running_loop() is self._loop:
            self._context.journal.emit(event)
        else:
            self._loop.call_soon_threadsafe(self._context.journal.emit, event)

    def _hidden(self, messages: Sequence[LLMMessage]) -> list[LLMMessage]:
        secrets = self._context.browser.oversight.secrets

        def hidden(part: Any) -> Any:
            match part:
                case str():
                    return hide_keys(secrets.hide(part))
                case list():
                    return [hidden(each) for each in part]
                case FunctionCall():
                    return replace(part, arguments=hidden(part.arguments))
                case BaseModel():
                    return part.model_copy(update={name: hidden(value) for name, value in part if name in _WORDED})
            return part

        return [hidden(each) for each in messages]


class CountedClient(ChatCompletionClient):
    """Stands in for a client, and passes each of its calls through a counter."""

    def __init__(self, client: ChatCompletionClient, counter: CallCounter) -> None:
        self.client = client
        self._counter = counter

    async def create(self, messages: Sequence[LLMMessage], **options: Any) -> CreateResult:
        return await self._counter.create(self.client, self.client.create, messages, **options)

    def create_stream(self, messages: Sequence[LLMMessage], **options: Any) -> Stream:
        return self._counter.create_stream(self.client, self.client.create_stream, messages, **options)

    async def close(self) -> None:
        await self.client.close()

    def actual_usage(self) -> RequestUsage:
        return self.client.actual_usage()

    def total_usage(self) -> RequestUsage:
        return self.client.total_usage()

    def count_tokens(self, messages: Sequence[LLMMessage], **options: Any) -> int:
        return self.client.count_tokens(messages, **options)

    def remaining_tokens(self, messages: Sequence[LLMMessage], **options: Any) -> int:
        return self.client.remaining_tokens(messages, **options)

    @property
    def capabilities(self) -> ModelCapabilities:
        return self.client.capabilities

    @property
    def model_info(self) -> ModelInfo:
        return self.client.model_info
