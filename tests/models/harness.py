"""Connects the real model layer to the loopback server, and notes all that it reports."""

import re
import traceback
from collections.abc import Sequence
from dataclasses import dataclass, field

import pytest
from pydantic import SecretStr

from footwork.core.arguments import ToolResult, ToolSpec
from footwork.core.errors import FootworkError
from footwork.core.settings import Settings
from footwork.models.choice import Choice
from footwork.models.protocol import FromModel, FromTools, FromUser, Instructions, Listener, Message, Picture, Usage
from footwork.models.retry_fallback import ConnectedModel, open_model
from tests.support.model_server import ModelServer

RESPONSES, CHAT = "openai:gpt-6.2-sol", "openai-chat:gpt-4.1"
CLAUDE, GEMINI = "anthropic:claude-sonnet-5-6", "google:gemini-3.8-flash"
ROUTER, LOCAL = "openrouter:anthropic/claude-sonnet-5.6", "openai-chat:local"
every_format = pytest.mark.parametrize("name", [RESPONSES, CHAT, CLAUDE, GEMINI])

CLICK = ToolSpec(
    "click",
    "Click a control.",
    {"type": "object", "properties": {"ref": {"type": "string"}, "twice": {"type": "boolean"}}, "required": ["ref"]},
)
SCREENSHOT = Picture(b"\xff\xd8\xff\xe0 not much of a picture \xfb\xff")
TASK: list[Message] = [Instructions("Work the browser."), FromUser(("Buy a kettle.",))]
PAGE = FromUser(('button "Buy" [ref=e1]', SCREENSHOT), fleeting=True)


def answered(reply: FromModel, result: str = "Clicked.") -> list[Message]:
    return [reply, FromTools(tuple(ToolResult(call.id, call.name, result) for call in reply.calls))]


@dataclass
class Harness:
    server: ModelServer
    settings: Settings
    texts: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    usages: list[Usage] = field(default_factory=list)
    pauses: list[float] = field(default_factory=list)
    opened: list[ConnectedModel] = field(default_factory=list)

    def choice(self, name: str) -> Choice:
        provider, _, model = name.partition(":")
        return Choice(provider, model, SecretStr(self.server.key), self.server.url)

    def use(self, *models: str | Choice, timeout: float = 60) -> ConnectedModel:
        choices = [self.choice(model) if isinstance(model, str) else model for model in models]
        self.opened.append(open_model(choices, self.settings.model_copy(update={"model_timeout": timeout})))
        return self.opened[-1]

    async def ask(self, messages: Sequence[Message] = TASK, tools: Sequence[ToolSpec] = (CLICK,)) -> FromModel:
        listener = Listener(self.texts.append, self.notices.append, self.usages.append)
        return await self.opened[-1].reply(messages, tools, listener)

    async def failure(self, messages: Sequence[Message] = TASK) -> FootworkError:
        """The error that asking ends in, which must be fit to show, like each notice before it."""
        with pytest.raises(FootworkError) as caught:
            await self.ask(messages)
        error = caught.value
        for sentence in (*self.notices, str(error)):
            assert re.fullmatch(r"[^{}<>\n]+; [^{}<>\n]+\.", sentence)
            assert not re.search(r"Error|Exception|\. [A-Z]", sentence)
        assert (error.__cause__, error.__context__) == (None, None)
        assert self.server.key[-8:] not in "".join([*traceback.format_exception(error), *self.notices])
        return error
