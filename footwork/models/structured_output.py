"""Replies in JSON. It is asked for in words and checked here, since not every server can be held to a schema."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import BaseModel, ValidationError

from footwork.core.arguments import ToolSpec
from footwork.core.errors import FootworkError
from footwork.models.protocol import FromModel, FromUser, Instructions, Listener, Message, Model

_TRIES = 2
_MOST_STARTS = 200
_MOST_PROBLEMS = 10


class UnfitReplyError(Exception):
    """The text tells the model what to change."""


async def reply_in_json(
    model: Model,
    messages: Sequence[Message],
    tools: Sequence[ToolSpec],
    listener: Listener,
    shape: type[BaseModel] | None,
) -> FromModel:
    """Calls to the tools, or else JSON that fits. A reply that does not fit is sent back once, with its faults."""
    sent = [*messages, Instructions(_request_for(shape))]
    for _ in range(_TRIES):
        reply = await model.reply(sent, tools, listener)
        if reply.calls and tools:
            return reply
        try:
            return FromModel(json_in(reply.text, shape))
        except UnfitReplyError as error:
            problem = str(error)
        sent = [
            *sent,
            FromModel(reply.text),
            FromUser((f"That reply cannot be used: {problem}. Send the JSON again.",)),
        ]
    raise FootworkError(f"{model.name} would not reply in the form that was asked for ({problem}); try another model.")


def _request_for(shape: type[BaseModel] | None) -> str:
    """None stands for any JSON object."""
    request = "When you reply in text, reply with JSON and nothing else"
    if shape is None:
        return f"{request}: one object."
    return f"{request}. It must fit this JSON schema:\n{json.dumps(shape.model_json_schema(), ensure_ascii=False)}"


def json_in(reply: str, shape: type[BaseModel] | None) -> str:
    """The reply's last JSON that fits, without the fence or the words that models put round it."""
    problem = ""
    for text, value in reversed(list(_values_in(reply))):
        try:
            if shape:
                shape.model_validate_json(text)
            if shape or isinstance(value, dict):
                return str(text)
        except ValidationError as error:
            if isinstance(value, dict) or not problem:
                found = error.errors()[:_MOST_PROBLEMS]
                problem = "; ".join(f"{'.'.join(map(str, each['loc'])) or 'JSON'}: {each['msg']}" for each in found)
    raise UnfitReplyError(problem or "it holds no valid JSON object")


def _values_in(reply: str) -> Iterator[tuple[str, Any]]:
    """The outermost ones. A part of a value that is broken or cut off must not pass for the whole."""
    decoder, start, opening = json.JSONDecoder(), 0, re.compile(r"[{\[]")
    try:
        yield reply.strip(), json.loads(reply)
        return
    except (ValueError, RecursionError):
        pass
    for _ in range(_MOST_STARTS):
        if not (found := opening.search(reply, start)):
            return
        try:
            value, start = decoder.raw_decode(reply, found.start())
        except json.JSONDecodeError:
            start = _end_of_brackets(reply, found.start())
        except (ValueError, RecursionError):
            return
        else:
            yield reply[found.start() : start], value


def _end_of_brackets(reply: str, start: int) -> int:
    depth = 0
    for found in re.finditer(r'"(?:[^"\\]|\\.)*+"?|[{}\[\]]', reply[start:], re.DOTALL):
        depth += (found[0] in ("{", "[")) - (found[0] in ("}", "]"))
        if not depth:
            return start + found.end()
    return len(reply)
