"""An AutoGen model client that a team names, as a model that any of Footwork's agents can use."""

import asyncio
import inspect
import sys
from collections.abc import Sequence
from contextlib import aclosing, suppress
from pathlib import Path
from types import ModuleType
from typing import Any
from uuid import uuid4

from autogen_core import FunctionCall, Image
from autogen_core.models import (
    AssistantMessage,
    ChatCompletionClient,
    CreateResult,
    FunctionExecutionResult,
    FunctionExecutionResultMessage,
    LLMMessage,
    SystemMessage,
    UserMessage,
)

from footwork.core.arguments import ToolCall, ToolSpec
from footwork.core.errors import FootworkError
from footwork.core.secret_patterns import environment_secrets, hide_keys
from footwork.core.yaml_files import read_text
from footwork.models.failures import in_words
from footwork.models.protocol import (
    PICTURE_LEFT_OUT,
    PRESENT,
    FromModel,
    FromTools,
    FromUser,
    Instructions,
    Listener,
    Message,
    Picture,
)
from footwork.models.retry_fallback import BeforeRequest
from footwork.models.tool_schemas import portable
from footwork.teams.foreign_calls import ForeignCalls, counted, keys_of, name_of
from footwork.teams.model_client import EncodedImage, as_schema
from footwork.teams.parts.loading import describe_unmade, load_component, load_named
from footwork.tools.list_tools import COMPONENT_FILE

_CLOSING_SECONDS = 5
_UNFINISHED = {"length": "was cut off at its length limit", "content_filter": "was held back by a content filter"}


class ForeignModel:
    def __init__(
        self, client: ChatCompletionClient, silence_seconds: float, before: BeforeRequest, *, is_shared: bool
    ) -> None:
        """A shared client also serves other runs, so it stays open."""
        self.name = name_of(client)
        self.keys = keys_of(client)
        self._client = client
        self._silence_seconds = silence_seconds
        self._before = before
        self._is_shared = is_shared

    async def aclose(self) -> None:
        if not self._is_shared:
            # The run has its result by now, which a fault here must not take away.
            with suppress(Exception):
                await asyncio.wait_for(self._client.close(), _CLOSING_SECONDS)

    async def reply(self, messages: Sequence[Message], tools: Sequence[ToolSpec], listener: Listener) -> FromModel:
        await self._before()
        calls = ForeignCalls(self._client, listener.on_usage)
        try:
            with counted():
                async with asyncio.timeout(self._silence_seconds) as deadline:
                    result = await self._request(calls, messages, tools, listener, deadline)
        except FootworkError:
            raise
        except TimeoutError:
            raise FootworkError(
                f"The model client for {self.name} timed out after {in_words(self._silence_seconds)} of silence; "
                "try again, or allow a slow model longer with FOOTWORK_MODEL_TIMEOUT."
            ) from None
        except (Exception, SystemExit) as error:
            raise FootworkError(calls.describe(error)) from None
        reply = _reply_from(result, messages) if result else FromModel()
        fault = _UNFINISHED.get(result.finish_reason) if result else None
        if fault or not (reply.text or reply.calls):
            raise FootworkError(f"The reply from {self.name} {fault or 'was empty'}; try again.")
        listener.on_text(reply.text)
        return reply

    async def _request(
        self,
        calls: ForeignCalls,
        messages: Sequence[Message],
        tools: Sequence[ToolSpec],
        listener: Listener,
        deadline: asyncio.Timeout,
    ) -> CreateResult | None:
        client, able = self._client, self._client.model_info
        sent = _as_autogens(messages, sees_pictures=able.get("vision", False))
        offered = [as_schema(portable(tool)) for tool in tools] if able.get("function_calling") else []
        written, result = "", None
        if not inspect.iscoroutinefunction(client.create_stream):
            with suppress(NotImplementedError):
                async with aclosing(calls.stream(client.create_stream, sent, tools=offered)) as chunks:
                    async for chunk in chunks:
                        deadline.reschedule(asyncio.get_running_loop().time() + self._silence_seconds)
                        if isinstance(chunk, str):
                            listener.on_text((written := written + chunk).strip())
                        else:
                            result = chunk
                return result
        # Not every client can stream.
        return await calls.create(client.create, sent, tools=offered)


