"""AutoGen's model client, over any Footwork model."""

import asyncio
import base64
import hashlib
from collections.abc import AsyncGenerator, Callable, Mapping, Sequence
from dataclasses import replace
from io import BytesIO
from typing import Any, Literal

from autogen_core import CancellationToken, FunctionCall, Image
from autogen_core.models import (
    AssistantMessage,
    ChatCompletionClient,
    CreateResult,
    LLMMessage,
    ModelCapabilities,
    ModelFamily,
    ModelInfo,
    RequestUsage,
    SystemMessage,
    UserMessage,
)
from autogen_core.tools import Tool, ToolSchema
from PIL import Image as PillowImage
from pydantic import BaseModel

from footwork.core.arguments import ToolCall, ToolResult, ToolSpec
from footwork.core.events import Journal, ModelCalled, Notice, TextStreamed
from footwork.models.protocol import (
    FromModel,
    FromTools,
    FromUser,
    Instructions,
    Listener,
    Message,
    Model,
    Picture,
    Usage,
)
from footwork.models.retry_fallback import BeforeRequest
from footwork.models.structured_output import reply_in_json

FLEETING = "this_moment"
"""The source of a message that the next request will not repeat."""

_CHARACTERS_PER_TOKEN = 4
_USUAL_CONTEXT = 128_000
Rewrite = Callable[[Sequence[LLMMessage]], Sequence[LLMMessage]]


class EncodedImage(Image):
    """Keeps the bytes it was given. AutoGen's own class decodes each image, and sends it as a far larger PNG."""

    def __init__(self, picture: Picture) -> None:
        self.picture = picture
        self.image = PillowImage.open(BytesIO(picture.data))

    def to_base64(self) -> str:
        return base64.b64encode(self.picture.data).decode()


