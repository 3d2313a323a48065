"""What a Python agent yields on the way to its reply, shown as the steps of its turn."""

from autogen_agentchat.messages import (
    BaseAgentEvent,
    BaseChatMessage,
    CodeExecutionEvent,
    MemoryQueryEvent,
    ModelClientStreamingChunkEvent,
    MultiModalMessage,
    SelectorEvent,
    SelectSpeakerEvent,
    ToolCallExecutionEvent,
    ToolCallRequestEvent,
    ToolCallSummaryMessage,
    UserInputRequestedEvent,
)
from autogen_core import Image
from autogen_core.models import FunctionExecutionResult

from footwork.core.events import ActionDone, AgentSaid, Journal, TextStreamed
from footwork.core.wording import shorten
from footwork.teams.parts.guard import Guard
from footwork.teams.parts.results import jpeg_of
from footwork.tools.call_tool import LONGEST_DETAIL

Message = BaseAgentEvent | BaseChatMessage
# The guard has shown these already, or they are the inner team's own bookkeeping.
_NOT_SHOWN = (
    ToolCallRequestEvent,
    ToolCallSummaryMessage,
    CodeExecutionEvent,
    MemoryQueryEvent,
    SelectSpeakerEvent,
    SelectorEvent,
    UserInputRequestedEvent,
)


def words_of(message: Message) -> str:
    if isinstance(message, MultiModalMessage):
        return "\n".join(part for part in message.content if isinstance(part, str))
    return message.to_text()


class InnerSteps:
    def __init__(self, agent: str, journal: Journal, guard: Guard, *, streams: bool) -> None:
        self._agent = agent
        self._journal = journal
        self._guard = guard
        self._streams = streams
        self._draft = ""
        self.shown: set[str] = set()
        """The ids of the messages, since AutoGen repeats some in the response."""

    async def show(self, message: Message) -> None:
        if isinstance(message, ModelClientStreamingChunkEvent):
            self._draft += message.content
            if self._streams:
                self._journal.emit(TextStreamed(text=self._guard.hide(self._draft)))
            return
        self._draft = ""
        if message.id in self.shown:
            return
        if isinstance(message, ToolCallExecutionEvent):
            for result in message.content:
                self._show_call(result)
        elif not isinstance(message, _NOT_SHOWN) and (text := words_of(message).strip()):
            speaker = "" if message.source == self._agent else f"{message.source}:\n\n"
            self._journal.emit(AgentSaid(text=speaker + self._guard.fit_to_read(text)))
        await self.show_pictures(message)
        self.shown.add(message.id)

    async def show_pictures(self, message: Message) -> None:
        for part in message.content if isinstance(message, MultiModalMessage) and message.id not in self.shown else ():
            if isinstance(part, Image):
                name = self._journal.keep_screenshot(await jpeg_of(part))
                self._journal.emit(
                    ActionDone(tool="picture", title=f"A picture from {message.source}", screenshot=name)
                )

    def _show_call(self, result: FunctionExecutionResult) -> None:
        """One that the guard never saw, such as a call of another agent or one whose arguments did not fit."""
        if self._guard.seen[result.name]:
            self._guard.seen[result.name] -= 1
            return
        name, detail = shorten(result.name, 64), shorten(self._guard.fit_to_read(result.content), LONGEST_DETAIL)
        title = f"Could not use {name}" if result.is_error else f"Used {name}"
        self._journal.emit(ActionDone(tool=name, title=title, detail=detail, ok=not result.is_error))
