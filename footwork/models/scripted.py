"""A script in place of a model, for the tour and the tests.

A script is a generator. It is sent what each request shows and yields the reply, so it can act only on
what a real model would have been shown.
"""

import asyncio
import json
import re
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from uuid import uuid4

from footwork.core.arguments import ToolCall, ToolSpec
from footwork.core.errors import FootworkError
from footwork.models.protocol import FromModel, FromTools, Listener, Message, Picture, Usage, pictures_in, text_in


@dataclass(frozen=True)
class Shown:
    """One request, with ways to look things up in it."""

    messages: Sequence[Message]
    tools: Sequence[ToolSpec]

    @property
    def tool_names(self) -> list[str]:
        return [tool.name for tool in self.tools]

    @property
    def text(self) -> str:
        return text_in(self.messages)

    @property
    def page(self) -> str:
        """The last message, which describes the open page."""
        return text_in(self.messages[-1:])

    @property
    def results(self) -> str:
        """What came of the latest calls."""
        return text_in([message for message in self.messages if isinstance(message, FromTools)][-1:])

    @property
    def latest_request(self) -> str:
        """What the person said last."""
        return str(re.findall(r"^<person>\n(.*?)\n</person>", self.text, re.DOTALL | re.MULTILINE)[-1])

    @property
    def pictures(self) -> list[Picture]:
        return pictures_in(self.messages)

    def search(self, pattern: str) -> re.Match[str]:
        """Look on the page, then in the latest results."""
        if match := re.search(pattern, f"{self.page}\n{self.results}", re.MULTILINE):
            return match
        raise FootworkError("The script did not find what it expected on the page; start it again in a new chat.")

    def ref(self, role: str, name: str) -> str:
        """The ref of the first control with this role whose name starts this way."""
        return self.search(rf'\b{role} "{re.escape(name)}[^\n]*?\[ref=(\w+)\]')[1]


Moves = Generator[FromModel, Shown, None]
Script = Callable[[Shown], Moves]


def call(tool: str, /, **arguments: object) -> ToolCall:
    return ToolCall(f"call_{uuid4().hex[:12]}", tool, json.dumps(arguments, ensure_ascii=False))


def act(*calls: ToolCall, saying: str = "") -> FromModel:
    return FromModel(saying, calls)


def say(text: str) -> FromModel:
    return FromModel(text)


class ScriptedModel:
    name = "script"

    def __init__(self, script: Script, seconds_per_word: float = 0) -> None:
        self._script = script
        self._moves: Moves | None = None
        self._seconds_per_word = seconds_per_word

    def next_move(self, shown: Shown) -> FromModel:
        try:
            if self._moves is None:
                self._moves = self._script(shown)
                return next(self._moves)
            return self._moves.send(shown)
        except StopIteration:
            raise FootworkError("The script has come to its end; start it again in a new chat.") from None

    async def reply(self, messages: Sequence[Message], tools: Sequence[ToolSpec], listener: Listener) -> FromModel:
        move = self.next_move(Shown(messages, tools))
        for word in re.finditer(r"\S+", move.text):
            listener.on_text(move.text[: word.end()])
            await asyncio.sleep(self._seconds_per_word)
        listener.on_usage(Usage(self.name, dollars=0))
        return move
