"""Footwork's messages as pydantic-ai's, and a reply back again."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from uuid import uuid4

from pydantic_ai import messages as ai
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.tools import ToolDefinition

from footwork.core.arguments import ToolCall, ToolSpec
from footwork.models.kept_reasoning import response_in
from footwork.models.protocol import (
    PICTURE_LEFT_OUT,
    PRESENT,
    FromModel,
    FromTools,
    FromUser,
    Instructions,
    Message,
    Picture,
)


@dataclass(frozen=True)
class Recipient:
    """The model that a request is written for."""

    sees_pictures: bool
    takes_pictures_in_results: bool
    needs_cache_marks: bool


def request_parameters(messages: Sequence[Message], tools: Sequence[ToolSpec]) -> ModelRequestParameters:
    instructions = [ai.InstructionPart(each.text) for each in messages if isinstance(each, Instructions) and each.text]
    definitions = [
        # Strict mode would make every optional argument required.
        ToolDefinition(
            name=tool.name, description=tool.description, parameters_json_schema=tool.parameters, strict=False
        )
        for tool in tools
    ]
    return ModelRequestParameters(function_tools=definitions, instruction_parts=instructions or None)


def request_messages(messages: Sequence[Message], recipient: Recipient) -> list[ai.ModelMessage]:
    """Every original in the messages is sent, so they must have passed `KeptReasoning.sendable`."""
    conversation = [message for message in messages if _is_sent_as_a_message(message)]
    now = next((n for n, each in enumerate(conversation) if isinstance(each, FromUser) and each.fleeting), None)
    history = conversation[:now]
    present = [each.parts for each in conversation[len(history) :] if isinstance(each, FromUser)]
    holder = _open_results(history) if present else None
    marked = _cache_boundaries(history) if present and recipient.needs_cache_marks else set()
    result: list[ai.ModelMessage] = []
    pending: list[ai.ModelRequestPart] = []
    for index, message in enumerate(history):
        match message:
            case FromUser(parts):
                pending.append(ai.UserPromptPart(_user_content(parts, recipient)))
            case FromTools():
                pending += _results(message, present.pop(0) if index == holder else (), recipient)
            case FromModel():
                result += [ai.ModelRequest(pending)] if pending else []
                result.append(_response(message))
                pending = []
        if index + 1 in marked and pending:
            pending.append(ai.UserPromptPart([ai.CachePoint()]))
    if present:
        pending.append(ai.UserPromptPart(_user_content([part for parts in present for part in parts], recipient)))
    return [*result, ai.ModelRequest(pending)] if pending else result


def _is_sent_as_a_message(message: Message) -> bool:
    if isinstance(message, FromModel):
        return bool(message.text.strip() or message.calls)
    return not isinstance(message, Instructions)


def _latest_reply(history: Sequence[Message]) -> int:
    return max((index for index, each in enumerate(history) if isinstance(each, FromModel)), default=0)


def _open_results(history: Sequence[Message]) -> int | None:
    """The place of the results that the model has yet to answer.

    The page goes inside them. Models distrust what a tool returns, and user text after every result teaches them
    to end their turn and wait for it.
    """
    index = _latest_reply(history) + 1
    return index if index < len(history) and isinstance(history[index], FromTools) else None


def _cache_boundaries(history: Sequence[Message]) -> set[int]:
    """How many messages the next request will repeat, to be cached, and how many the last one cached, to be read."""

    def lasting(messages: Sequence[Message]) -> int:
        # Results lose their page in the next request, and not every provider takes a mark on the call before them.
        return len(messages) if _open_results(messages) is None else _latest_reply(messages)

    return {lasting(history), lasting(history[: _latest_reply(history)])}


def _results(message: FromTools, present: Sequence[str | Picture], recipient: Recipient) -> list[ai.ModelRequestPart]:
    parts = [
        ai.ToolReturnPart(_legal_name(each.name), _encodable(each.text) or "(nothing)", each.call_id)
        for each in message.results
    ]
    if not present:
        return [*parts]
    pictures = [part for part in present if isinstance(part, Picture) and recipient.sees_pictures]
    # One string, since a list of them would be sent as JSON, with every quote of the page escaped.
    text = f"{parts[-1].content}{PRESENT}{_user_content([part for part in present if part not in pictures], recipient)}"
    if pictures and recipient.takes_pictures_in_results:
        return [*parts[:-1], replace(parts[-1], content=[text, *map(_binary, pictures)])]
    after = [ai.UserPromptPart([*map(_binary, pictures)])] if pictures else []
    return [*parts[:-1], replace(parts[-1], content=text), *after]


def _binary(picture: Picture) -> ai.BinaryContent:
    return ai.BinaryContent(picture.data, media_type=picture.media_type)


def _user_content(parts: Sequence[str | Picture], recipient: Recipient) -> str | list[ai.UserContent]:
    content: list[ai.UserContent] = []
    for part in parts:
        if isinstance(part, Picture):
            content.append(_binary(part) if recipient.sees_pictures else PICTURE_LEFT_OUT)
        elif part.strip():
            content.append(_encodable(part))
    texts = [part for part in content if isinstance(part, str)]
    # Some text-only servers take only a plain string, and Anthropic takes no empty one.
    return content if len(texts) < len(content) else "\n\n".join(texts) or "(nothing)"


def _response(message: FromModel) -> ai.ModelResponse:
    if message.original:
        response = response_in(message.original)
    else:
        text = [ai.TextPart(_encodable(message.text))] if message.text.strip() else []
        calls = (ai.ToolCallPart(call.name, _encodable(call.arguments), call.id) for call in message.calls)
        response = ai.ModelResponse([*text, *calls])
    # pydantic-ai wraps malformed arguments in valid JSON itself, but sends a name as it is.
    for call in response.tool_calls:
        call.tool_name = _legal_name(call.tool_name)
    return response


def _legal_name(name: str) -> str:
    """A tool name that every provider accepts, whatever the model made up."""
    name = re.sub(r"[^A-Za-z0-9_-]", "_", name)
    return (name if re.match("[A-Za-z_]", name) else f"_{name}")[:64]


def _encodable(text: str) -> str:
    """Text cut from a page can end in half an emoji, which UTF-8 cannot carry."""
    return text.encode(errors="replace").decode()


def text_of(response: ai.ModelResponse) -> str:
    return (response.text or "").strip()


def reply_from(response: ai.ModelResponse, history: Sequence[Message]) -> FromModel:
    """Also mends the ids of the calls in the response."""
    # Some local servers leave ids out, or count from zero in every reply.
    taken = {"", *(call.id for message in history if isinstance(message, FromModel) for call in message.calls)}
    calls = []
    for part in response.tool_calls:
        if part.tool_call_id in taken:
            part.tool_call_id = f"call_{uuid4().hex[:24]}"
        taken.add(part.tool_call_id)
        arguments = part.args if isinstance(part.args, str) and part.args else part.args_as_json_str()
        calls.append(ToolCall(part.tool_call_id, part.tool_name, arguments))
    return FromModel(text_of(response), tuple(calls))
