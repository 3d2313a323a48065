"""Looking for an Ollama that is running already, so that the form can offer its models."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass

import httpx2

from footwork.core.errors import FootworkError
from footwork.models.choice import Choice, environment_address, is_local
from footwork.models.connection_test import list_models
from footwork.models.providers import OLLAMA
from footwork.models.transport import open_client, probe

_SECONDS = 5


@dataclass(frozen=True)
class FoundOllama:
    names: list[str]
    """Empty when it has no model that can chat."""


async def find_ollama() -> FoundOllama | None:
    """Only at the address that its variables give, or else at its usual one. Nobody asked, so never on the internet."""
    with suppress(FootworkError, httpx2.HTTPError, httpx2.InvalidURL, TimeoutError):
        choice = Choice(OLLAMA.id, address=environment_address(OLLAMA)).checked(needs_model=False)
        if not is_local(choice.address):
            return None
        async with asyncio.timeout(_SECONDS):
            if names := (await list_models(choice)).names:
                return FoundOllama(names)
            # Any other server that is there gives no names either.
            async with open_client(choice) as client:
                tags = await probe(client, choice, f"{choice.address.removesuffix('/v1')}/api/tags")
            return FoundOllama([]) if isinstance(tags.get("models"), list) else None
    return None
