"""Listing a provider's models and testing one, for the form that sets up a model. Quick to import."""

import asyncio
import re
from contextlib import aclosing
from dataclasses import dataclass
from typing import Any

import httpx2

from footwork.core.arguments import ToolSpec
from footwork.core.settings import Settings
from footwork.models import failures
from footwork.models.choice import Choice
from footwork.models.failures import RequestError
from footwork.models.protocol import FromUser, Listener
from footwork.models.providers import ANTHROPIC, AZURE, AZURE_CHAT, GEMINI, OPENAI
from footwork.models.retry_fallback import ConnectedModel
from footwork.models.transport import key_headers, open_client

_LIST_SECONDS = 15
_SMALLEST_USEFUL_CONTEXT = 8192
"""The tools, the instructions and one page."""
_NOT_FOR_CHAT = re.compile(
    r"embed|rerank|moderation|whisper|transcribe|\btts\b|audio|realtime|\blive\b|image|dall-e|sora|\bveo\b"
    r"|\bsearch\b|deep-research|computer-use|robotics|davinci|babbage|turbo-instruct|\bbge\b|minilm",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class ModelList:
    names: list[str]
    """Empty when the provider does not say, and the person has to type a name."""
    suggested: str
    """Empty when there is nothing to suggest."""


async def list_models(choice: Choice) -> ModelList:
    """The provider's chat models, newest first where it gives dates. The choice need not name a model."""
    choice = choice.checked(needs_model=False)
    # Azure lists what could be deployed, and not the deployments that requests must name.
    entries = [] if choice.service in (AZURE, AZURE_CHAT) else await _fetch_entries(choice)
    if isinstance(entries, RequestError):
        raise entries.for_person()
    entries.sort(key=lambda entry: -created if isinstance(created := entry.get("created"), int) else 0)
    names = list(dict.fromkeys(_name(entry) for entry in entries if _is_for_chat(entry, choice)))
    return ModelList(names, _suggest(names, choice))


async def _fetch_entries(choice: Choice) -> list[dict[str, Any]] | RequestError:
    paths = {ANTHROPIC: "/v1/models?limit=1000", GEMINI: "/v1beta/models?pageSize=1000"}
    url = choice.address + paths.get(choice.service, "/models")
    try:
        async with asyncio.timeout(_LIST_SECONDS), open_client(choice) as client:
            response = await client.get(url, headers=key_headers(choice))
    except (httpx2.HTTPError, httpx2.InvalidURL, TimeoutError):
        return failures.unreachable(choice)
    if response.status_code == 401 or (response.is_error and "API_KEY_INVALID" in response.text):
        return failures.refused_key(choice)
    # Any other trouble leaves the list empty. A key may be allowed to chat and not to list; the test call decides.
    try:
        body = response.json() if response.is_success else None
    except ValueError:
        return []
    entries = (body.get("data") or body.get("models")) if isinstance(body, dict) else body
    return [entry for entry in entries if isinstance(entry, dict)] if isinstance(entries, list) else []


def _name(entry: dict[str, Any]) -> str:
    return str(entry.get("id") or str(entry.get("name") or "").removeprefix("models/"))


def _is_for_chat(entry: dict[str, Any], choice: Choice) -> bool:
    name = _name(entry)
    if choice.service is GEMINI and not name.startswith("gemini"):
        return False
    if choice.address == OPENAI.default_address and not re.match(r"(ft:)?(gpt-|o\d)", name):
        return False
    return (
        bool(name)
        and not _NOT_FOR_CHAT.search(name)
        and "generateContent" in (entry.get("supportedGenerationMethods") or ["generateContent"])
        and "tools" in (entry.get("supported_parameters") or ["tools"])
    )


def _suggest(names: list[str], choice: Choice) -> str:
    default = choice.service.default_model
    if not names:
        return choice.model or default
    if chosen := next((name for name in (choice.model, default) if name in names), None):
        return chosen

    # Once the default is retired, its successor is the highest version with the same words in its name.
    def words(name: str) -> list[str]:
        return re.findall("[a-z]+", name)

    family = [name for name in names if words(name) == words(default)]
    return max(family, key=lambda name: [int(n) for n in re.findall(r"\b\d{1,2}\b", name)], default=names[0])


async def try_model(choice: Choice, settings: Settings) -> None:
    """Make one small call, with a tool on offer as in every real one; or raise a FootworkError."""
    choice = choice.checked()
    tool = ToolSpec("ready", "Say that you are ready.", {"type": "object", "properties": {"word": {"type": "string"}}})
    async with aclosing(ConnectedModel([choice], settings.model_timeout)) as model:
        await model.reply(
            [FromUser(("This is a connection test. Reply with the one word: ready",))], [tool], Listener()
        )
        if ollama := (await model.endpoint(choice)).ollama:
            try:
                ollama.require_room(_SMALLEST_USEFUL_CONTEXT)
            except RequestError as failure:
                raise failure.for_person() from None
