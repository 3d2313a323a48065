"""One model at one address with one key: makes streamed requests, and learns what it cannot take."""

import asyncio
from collections.abc import Sequence
from contextvars import ContextVar
from dataclasses import replace

import httpx2
from pydantic_ai.direct import model_request_stream
from pydantic_ai.exceptions import ModelEmptyResponseError
from pydantic_ai.messages import ModelResponse
from pydantic_ai.models import StreamedResponse
from pydantic_ai.settings import ModelSettings

from footwork.core.arguments import ToolSpec
from footwork.models import diagnosis, failures, message_formats
from footwork.models.choice import Choice
from footwork.models.failures import RequestError
from footwork.models.kept_reasoning import KeptReasoning
from footwork.models.ollama import OllamaModel, inspect_ollama
from footwork.models.own_servers import runs_its_own_models
from footwork.models.prices import dollars_for
from footwork.models.protocol import FromModel, FromUser, Listener, Message, Usage, pictures_in
from footwork.models.providers import ANTHROPIC, COMPATIBLE, OLLAMA, OPENROUTER
from footwork.models.quirks import Quirks
from footwork.models.sdks import build_model, settings_for_pictures
from footwork.models.transport import open_client

_responses: ContextVar[list[httpx2.Response]] = ContextVar("responses")
"""Those of the request that this task is making. Surfers side by side make theirs at once."""
_unanswered: ContextVar[tuple[Sequence[Message], int]] = ContextVar("unanswered", default=((), 0))
"""The messages that last brought this task an empty reply, and how often they have."""