def _as_autogens(messages: Sequence[Message], *, sees_pictures: bool) -> list[LLMMessage]:
    # Most clients take only one system message.
    instructions = "\n\n".join(each.text for each in messages if isinstance(each, Instructions) and each.text)
    sent: list[LLMMessage] = [SystemMessage(content=instructions)] if instructions else []
    for message in messages:
        match message:
            case FromUser(parts):
                unseen = (
                    PICTURE_LEFT_OUT if isinstance(part, Picture) and not sees_pictures else part for part in parts
                )
                text = "\n\n".join(part for part in unseen if isinstance(part, str))
                images = [EncodedImage(part) for part in parts if isinstance(part, Picture) and sees_pictures]
                if message.fleeting and sent and isinstance(sent[-1], FunctionExecutionResultMessage):
                    # The page goes inside the results, as it does for any model.
                    sent[-1].content[-1].content += PRESENT + text
                    text = ""
                content: list[str | Image] = [*([text] if text else []), *images]
                if content:
                    sent.append(UserMessage(content=content if images else text, source="user"))
            case FromModel(text, calls) if calls:
                made = [FunctionCall(each.id, each.arguments, each.name) for each in calls]
                sent.append(AssistantMessage(content=made, thought=text or None, source="assistant"))
            case FromModel(text) if text.strip():
                sent.append(AssistantMessage(content=text, source="assistant"))
            case FromTools(results):
                told = [
                    FunctionExecutionResult(call_id=each.call_id, name=each.name, content=each.text) for each in results
                ]
                sent.append(FunctionExecutionResultMessage(content=told))
    return sent


def _reply_from(result: CreateResult, history: Sequence[Message]) -> FromModel:
    if isinstance(result.content, str):
        return FromModel(result.content.strip())
    # Some servers leave ids out, or count from zero in every reply.
    taken = {"", *(call.id for message in history if isinstance(message, FromModel) for call in message.calls)}
    calls = []
    for call in result.content:
        calls.append(ToolCall(f"call_{uuid4().hex[:24]}" if call.id in taken else call.id, call.name, call.arguments))
        taken.add(calls[-1].id)
    return FromModel((result.thought or "").strip(), tuple(calls))


async def open_client(folder: Path, reference: str, silence_seconds: float, before: BeforeRequest) -> ForeignModel:
    """`reference` is a component's JSON file, or a client or its factory, as FILE.py:NAME or as a dotted path."""
    filled: list[str] = []
    try:
        made, is_shared = await asyncio.to_thread(_make, folder, reference, filled)
        client = await made if inspect.isawaitable(made) else made
    except (Exception, SystemExit) as error:
        why = f"The model client {reference} could not be made: {describe_unmade(error, folder)}."
        told = str(error) if isinstance(error, FootworkError) else why
        raise FootworkError(hide_keys(told, [*environment_secrets(), *filled])) from None
    if not isinstance(client, ChatCompletionClient):
        raise FootworkError(f"{reference} must be an AutoGen ChatCompletionClient, or a function that returns one.")
    return ForeignModel(client, silence_seconds, before, is_shared=is_shared)


def _make(folder: Path, reference: str, filled: list[str]) -> tuple[object, bool]:
    """The client, and whether other runs have the same one. Blocks."""
    if COMPONENT_FILE.fullmatch(reference):
        return load_component(folder / reference, filled.extend), False
    found = load_named(folder, reference)
    if not isinstance(found, ChatCompletionClient):
        return found() if callable(found) else found, False
    # A module outlives the run, and a client that has been closed is of no use to the next.
    place, colon, name = reference.rpartition(":" if ":" in reference else ".")
    holder = sys.modules[str(load_named(folder, f"{place}{colon}__name__"))]
    fresh = _run_again(holder).get(name, found)
    return fresh, fresh is found


def _run_again(module: ModuleType) -> dict[str, Any]:
    file = module.__file__ or ""
    names = {"__name__": module.__name__, "__file__": file, "__package__": module.__package__}
    if file.endswith(".py"):
        exec(compile(read_text(Path(file)), file, "exec", dont_inherit=True), names)
    return names
