"""What Ollama keeps quiet about: it drops pictures and the start of a long prompt without a word."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import httpx2

from footwork.core.arguments import ToolSpec
from footwork.models import failures
from footwork.models.choice import Choice, is_local
from footwork.models.failures import RequestError
from footwork.models.protocol import FromUser, Message, pictures_in, text_in
from footwork.models.providers import COMPATIBLE, OLLAMA, OPENAI
from footwork.models.transport import key_headers

ROOM_FOR_REPLY = 512
_ADVISED_CONTEXT = 32768
_TOKENS_PER_PICTURE = 1500
_TOKENS_PER_MESSAGE = 8
_PROBE_SECONDS = 3
# Roughly a token: a short run of letters, or any other sign.
_TOKEN = re.compile(r"[A-Z]?[a-z]{1,6}|[A-Z]{1,2}|[\"':,{}\[\]]{1,2}|\S|\s{2,8}|\n")


@dataclass(frozen=True)
class OllamaModel:
    name: str
    sees_pictures: bool
    calls_tools: bool
    runs_here: bool
    context: int | None
    """What it is loaded with, which is usually far less than it could take."""
    largest_context: int | None
    context_is_in_modelfile: bool

    def require_room(self, tokens: int) -> None:
        if self.context is None or tokens <= self.context:
            return
        wanted = max(_ADVISED_CONTEXT, 1 << tokens.bit_length())
        wanted = min(wanted, self.largest_context or wanted)
        if wanted < tokens:
            advice = "choose a model with a larger context"
        elif self.context_is_in_modelfile:
            advice = f"set `PARAMETER num_ctx {wanted}` in its Modelfile and create it again"
        else:
            advice = (
                "raise Context length in Ollama's settings, "
                f"or quit Ollama and start it again with OLLAMA_CONTEXT_LENGTH={wanted}"
            )
        what = f"Ollama runs {self.name} with a context of {self.context:,} tokens, too small for this chat and a page"
        raise RequestError(what, advice)


async def inspect_ollama(choice: Choice, client: httpx2.AsyncClient) -> OllamaModel | None:
    """Load the model and ask about it. None if the server is not Ollama."""
    root, headers = choice.address.removesuffix("/v1"), key_headers(choice)
    if choice.service is not OLLAMA and not await _is_ollama(choice, client, root):
        return None
    response = await client.post(f"{root}/api/show", json={"model": choice.model}, headers=headers)
    if not (details := _json(response)).get("details"):
        return None  # The chat request that follows will say what is wrong, if anything is.
    capabilities = details.get("capabilities", ["vision", "tools"])
    runs_here = not details.get("remote_host") and httpx2.URL(root).host != "ollama.com"
    context = None
    if runs_here:
        # With no prompt this only loads the model; its context is not known before that.
        await client.post(f"{root}/api/generate", json={"model": choice.model}, headers=headers)
        running = _json(await client.get(f"{root}/api/ps", headers=headers)).get("models") or []
        names = (choice.model.lower(), f"{choice.model.lower()}:latest")
        # Two names for the same weights share one loaded model, listed under either.
        named = [each for each in running if each.get("name", "").lower() in names] or running
        context = min((each["context_length"] for each in named if each.get("context_length")), default=None)
    facts = details.get("model_info") or {}
    return OllamaModel(
        name=choice.model,
        sees_pictures="vision" in capabilities,
        calls_tools="tools" in capabilities,
        runs_here=runs_here,
        context=context,
        largest_context=facts.get(f"{facts.get('general.architecture')}.context_length"),
        context_is_in_modelfile="num_ctx" in details.get("parameters", ""),
    )


async def _is_ollama(choice: Choice, client: httpx2.AsyncClient, root: str) -> bool:
    """Asks with a GET, because an unknown server may take any POST for a request to its model."""
    if choice.service not in (COMPATIBLE, OPENAI) or not (is_local(root) or root.endswith(":11434")):
        return False
    try:
        response = await client.get(f"{root}/api/ps", headers=key_headers(choice), timeout=_PROBE_SECONDS)
    except (httpx2.ReadTimeout, httpx2.ReadError, httpx2.RemoteProtocolError):
        return False
    return isinstance(_json(response).get("models"), list)


def _json(response: httpx2.Response) -> dict[str, Any]:
    try:
        value = response.json() if response.is_success else None
    except ValueError:
        return {}
    return value if isinstance(value, dict) else {}


def check_request(model: OllamaModel, choice: Choice, messages: Sequence[Message], tools: Sequence[ToolSpec]) -> None:
    if tools and not model.calls_tools:
        raise failures.no_tools(choice)
    model.require_room(estimate_tokens(messages, tools, with_pictures=model.sees_pictures) + ROOM_FOR_REPLY)


async def check_reply(
    model: OllamaModel,
    client: httpx2.AsyncClient,
    sent: httpx2.Request,
    messages: Sequence[Message],
    tools: Sequence[ToolSpec],
    tokens_used: int,
) -> None:
    """The estimate can be a third too low, so find out whether the prompt was cut after all."""
    if model.context is None:
        return
    could_be_cut = 2 * estimate_tokens(messages, tools, with_pictures=model.sees_pictures) > model.context
    # One long message is cut to fill the context exactly. Of several, the oldest are dropped whole.
    if tokens_used >= model.context or (could_be_cut and await _lost_first_message(client, sent, messages)):
        model.require_room(model.context + 1)


async def _lost_first_message(client: httpx2.AsyncClient, sent: httpx2.Request, messages: Sequence[Message]) -> bool:
    """Ask for the prompt that Ollama made of this request. A version that cannot tell writes one token instead."""
    body = {**json.loads(sent.content), "stream": False, "max_tokens": 1, "_debug_render_only": True}
    response = await client.post(sent.url, json=body, headers={"authorization": sent.headers["authorization"]})
    prompt = (_json(response).get("_debug_info") or {}).get("rendered_template")
    asked = [message for message in messages if isinstance(message, FromUser)]
    # Letters and spaces alone, which no template escapes.
    phrase = max(re.findall(r"\w[\w ]*\w", text_in(asked[:1])), key=len, default="")
    if not (prompt and phrase):
        return False
    return bool(prompt.count(phrase) < text_in(asked).count(phrase))


def estimate_tokens(messages: Sequence[Message], tools: Sequence[ToolSpec], *, with_pictures: bool) -> int:
    """Ollama has no way to count tokens short of running the prompt."""
    text = text_in(messages) + "".join(json.dumps([tool.name, tool.description, tool.parameters]) for tool in tools)
    rare_signs = (len(text.encode(errors="replace")) - len(text)) // 3
    pictures = len(pictures_in(messages)) * _TOKENS_PER_PICTURE if with_pictures else 0
    return len(_TOKEN.findall(text)) + rare_signs + pictures + _TOKENS_PER_MESSAGE * (len(messages) + 2 * len(tools))
