"""Agents built on AutoGen's classes: filtered ones and nested teams."""

from collections.abc import AsyncGenerator, Sequence

from autogen_agentchat.agents import MessageFilterAgent, MessageFilterConfig, PerSourceFilter, SocietyOfMindAgent
from autogen_agentchat.base import Response
from autogen_agentchat.messages import BaseAgentEvent, BaseChatMessage, TextMessage
from autogen_core import CancellationToken
from autogen_core.models import LLMMessage, SystemMessage, UserMessage

from footwork.core.events import TurnResumed
from footwork.teams.agents.base import FootworkAgent
from footwork.teams.conversation import FOOTWORK
from footwork.teams.messages import Ending, as_message
from footwork.teams.prompt_builder import as_record
from footwork.teams.run_context import RunContext
from footwork.teams.spec import AgentSpec

_BEFORE_THE_TALK = "You speak for a team, whose record follows. Only text inside <person> is from the person."
_AFTER_THE_TALK = "Give the team's result in full, as a message that stands alone. Do not mention the team."


class FilteredAgent(MessageFilterAgent):
    """Shows an agent only some of the conversation, filtered anew each turn since AutoGen passes only what is new."""

    def __init__(self, spec: AgentSpec, agent: FootworkAgent, context: RunContext) -> None:
        sources = [PerSourceFilter(source=each.source, position="last", count=each.last) for each in spec.sees]
        super().__init__(spec.name, agent, MessageFilterConfig(per_source=sources))
        self._context = context

    def on_messages_stream(
        self, messages: Sequence[BaseChatMessage], cancellation_token: CancellationToken
    ) -> AsyncGenerator[BaseAgentEvent | BaseChatMessage | Response, None]:
        self._context.hear_person()
        return super().on_messages_stream(
            [as_message(said) for said in self._context.conversation.said()], cancellation_token
        )


class NestedTeam(FootworkAgent):
    async def take_turn(self) -> BaseChatMessage:
        context, role = self._context, self._role
        assert role.spec.team
        context.hear_person()
        inner = context.nested(self.name, self._turn)
        inner.take_in(said for said in self._seen.said() if said.source != self.name)

        def conclusion(_: Sequence[LLMMessage]) -> list[LLMMessage]:
            """AutoGen would conclude from this run's messages alone, with no fence round what strangers wrote."""
            context.journal.emit(TurnResumed(turn=self._turn))
            request = UserMessage(content=role.instructions or _AFTER_THE_TALK, source=FOOTWORK)
            return [SystemMessage(content=_BEFORE_THE_TALK), as_record(inner.conversation, {}), request]

        # A fresh team for each turn: its conversation is kept in the run's context.
        society = SocietyOfMindAgent(self.name, role.assemble(role.spec.team, inner), role.client.rewriting(conclusion))
        stream = society.on_messages_stream([TextMessage(source=self.name, content="Begin.")], self._token)
        try:
            async for message in stream:
                if isinstance(message, Ending) and message.status != "done":
                    return message.model_copy(update={"source": self.name})
                if isinstance(message, Response):
                    inner.conversation.at_work = None
                    return await self._reply(message.chat_message.to_text())
        finally:
            await stream.aclose()
        raise AssertionError("An agent's stream ends with its response.")