class ModelClient(ChatCompletionClient):
    """One agent's model, as AutoGen calls it. Calls, costs, retries and streamed text go to the run's journal.

    AutoGen's messages have no place for reasoning signatures, so `originals` keeps each provider's own reply
    under a digest of what AutoGen will send back.
    """

    def __init__(
        self,
        model: Model,
        journal: Journal,
        originals: dict[str, str],
        *,
        shows_text: bool = True,
        rewrite: Rewrite = list,
        before: BeforeRequest | None = None,
    ) -> None:
        self.before = before
        """What the model awaits ahead of each request, which an agent's other clients must await too."""
        self._model = model
        self._journal = journal
        self._originals = originals
        self._shows_text = shows_text
        self._last = self._total = RequestUsage(0, 0)
        self._rewrite = rewrite

    def rewriting(self, rewrite: Rewrite) -> "ModelClient":
        """The same model with each request rewritten, for an agent of AutoGen's that lacks the conversation."""
        return ModelClient(
            self._model,
            self._journal,
            self._originals,
            shows_text=self._shows_text,
            rewrite=rewrite,
            before=self.before,
        )

    def beside(self, journal: Journal) -> "ModelClient":
        """The same model, for one of several that write at once, whose drafts would be mingled."""
        return ModelClient(self._model, journal, {}, shows_text=False, before=self.before)

    async def create(self, messages: Sequence[LLMMessage], **options: Any) -> CreateResult:
        return await self._start(messages, lambda _: None, **options)

    async def create_stream(
        self, messages: Sequence[LLMMessage], **options: Any
    ) -> AsyncGenerator[str | CreateResult, None]:
        texts: asyncio.Queue[str | None] = asyncio.Queue()
        request = self._start(messages, texts.put_nowait, **options)
        request.add_done_callback(lambda _: texts.put_nowait(None))
        try:
            before = ""
            while (text := await texts.get()) is not None:
                if chunk := text.removeprefix(before):
                    yield chunk
                before = text
            yield await request
        finally:
            request.cancel()

    def _start(
        self,
        messages: Sequence[LLMMessage],
        on_text: Callable[[str], None],
        *,
        tools: Sequence[Tool | ToolSchema] = (),
        tool_choice: Tool | Literal["auto", "required", "none"] = "auto",
        json_output: bool | type[BaseModel] | None = None,
        extra_create_args: Mapping[str, Any] = {},
        cancellation_token: CancellationToken | None = None,
    ) -> asyncio.Task[CreateResult]:
        # Some models refuse to be forced, so a demand for a tool only narrows what is offered.
        offered = [] if tool_choice == "none" else tools if isinstance(tool_choice, str) else [tool_choice]
        request = asyncio.create_task(self._request(messages, [_tool(tool) for tool in offered], on_text, json_output))
        if cancellation_token:
            cancellation_token.link_future(request)
        return request

    async def _request(
        self,
        messages: Sequence[LLMMessage],
        tools: list[ToolSpec],
        on_text: Callable[[str], None],
        json_output: bool | type[BaseModel] | None,
    ) -> CreateResult:
        def hear_text(text: str) -> None:
            on_text(text)
            if self._shows_text:
                self._journal.emit(TextStreamed(text=text))

        history = self._with_originals([_message(message) for message in self._rewrite(messages)])
        listener = Listener(hear_text, lambda text: self._journal.emit(Notice(text=text)), self._count)
        if json_output:
            # A draft may yet be sent back, so only what has passed the check is streamed.
            quiet = replace(listener, on_text=lambda _: None)
            reply = await reply_in_json(
                self._model, history, tools, quiet, None if json_output is True else json_output
            )
            on_text(reply.text)
        else:
            reply = await self._model.reply(history, tools, listener)
        if reply.original:
            self._originals[_digest(reply)] = reply.original
        calls = [FunctionCall(call.id, call.arguments, call.name) for call in reply.calls]
        return CreateResult(
            finish_reason="function_calls" if calls else "stop",
            content=calls or reply.text,
            thought=reply.text if calls and reply.text else None,
            usage=self._last,
            cached=False,
        )

    def _with_originals(self, history: list[Message]) -> list[Message]:
        still_sent = {_digest(message) for message in history if isinstance(message, FromModel)}
        for digest in self._originals.keys() - still_sent:
            del self._originals[digest]
        return [
            replace(message, original=self._originals.get(_digest(message)))
            if isinstance(message, FromModel)
            else message
            for message in history
        ]

    def _count(self, usage: Usage) -> None:
        self._last = RequestUsage(usage.input_tokens, usage.output_tokens)
        self._total = RequestUsage(
            self._total.prompt_tokens + usage.input_tokens, self._total.completion_tokens + usage.output_tokens
        )
        self._journal.emit(ModelCalled(**vars(usage)))

    async def close(self) -> None:
        """The run owns the model, and closes it."""

    def actual_usage(self) -> RequestUsage:
        return self._last

    def total_usage(self) -> RequestUsage:
        return self._total

    def count_tokens(self, messages: Sequence[LLMMessage], *, tools: Sequence[Tool | ToolSchema] = ()) -> int:
        """An estimate: exact counts need a download for each provider."""
        size = sum(len(str(message.content)) for message in messages) + sum(len(str(_tool(tool))) for tool in tools)
        return size // _CHARACTERS_PER_TOKEN

    def remaining_tokens(self, messages: Sequence[LLMMessage], *, tools: Sequence[Tool | ToolSchema] = ()) -> int:
        return _USUAL_CONTEXT - self.count_tokens(messages, tools=tools)

    @property
    def capabilities(self) -> ModelCapabilities:
        return {"vision": True, "function_calling": True, "json_output": True}

    @property
    def model_info(self) -> ModelInfo:
        # Images are always accepted here; the model layer leaves them out for a model that cannot see.
        return {
            **self.capabilities,
            "family": ModelFamily.UNKNOWN,
            "structured_output": True,
            "multiple_system_messages": True,
        }


def as_schema(tool: ToolSpec) -> ToolSchema:
    parameters: Any = tool.parameters
    return ToolSchema(name=tool.name, description=tool.description, parameters=parameters)


def _tool(tool: Tool | ToolSchema) -> ToolSpec:
    schema = tool if isinstance(tool, dict) else tool.schema
    parameters = dict(schema.get("parameters") or {"type": "object", "properties": {}})
    return ToolSpec(schema["name"], schema.get("description", ""), parameters)


def _message(message: LLMMessage) -> Message:
    match message:
        case SystemMessage():
            return Instructions(message.content)
        case UserMessage(content=content):
            parts = [content] if isinstance(content, str) else content
            return FromUser(tuple(map(_part, parts)), fleeting=message.source == FLEETING)
        case AssistantMessage(content=content):
            if isinstance(content, str):
                return FromModel(content)
            return FromModel(message.thought or "", tuple(ToolCall(c.id, c.name, c.arguments) for c in content))
    return FromTools(tuple(ToolResult(result.call_id, result.name, result.content) for result in message.content))


def _part(part: str | Image) -> str | Picture:
    if isinstance(part, EncodedImage):
        return part.picture
    return part if isinstance(part, str) else Picture(base64.b64decode(part.to_base64()), "image/png")


def _digest(reply: FromModel) -> str:
    return hashlib.sha256(repr((reply.text, reply.calls)).encode()).hexdigest()[:24]
