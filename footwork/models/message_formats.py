"""Footwork's messages as pydantic-ai's, and a reply back again."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from uuid import uuid4

from pydantic import BaseModel
from pydantic_ai import messages as ai
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.tools import ToolDefinition

from footwork.core.arguments import ToolCall, ToolSpec
from footwork.models.protocol import FromModel, FromTools, FromUser, Instructions, Message, Picture

PICTURE_LEFT_OUT = "(A picture was left out here, because this model reads text only.)"


class _Original(BaseModel):
    author: str
    response: ai.ModelResponse


@dataclass(frozen=True)
class Recipient:
    """The model that a request is written for."""

    author: str
    """Reasoning is sent back only to the model that wrote it: no other can check its signature."""
    sees_pictures: bool
    needs_cache_marks: bool
    refused_originals: Collection[str] = ()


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
    conversation = [message for message in messages if not isinstance(message, Instructions)]
    marked = _cache_boundaries(conversation) if recipient.needs_cache_marks else set()
    result: list[ai.ModelMessage] = []
    pending: list[ai.ModelRequestPart] = []
    for index, message in enumerate(conversation):
        if index in marked and pending:
            pending.append(ai.UserPromptPart([ai.CachePoint()]))
        match message:
            case FromUser(parts):
                pending.append(ai.UserPromptPart(_user_content(parts, recipient)))
            case FromTools(results):
                pending += (
                    ai.ToolReturnPart(_legal_name(each.name), _encodable(each.text) or "(nothing)", each.call_id)
                    for each in results
                )
            case FromModel() if message.text.strip() or message.calls:
                result += [ai.ModelRequest(pending)] if pending else []
                result.append(_response(message, recipient))
                pending = []
    return [*result, ai.ModelRequest(pending)] if pending else result


def _cache_boundaries(conversation: Sequence[Message]) -> set[int]:
    """Where this request's lasting part ends, to be cached, and where the last one's ended, to be read."""
    fleeting = [index for index, each in enumerate(conversation) if isinstance(each, FromUser) and each.fleeting]
    if not fleeting:
        return set()
    replies = [index for index, each in enumerate(conversation[: fleeting[0]]) if isinstance(each, FromModel)]
    return {fleeting[0], *replies[-1:]}


def _user_content(parts: Sequence[str | Picture], recipient: Recipient) -> str | list[ai.UserContent]:
    content: list[ai.UserContent] = []
    for part in parts:
        if isinstance(part, Picture):
            picture = ai.BinaryContent(part.data, media_type=part.media_type)
            content.append(picture if recipient.sees_pictures else PICTURE_LEFT_OUT)
        elif part.strip():
            content.append(_encodable(part))
    texts = [part for part in content if isinstance(part, str)]
    # Some text-only servers take only a plain string, and Anthropic takes no empty one.
    return content if len(texts) < len(content) else "\n\n".join(texts) or "(nothing)"


def _response(message: FromModel, recipient: Recipient) -> ai.ModelResponse:
    response = _kept_response(message, recipient)
    if response is None:
        text = [ai.TextPart(_encodable(message.text))] if message.text.strip() else []
        calls = (ai.ToolCallPart(call.name, _encodable(call.arguments), call.id) for call in message.calls)
        response = ai.ModelResponse([*text, *calls])
    # pydantic-ai wraps malformed arguments in valid JSON itself, but sends a name as it is.
    for call in response.tool_calls:
        call.tool_name = _legal_name(call.tool_name)
    return response


def _kept_response(message: FromModel, recipient: Recipient) -> ai.ModelResponse | None:
    if message.original is None or message.original in recipient.refused_originals:
        return None
    try:
        original = _Original.model_validate_json(message.original)
    except ValueError:
        return None
    same_calls = [call.tool_call_id for call in original.response.tool_calls] == [call.id for call in message.calls]
    return original.response if same_calls and original.author == recipient.author else None


def _legal_name(name: str) -> str:
    """A tool name that every provider accepts, whatever the model made up."""
    name = re.sub(r"[^A-Za-z0-9_-]", "_", name)
    return (name if re.match("[A-Za-z_]", name) else f"_{name}")[:64]


def _encodable(text: str) -> str:
    """Text cut from a page can end in half an emoji, which UTF-8 cannot carry."""
    return text.encode(errors="replace").decode()


def text_of(response: ai.ModelResponse) -> str:
    return (response.text or "").strip()


def reply_from(response: ai.ModelResponse, history: Sequence[Message], author: str) -> FromModel:
    # Some local servers leave ids out, or count from zero in every reply.
    taken = {"", *(call.id for message in history if isinstance(message, FromModel) for call in message.calls)}
    calls = []
    for part in response.tool_calls:
        if part.tool_call_id in taken:
            part.tool_call_id = f"call_{uuid4().hex[:24]}"
        taken.add(part.tool_call_id)
        arguments = part.args if isinstance(part.args, str) and part.args else part.args_as_json_str()
        calls.append(ToolCall(part.tool_call_id, part.tool_name, arguments))
    # Gemini's signatures are details of a text or a call, and not parts of their own.
    worth_keeping = any(isinstance(part, ai.ThinkingPart) or part.provider_details for part in response.parts)
    original = _Original(author=author, response=response).model_dump_json() if worth_keeping else None
    return FromModel(text_of(response), tuple(calls), original)
