"""Prompt caching for Claude through OpenRouter."""

from openai.types.chat import ChatCompletionMessageParam, ChatCompletionToolParam
from pydantic_ai.models.openrouter import OpenRouterModel


class CachingOpenRouterModel(OpenRouterModel):
    """Marks the message before the last one, which is where a request's lasting part ends.

    A CachePoint cannot do that here: pydantic-ai moves it back to the previous user message, which is the task,
    so no step would ever be cached. This overrides a private method, and a wire test guards it.
    """

    def _finalize_cache_breakpoints(
        self, tools: list[ChatCompletionToolParam], openai_messages: list[ChatCompletionMessageParam]
    ) -> None:
        if self.profile.get("openrouter_supports_cache_ttl") and len(openai_messages) > 1:
            self._add_cache_control_to_message(openai_messages[-2])
        super()._finalize_cache_breakpoints(tools, openai_messages)
