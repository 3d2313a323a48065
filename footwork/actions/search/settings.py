"""Where searches go."""

from typing import Annotated

from pydantic import AliasChoices, Field, SecretStr, field_validator
from pydantic_settings import NoDecode

from footwork.core.settings import FromEnvironment


class SearchSettings(FromEnvironment):
    search_engines: Annotated[tuple[str, ...], NoDecode] = (
        "https://duckduckgo.com/?q={query}",
        "https://www.bing.com/search?q={query}",
        "https://search.brave.com/search?q={query}",
        "https://www.mojeek.com/search?q={query}",
    )
    """Addresses with {query} in them, separated by commas, and tried in order."""

    # These are checked only when used, because a refused setting is quoted and they can hold secrets.
    searxng_url: str = Field("", validation_alias=AliasChoices("SEARXNG_URL", "SEARXNG_BASE_URL"), repr=False)
    brave_key: SecretStr = Field(SecretStr(""), validation_alias=AliasChoices("BRAVE_API_KEY", "BRAVE_SEARCH_API_KEY"))
    tavily_key: SecretStr = Field(SecretStr(""), validation_alias="TAVILY_API_KEY")
    brave_url: str = "https://api.search.brave.com"
    tavily_url: str = "https://api.tavily.com"

    @field_validator("search_engines", mode="before")
    @classmethod
    def _split(cls, given: str | tuple[str, ...]) -> tuple[str, ...]:
        engines = tuple(filter(None, map(str.strip, given.split(",")))) if isinstance(given, str) else given
        if not engines or not all(each.startswith(("http://", "https://")) and "{query}" in each for each in engines):
            raise ValueError("each must be an http(s) address with {query} in it")
        return engines
