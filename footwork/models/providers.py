"""The providers that Footwork can talk to. An id is pydantic-ai's prefix for that provider."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Provider:
    id: str
    label: str
    key_variables: tuple[str, ...]
    address_variables: tuple[str, ...]
    default_address: str = ""
    default_model: str = ""
    """A current model of middle price, where the provider has a fixed range."""
    key_page: str = ""
    """Where a person gets a key."""
    needs_key: bool = True
    needs_address: bool = False
    """Whether to ask for one. Every provider's address can be changed through its variables."""


OPENAI = Provider(
    "openai",
    "OpenAI",
    key_variables=("OPENAI_API_KEY",),
    address_variables=("OPENAI_BASE_URL",),
    default_address="https://api.openai.com/v1",
    default_model="gpt-6.2-sol",
    key_page="https://platform.openai.com/api-keys",
)
ANTHROPIC = Provider(
    "anthropic",
    "Anthropic",
    key_variables=("ANTHROPIC_API_KEY",),
    address_variables=("ANTHROPIC_BASE_URL",),
    default_address="https://api.anthropic.com",
    default_model="claude-sonnet-5-6",
    key_page="https://platform.claude.com/settings/keys",
)
GEMINI = Provider(
    "google",
    "Google Gemini",
    key_variables=("GOOGLE_API_KEY", "GEMINI_API_KEY"),
    address_variables=("GOOGLE_GEMINI_BASE_URL",),
    default_address="https://generativelanguage.googleapis.com",
    default_model="gemini-3.8-flash",
    key_page="https://aistudio.google.com/apikey",
)
# Newer OpenAI models take tools together with reasoning only through the Responses API.
AZURE = Provider(
    "azure-responses",
    "Azure OpenAI",
    key_variables=("AZURE_OPENAI_API_KEY",),
    address_variables=("AZURE_OPENAI_ENDPOINT",),
    key_page="https://ai.azure.com",
    needs_address=True,
)
AZURE_CHAT = replace(AZURE, id="azure")
OPENROUTER = Provider(
    "openrouter",
    "OpenRouter",
    key_variables=("OPENROUTER_API_KEY",),
    address_variables=("OPENROUTER_BASE_URL",),
    default_address="https://openrouter.ai/api/v1",
    default_model="anthropic/claude-sonnet-5.6",
    key_page="https://openrouter.ai/settings/keys",
)
OLLAMA = Provider(
    "ollama",
    "Ollama",
    key_variables=("OLLAMA_API_KEY",),
    address_variables=("OLLAMA_BASE_URL", "OLLAMA_HOST"),
    default_address="http://localhost:11434",
    needs_key=False,
    needs_address=True,
)
COMPATIBLE = Provider(
    "openai-chat",
    "OpenAI-compatible server",
    key_variables=OPENAI.key_variables,
    address_variables=OPENAI.address_variables,
    needs_key=False,
    needs_address=True,
)

PROVIDERS = (OPENAI, ANTHROPIC, GEMINI, AZURE, OPENROUTER, OLLAMA, COMPATIBLE)
"""Those that a person is offered, in that order."""

BY_PREFIX = {provider.id: provider for provider in (*PROVIDERS, AZURE_CHAT)} | {
    "openai-responses": OPENAI,
    "gemini": GEMINI,
    "google-gla": GEMINI,
}
