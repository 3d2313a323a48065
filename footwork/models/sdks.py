"""A pydantic-ai model for a choice. Each SDK takes seconds to import, so only the one in use is."""

import os

import httpx2
from pydantic_ai.models import Model

from footwork.models.choice import Choice
from footwork.models.providers import ANTHROPIC, AZURE, AZURE_CHAT, GEMINI, OLLAMA, OPENAI, OPENROUTER


def build_model(choice: Choice, client: httpx2.AsyncClient) -> Model:
    # Given no key, an SDK would take one from the environment and send it to this address.
    key = choice.key.get_secret_value() or "none"
    if choice.service is ANTHROPIC:
        return _anthropic(choice, key, client)
    if choice.service is GEMINI:
        return _gemini(choice, key, client)
    return _openai_family(choice, key, client)


def _anthropic(choice: Choice, key: str, client: httpx2.AsyncClient) -> Model:
    from pydantic_ai.models.anthropic import AnthropicModel, AnthropicModelSettings
    from pydantic_ai.providers.anthropic import AnthropicProvider

    provider = AnthropicProvider(api_key=key, base_url=choice.address, http_client=client)
    settings = AnthropicModelSettings()
    if (provider.model_profile(choice.model) or {}).get("anthropic_binds_thinking_blocks"):
        # These models refuse reasoning once anything before it has changed, as the page does at every step.
        settings["anthropic_thinking"] = {
            "type": "adaptive",
            "block_binding": {"prefix_mismatch_behavior": "drop_block"},
        }
    return AnthropicModel(choice.model, provider=provider, settings=settings)


def _gemini(choice: Choice, key: str, client: httpx2.AsyncClient) -> Model:
    from pydantic_ai.models.google import GoogleModel
    from pydantic_ai.providers.google import GoogleProvider

    return GoogleModel(choice.model, provider=GoogleProvider(api_key=key, base_url=choice.address, http_client=client))


def _openai_family(choice: Choice, key: str, client: httpx2.AsyncClient) -> Model:
    from pydantic_ai.models.ollama import OllamaModel
    from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel
    from pydantic_ai.profiles.openai import OpenAIModelProfile
    from pydantic_ai.providers.azure import AzureProvider
    from pydantic_ai.providers.ollama import OllamaProvider
    from pydantic_ai.providers.openai import OpenAIProvider
    from pydantic_ai.providers.openrouter import OpenRouterProvider

    from footwork.models.openrouter import CachingOpenRouterModel

    # Without this, a Chat Completions stream that breaks off passes for a whole reply.
    whole_only = OpenAIModelProfile(openai_chat_streaming_requires_finish_reason=True)
    name, address, service = choice.model, choice.address, choice.service
    if service is OPENROUTER:
        router = OpenRouterProvider(api_key=key, base_url=address, http_client=client)
        return CachingOpenRouterModel(name, provider=router, profile=whole_only)
    if service is OLLAMA:
        ollama = OllamaProvider(api_key=key, base_url=address, http_client=client)
        return OllamaModel(name, provider=ollama, profile=whole_only)
    provider: AzureProvider | OpenAIProvider
    if service in (AZURE, AZURE_CHAT):
        if not address.endswith("/v1") and not os.environ.get("OPENAI_API_VERSION"):
            address += "/openai/v1"  # The one API that needs no version.
        provider = AzureProvider(api_key=key, azure_endpoint=address, http_client=client)
    else:
        provider = OpenAIProvider(api_key=key, base_url=address, http_client=client)
    if service in (OPENAI, AZURE):
        return OpenAIResponsesModel(name, provider=provider)
    return OpenAIChatModel(name, provider=provider, profile=whole_only)
