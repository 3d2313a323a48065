"""The model that a run talks to: a list of choices, with retries and fallback. Quick to import."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from footwork.core.arguments import ToolSpec
from footwork.core.errors import ModelSetupError
from footwork.core.settings import Settings
from footwork.models.choice import Choice
from footwork.models.failures import RequestError, in_words
from footwork.models.protocol import FromModel, Listener, Message

if TYPE_CHECKING:
    from footwork.models.endpoint import ModelEndpoint

LONGEST_WAIT_SECONDS = 65
"""A little over a minute, since rate limits are counted by the minute."""


BeforeRequest = Callable[[], Awaitable[None]]


def open_model(choices: Sequence[Choice], settings: Settings, before: BeforeRequest | None = None) -> "ConnectedModel":
    if not choices:
        raise ModelSetupError("No model is set; choose one in the chat, or set FOOTWORK_MODEL.")
    return ConnectedModel([choice.checked() for choice in choices], settings.model_timeout, before)


def preload(choices: Sequence[Choice]) -> None:
    """Do the slow imports now, so that the first run need not wait. Blocks, and sends nothing."""
    for choice in choices:
        # A bad choice is reported by the run that uses it.
        with suppress(ModelSetupError):
            _open_endpoint(choice.checked(), silence_seconds=1)


def _open_endpoint(choice: Choice, silence_seconds: float) -> "ModelEndpoint":
    from footwork.models.endpoint import ModelEndpoint

    return ModelEndpoint(choice, silence_seconds)


async def pause(seconds: float) -> None:
    await asyncio.sleep(seconds)


class ConnectedModel:
    def __init__(self, choices: Sequence[Choice], silence_seconds: float, before: BeforeRequest | None = None) -> None:
        """`before` is awaited ahead of every request, retries and fallbacks too."""
        self._before = before
        self._choices = list(dict.fromkeys(choices))
        """The one that last worked comes first."""
        self._silence_seconds = silence_seconds
        self._endpoints: dict[Choice, ModelEndpoint] = {}
        self._opening = asyncio.Lock()

    @property
    def name(self) -> str:
        return self._choices[0].model

    async def aclose(self) -> None:
        while self._endpoints:
            await self._endpoints.popitem()[1].aclose()

    async def endpoint(self, choice: Choice) -> "ModelEndpoint":
        async with self._opening:
            if choice not in self._endpoints:
                # In a thread, because importing an SDK would freeze every chat for seconds.
                self._endpoints[choice] = await asyncio.to_thread(_open_endpoint, choice, self._silence_seconds)
        return self._endpoints[choice]

    async def reply(self, messages: Sequence[Message], tools: Sequence[ToolSpec], listener: Listener) -> FromModel:
        untried = list(self._choices)
        while True:
            choice = untried.pop(0)
            outcome = await self._ask(choice, messages, tools, listener, has_fallback=bool(untried))
            if isinstance(outcome, FromModel):
                return outcome
            if not untried:
                raise outcome.for_person()
            # One that was only busy may be the way out when the others fail later.
            self._choices = [each for each in self._choices if each != choice] + (
                [] if outcome.needs_setup else [choice]
            )
            same_name = untried[0].model == choice.model
            listener.on_notice(f"{outcome.what}; switching to {'the next key' if same_name else untried[0].model}.")

    async def _ask(
        self,
        choice: Choice,
        messages: Sequence[Message],
        tools: Sequence[ToolSpec],
        listener: Listener,
        *,
        has_fallback: bool,
    ) -> FromModel | RequestError:
        endpoint = await self.endpoint(choice)
        retries, last_chance = 0, False
        while True:
            if self._before:
                await self._before()
            outcome = await endpoint.attempt(messages, tools, listener, last_chance=last_chance)
            if isinstance(outcome, FromModel):
                return outcome
            listener.on_text("")
            # With another model at hand, one retry is enough, and a second long silence is not worth sitting out.
            pauses = outcome.pauses[: 0 if outcome.timed_out else 1] if has_fallback else outcome.pauses
            if outcome.pauses and (outcome.retry_after or 0) > LONGEST_WAIT_SECONDS:
                wait = in_words(outcome.retry_after or 0)
                return replace(outcome, advice=f"try again in {wait}, or choose another model")
            if retries >= len(pauses):
                return outcome
            seconds = pauses[retries] if outcome.retry_after is None else outcome.retry_after
            listener.on_notice(f"{outcome.what}; trying again{f' in {in_words(seconds)}' if seconds >= 1 else ''}.")
            await pause(seconds)
            retries += 1
            last_chance = retries == len(pauses)
