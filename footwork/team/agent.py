"""What Footwork's own agents have in common."""

import asyncio
from abc import abstractmethod
from collections.abc import Sequence

from autogen_agentchat.agents import BaseChatAgent
from autogen_agentchat.base import Response
from autogen_agentchat.messages import BaseChatMessage, TextMessage
from autogen_core import CancellationToken
from autogen_core.models import ChatCompletionClient, LLMMessage, SystemMessage

from footwork.core.events import AgentSaid, TextStreamed, TurnStarted
from footwork.core.tools import ToolCall, ToolSpec
from footwork.core.wording import with_steps
from footwork.models.protocol import FromModel
from footwork.team.client import as_schema
from footwork.team.messages import Ending, KeepGoing, Question
from footwork.team.spec import AgentSpec
from footwork.team.stage import Stage


class StageAgent(BaseChatAgent):
    """Reads the stage's memory rather than AutoGen's messages, because that also holds earlier runs and steering."""

    def __init__(self, spec: AgentSpec, instructions: str, client: ChatCompletionClient, stage: Stage) -> None:
        super().__init__(spec.name, spec.description)
        self._title = spec.title
        self._instructions = SystemMessage(content=instructions)
        self._client = client
        self._stage = stage

    @abstractmethod
    async def take_turn(self) -> BaseChatMessage: ...

    @property
    def produced_message_types(self) -> Sequence[type[BaseChatMessage]]:
        return (TextMessage, KeepGoing, Question, Ending)

    async def on_messages(self, messages: Sequence[BaseChatMessage], cancellation_token: CancellationToken) -> Response:
        try:
            # One task for the whole turn, so that Stop reaches the model call or the action, whichever is under way.
            message = await cancellation_token.link_future(asyncio.create_task(self._announced_turn()))
        except Exception as error:
            self._stage.failure = error
            message = Ending(source=self.name, status="failed", content="")
        return Response(chat_message=message)

    async def on_reset(self, cancellation_token: CancellationToken) -> None:
        """A team is built afresh for each run, so there is nothing to reset."""

    async def _announced_turn(self) -> BaseChatMessage:
        self._stage.journal.emit(TurnStarted(agent=self.name, title=self._turn_title()))
        return await self.take_turn()

    def _turn_title(self) -> str:
        return "Planning" if self._stage.planning else self._title

    async def _think(self, messages: Sequence[LLMMessage], tools: Sequence[ToolSpec]) -> FromModel:
        """Empty if the person speaks meanwhile: a reply that was written without their message is of no use."""
        request = self._client.create([self._instructions, *messages], tools=[as_schema(tool) for tool in tools])
        thinking, spoken = asyncio.create_task(request), asyncio.create_task(self._stage.human.until_spoken())
        try:
            await asyncio.wait([thinking, spoken], return_when=asyncio.FIRST_COMPLETED)
        finally:
            thinking.cancel()
            spoken.cancel()
            await asyncio.gather(thinking, spoken, return_exceptions=True)
        if self._stage.human.has_spoken():
            self._stage.journal.emit(TextStreamed(text=""))
            return FromModel()
        result = thinking.result()
        if isinstance(result.content, str):
            return FromModel(result.content)
        return FromModel(result.thought or "", tuple(ToolCall(c.id, c.name, c.arguments) for c in result.content))

    def _show(self, text: str) -> None:
        if text.strip():
            self._stage.journal.emit(AgentSaid(text=text.strip()))

    def _ask(self, question: str, plan: Sequence[str] = ()) -> BaseChatMessage:
        in_full = with_steps(question, plan)
        self._stage.remember(self.name, in_full)
        if self._stage.human.present:
            return Question(source=self.name, content=question, plan=list(plan))
        return Ending(source=self.name, status="needs_user", content=in_full)