class ModelEndpoint:
    def __init__(self, choice: Choice, silence_seconds: float) -> None:
        self._choice = choice
        self._silence_seconds = silence_seconds
        self._client = open_client(choice)
        self._client.event_hooks["response"].append(self._note_http_response)
        self._quirks = Quirks()
        self._model = build_model(choice, self._client)
        self._recipient = self._describe_model()
        is_bound = bool(self._model.profile.get("anthropic_binds_thinking_blocks"))
        self._reasoning = KeptReasoning(f"{choice.provider}:{choice.model}", is_bound=is_bound)
        self._inspected = self._is_free = False
        self._has_taken_pictures = False
        self.ollama: OllamaModel | None = None

    async def aclose(self) -> None:
        await self._client.aclose()

    async def _note_http_response(self, response: httpx2.Response) -> None:
        _responses.get([]).append(response)

    @property
    def _http_response(self) -> httpx2.Response | None:
        return next(reversed(_responses.get([])), None)

    async def attempt(
        self, messages: Sequence[Message], tools: Sequence[ToolSpec], listener: Listener, *, last_chance: bool
    ) -> FromModel | RequestError:
        """A failure is returned and not raised, so that it has no chain of causes that could hold the key."""
        without_pictures = False
        while True:
            recipient = replace(self._recipient, sees_pictures=False) if without_pictures else None
            quirks, sent = self._quirks, self._reasoning.sendable([*messages, *_reminder(messages)], tools)
            try:
                reply = await self._request(sent, tools, listener, recipient)
            except TimeoutError:
                return failures.silent(self._choice, self._silence_seconds)
            except Exception as error:
                if self._http_response and self._http_response.is_redirect:
                    return failures.moved(self._choice)
                if isinstance(error, ModelEmptyResponseError):
                    _unanswered.set((messages, _empty_replies_to(messages) + 1))
                if (learned := quirks.after_refusal(self._choice, error)) != quirks:
                    self._adapt_to(learned)
                    continue
                if quirks.needs_responses_api and diagnosis.status_of(error) in (404, 405):
                    return _no_responses_api(self._choice)
                if diagnosis.blames_reasoning(error) and self._reasoning.note_refusal(sent):
                    continue
                if without_pictures or not self._suspects_pictures(error, messages, last_chance):
                    return replace(diagnosis.diagnose(error, self._choice))
                without_pictures = True
                continue
            if recipient:
                # Only now is it known that the pictures were the trouble.
                self._recipient = replace(self._recipient, sees_pictures=False)
                listener.on_notice(f"{self._choice.model} does not take pictures, so it works from the pages' text.")
            _unanswered.set(((), 0))
            self._has_taken_pictures |= bool(pictures_in(messages))
            return reply

    def _describe_model(self) -> message_formats.Recipient:
        profile, service = self._model.profile, self._choice.service
        # Through OpenRouter only Claude and GPT have this limit. Gemini takes no mark on a tool's result.
        marks = "openrouter_max_cache_points" if service is OPENROUTER else "supports_cache"
        return message_formats.Recipient(
            sees_pictures=profile.get("supports_image_input", True),
            # Chat Completions has no place for them there, and neither has Gemini before version 3.
            takes_pictures_in_results=service is ANTHROPIC
            or self._quirks.uses_responses_api(self._choice)
            or bool(profile.get("google_supported_mime_types_in_tool_returns")),
            needs_cache_marks=bool(profile.get(marks)),
        )

    def _adapt_to(self, quirks: Quirks) -> None:
        if quirks != self._quirks:
            self._quirks = quirks
            if not self.ollama:
                self._model = build_model(self._choice, self._client, quirks)
            described = self._describe_model()
            self._recipient = replace(
                described, sees_pictures=described.sees_pictures and self._recipient.sees_pictures
            )

    def _suspects_pictures(self, error: Exception, messages: Sequence[Message], last_chance: bool) -> bool:
        if not (self._recipient.sees_pictures and pictures_in(messages)):
            return False
        # Not every server says why. A bare 500 may also be a passing fault, so that gets its retries first.
        status = diagnosis.status_of(error)
        unexplained = status in (400, 415, 422) or (status == 500 and last_chance)
        if unexplained and self._choice.service is COMPATIBLE and not self._has_taken_pictures:
            return not diagnosis.blames_context(error)
        return diagnosis.blames_pictures(error)

    async def _request(
        self,
        messages: Sequence[Message],
        tools: Sequence[ToolSpec],
        listener: Listener,
        recipient: message_formats.Recipient | None,
    ) -> FromModel:
        _responses.set([])
        await self._inspect()
        if self.ollama:
            self.ollama.prepare(messages, tools)
        response = await self._stream(messages, tools, listener, recipient or self._recipient)
        self._require_whole(response)
        reply = message_formats.reply_from(response, messages)
        return replace(reply, original=self._reasoning.keep(response, messages, tools))

    async def _inspect(self) -> None:
        if not self._inspected:
            async with asyncio.timeout(self._silence_seconds):
                self.ollama = await inspect_ollama(self._choice, self._client)
                self._is_free = (
                    self.ollama.runs_here if self.ollama else await runs_its_own_models(self._choice, self._client)
                )
            self._inspected = True
            if self.ollama:
                self._model = build_model(
                    replace(self._choice, provider=OLLAMA.id), self.ollama.chat_client(self._client)
                )
                self._recipient = replace(self._recipient, sees_pictures=self.ollama.sees_pictures)

    async def _stream(
        self,
        messages: Sequence[Message],
        tools: Sequence[ToolSpec],
        listener: Listener,
        recipient: message_formats.Recipient,
    ) -> ModelResponse:
        # Caching up to the very end would pay to store a page that is never sent again.
        all_lasting = not any(isinstance(message, FromUser) and message.fleeting for message in messages)
        request = model_request_stream(
            self._model,
            message_formats.request_messages(messages, recipient),
            model_request_parameters=message_formats.request_parameters(messages, tools),
            model_settings=ModelSettings(
                cache={"messages": all_lasting and self._choice.service is not OPENROUTER},
                max_retries=0,
                # The SDKs have ten-minute limits of their own, which must not come before the one below.
                timeout=self._silence_seconds + 600,
            )
            | settings_for_pictures(self._choice, pictures_in(messages)),
            instrument=False,
        )
        stream: StreamedResponse | None = None
        written = ""
        try:
            async with asyncio.timeout(self._silence_seconds) as deadline, request as stream:
                async for _ in stream:
                    deadline.reschedule(asyncio.get_running_loop().time() + self._silence_seconds)
                    if (text := message_formats.text_of(stream.get())) != written:
                        listener.on_text(written := text)
                return stream.get()
        finally:
            if stream is not None:
                self._adapt_to(self._quirks.after_reply(self._choice, stream.get(), self._http_response))
                listener.on_usage(self._usage(stream.get()))
            # Google's SDK leaves an abandoned stream open, and the model would go on writing at the person's cost.
            if self._http_response:
                await self._http_response.aclose()

    def _require_whole(self, response: ModelResponse) -> None:
        if response.finish_reason == "content_filter":
            raise diagnosis.declined(self._choice)
        if response.finish_reason == "length":
            what = f"The reply from {self._choice.model} was cut off at its length limit"
            raise RequestError(what, "ask for less at once, or use a model with a larger context", pauses=(0,))
        if not (message_formats.text_of(response) or response.tool_calls):
            raise ModelEmptyResponseError(self._choice.model, "The reply had no text and no call.")
        if response.state != "complete" or response.finish_reason == "error":
            raise failures.cut_off(self._choice)

    def _usage(self, response: ModelResponse) -> Usage:
        tokens = response.usage
        response = replace(response, model_name=self._quirks.served_model or response.model_name)
        dollars = 0.0 if self._is_free else dollars_for(response)
        return Usage(self._choice.model, tokens.input_tokens, tokens.cache_read_tokens, tokens.output_tokens, dollars)


def _empty_replies_to(messages: Sequence[Message]) -> int:
    unanswered, times = _unanswered.get()
    return times if unanswered is messages else 0


def _reminder(messages: Sequence[Message]) -> list[FromUser]:
    """A model that has chosen to say nothing would choose so again, given the same request."""
    times = _empty_replies_to(messages)
    what = "Your last reply was" if times == 1 else f"Your last {times} replies were"
    return [FromUser((f"({what} empty. Please go on, with a tool call or in words.)",))] if times else []


def _no_responses_api(choice: Choice) -> RequestError:
    what = f"{choice.model} can call tools only through the Responses API, which this address does not offer"
    return RequestError(what, "choose the provider OpenAI or Azure OpenAI, or another model", needs_setup=True)
