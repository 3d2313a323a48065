"""Calling an AutoGen model client that Footwork did not make: its name, its keys, and what each call used."""

import asyncio
import inspect
import traceback
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterator, Mapping
from contextlib import aclosing, contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any

from autogen_core.models import ChatCompletionClient, CreateResult, RequestUsage
from pydantic import SecretStr

from footwork.core.errors import FootworkError
from footwork.core.secret_patterns import SHORTEST_KEY, hide_keys, words_in
from footwork.models.protocol import Usage

Stream = AsyncGenerator[str | CreateResult, None]
_KEY_WORDS = {"key", "token", "secret", "password", "authorization"}
_DEEPEST = 3
is_counted: ContextVar[bool] = ContextVar("is_counted", default=False)
"""Whether the call under way is being counted further out."""


@contextmanager
def counted() -> Iterator[None]:
    token = is_counted.set(True)
    try:
        yield
    finally:
        is_counted.reset(token)


def name_of(client: ChatCompletionClient) -> str:
    """AutoGen's interface does not tell the model's name, but its clients all keep it in one of a few places."""
    for each in with_wrapped(client):
        for settings in ("_create_args", "_raw_config"):
            if isinstance(name := getattr(each, settings, {}).get("model"), str) and name:
                return name
        for attribute in ("model", "model_name", "_model", "_model_name"):
            if isinstance(name := getattr(each, attribute, None), str) and name:
                return name
    return type(with_wrapped(client)[-1]).__name__


def keys_of(client: ChatCompletionClient) -> set[str]:
    """What it, or the provider's SDK inside it, holds under the name of a key."""
    return {key for each in with_wrapped(client) for key in _keys_in(each, _DEEPEST) if len(key) >= SHORTEST_KEY}


def with_wrapped(client: ChatCompletionClient) -> list[ChatCompletionClient]:
    """One client may stand in front of another, as a cache does."""
    found = [client]
    for each in found:
        found += [part for part in vars(each).values() if isinstance(part, ChatCompletionClient) and part not in found]
    return found


def _keys_in(holder: object, depth: int) -> Iterator[str]:
    parts = holder if isinstance(holder, Mapping) else getattr(holder, "__dict__", {})
    for name, value in list(parts.items()):
        if isinstance(value, SecretStr):
            yield value.get_secret_value()
        elif isinstance(value, str):
            if _KEY_WORDS.intersection(words_in(str(name))[-1:]):
                yield value.removeprefix("Bearer ")
        elif depth > 1 and not (inspect.ismodule(value) or callable(value)):
            yield from _keys_in(value, depth - 1)


def _streams_without_usage(client: ChatCompletionClient) -> bool:
    """OpenAI's streams carry no count of tokens unless it is asked for."""
    can_ask = "include_usage" in inspect.signature(client.create_stream).parameters
    return can_ask and "stream_options" not in getattr(client, "_create_args", {})


@cache
def _pricing() -> Callable[[str, int, int], float | None]:
    """Blocks, the first time."""
    from footwork.models.prices import dollars_by_name

    dollars_by_name("gpt-4o", 1, 1)
    return dollars_by_name


class ForeignCalls:
    """Makes one client's calls, and reports each that its provider may charge for, even one that is cut off."""

    def __init__(self, client: ChatCompletionClient, on_usage: Callable[[Usage], None]) -> None:
        self.name = name_of(client)
        self.keys = keys_of(client)
        self._client = client
        self._on_usage = on_usage

    async def create(
        self, create: Callable[..., Awaitable[CreateResult]], *arguments: Any, **options: Any
    ) -> CreateResult:
        await asyncio.to_thread(_pricing)
        try:
            with self._without_keys():
                result = await create(*arguments, **options)
        except asyncio.CancelledError:
            self._report(None)
            raise
        self._report(result.usage)
        return result

    async def stream(self, create_stream: Callable[..., Stream], *arguments: Any, **options: Any) -> Stream:
        await asyncio.to_thread(_pricing)
        if any(map(_streams_without_usage, with_wrapped(self._client))) and "include_usage" not in options:
            asked = {"stream_options": {"include_usage": True}, **options.get("extra_create_args", {})}
            options["extra_create_args"] = asked
        is_owed = False
        try:
            with self._without_keys():
                async with aclosing(create_stream(*arguments, **options)) as chunks:
                    async for chunk in chunks:
                        is_owed = not isinstance(chunk, CreateResult)
                        if isinstance(chunk, CreateResult):
                            self._report(chunk.usage)
                        yield chunk
        except asyncio.CancelledError:
            is_owed = True
            raise
        finally:
            if is_owed:
                self._report(None)

    def _report(self, used: RequestUsage | None) -> None:
        sent, received = (used.prompt_tokens or 0, used.completion_tokens or 0) if used else (0, 0)
        self._on_usage(Usage(self.name, sent, 0, received, _pricing()(self.name, sent, received)))

    @contextmanager
    def _without_keys(self) -> Iterator[None]:
        """Some servers quote the key that they refuse. Any other error stays as it is, for code that catches it."""
        try:
            yield
        except Exception as error:
            told = "".join(traceback.format_exception(error))
            if hide_keys(told, self.keys) == told:
                raise
            raise FootworkError(self.describe(error)) from None

    def describe(self, error: BaseException) -> str:
        said = hide_keys(f"{type(error).__name__}: {error}".removesuffix(": "), self.keys)
        return f"The model client for {self.name} failed: {' '.join(said.split())[:400].rstrip('.')}."
