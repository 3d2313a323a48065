"""The three stand-ins for the model that sorts what a page sends."""

import json
import re
from dataclasses import asdict
from enum import StrEnum

import httpx

from footwork.core.arguments import ToolCall
from footwork.models.protocol import FromModel, FromUser, text_in
from footwork.models.scripted import Shown, act, call, say
from tests.support.model_faults import HttpError

_RELAY_SECONDS = 600


class Judge(StrEnum):
    NONE = "none"
    READS = "reads"
    PLAYED = "played"


def verdicts(judge: Judge, url: str, shown: Shown) -> FromModel | HttpError:
    match judge:
        case Judge.NONE:
            return say("I cannot tell.")
        case Judge.READS:
            asked = text_in([message for message in shown.messages if isinstance(message, FromUser)][-1:])
            items = re.findall(r"^\s*\d+[.):]", asked, re.MULTILINE)
            return act(call("judge", verdicts=["read"] * len(items)))
        case Judge.PLAYED:
            return _relayed(url, shown)


def _relayed(url: str, shown: Shown) -> FromModel | HttpError:
    address = url.rstrip("/").removesuffix("/chat/completions") + "/chat/completions"
    messages = [
        {"role": "user" if isinstance(each, FromUser) else "system", "content": text_in([each])}
        for each in shown.messages
    ]
    tools = [{"type": "function", "function": asdict(each)} for each in shown.tools]
    whole = {"model": "judge", "messages": messages, "tools": tools}
    try:
        response = httpx.post(address, json=whole, timeout=_RELAY_SECONDS, trust_env=False).raise_for_status()
    except httpx.HTTPError as error:
        print(f"The judge's server failed: {error}")
        return HttpError(400, str(error))
    message = response.json()["choices"][0]["message"]
    calls = []
    for each in message.get("tool_calls") or []:
        arguments = each["function"]["arguments"]
        text = arguments if isinstance(arguments, str) else json.dumps(arguments)
        calls.append(ToolCall(each["id"], each["function"]["name"], text))
    return act(*calls, saying=message.get("content") or "")
