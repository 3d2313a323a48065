"""Agents built on AutoGen's or the team author's classes: filtered ones, nested teams and Python agents."""

import asyncio
import inspect
import logging
from collections.abc import AsyncGenerator, Sequence

from autogen_agentchat.agents import MessageFilterAgent, MessageFilterConfig, PerSourceFilter, SocietyOfMindAgent
from autogen_agentchat.base import ChatAgent, Response
from autogen_agentchat.messages import BaseAgentEvent, BaseChatMessage, HandoffMessage, StopMessage, TextMessage
from autogen_core import CancellationToken
from autogen_core.models import LLMMessage, SystemMessage, UserMessage

from footwork.core.errors import FootworkError
from footwork.core.events import TurnResumed
from footwork.teams.agents.base import FootworkAgent
from footwork.teams.agents.decision_tools import Finish
from footwork.teams.conversation import FOOTWORK
from footwork.teams.messages import Ending, KeepGoing, as_message
from footwork.teams.prompt_builder import as_record
from footwork.teams.run_context import RunContext
from footwork.teams.spec import AgentSpec
from footwork.tools.python_functions import describe_failure, load_object

_log = logging.getLogger(__name__)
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


class PythonAgent(FootworkAgent):
    """Runs a class that the team's author wrote."""

    _agent: ChatAgent | None = None
    _handed: frozenset[str] = frozenset()

    async def take_turn(self) -> BaseChatMessage:
        self._context.hear_person()
        # It is made anew for each run, so on its first turn it is told its own earlier words too.
        said = [each for each in self._seen.said() if self._agent is None or each.source != self.name]
        new = [as_message(each) for each in said if each.id not in self._handed]
        self._handed |= {each.id for each in said}
        try:
            self._agent = self._agent or await self._make()
            message = (await self._agent.on_messages(new, self._token)).chat_message
            text = message.to_text()
        except FootworkError:
            raise
        except (Exception, SystemExit) as error:
            _log.exception("%s failed", self._spec.python_class)
            cause = describe_failure(error, self._role.folder.path)
            raise FootworkError(f"{self._spec.python_class} failed: {cause}.") from error
        if isinstance(message, StopMessage) and text.strip():
            return await self._finish(Finish(answer=text))
        if isinstance(message, HandoffMessage):
            return self._hand_over(message.target, text)
        return await self._reply(text)

    def _hand_over(self, target: str, text: str) -> BaseChatMessage:
        workers = [agent.name for agent in self._role.group.workers]
        if target not in workers:
            raise FootworkError(f"{self.name} handed over to {target!r}; the choices are {', '.join(workers)}.")
        self._show(text)
        self._context.remember(self.name, text)
        return KeepGoing(source=self.name, to=target)

    async def _make(self) -> ChatAgent:
        role = self._role
        made = await asyncio.to_thread(load_object, role.folder.path, role.spec.python_class or "")
        if not (isinstance(made, type) and issubclass(made, ChatAgent)):
            raise FootworkError(f"{role.spec.python_class} must be a subclass of AutoGen's BaseChatAgent.")
        offered = {"name": self.name, "description": self.description, "model_client": role.client}
        offered |= {"system_message": role.instructions} if role.instructions else {}
        wanted = inspect.signature(made).parameters
        return made(**{name: value for name, value in offered.items() if name in wanted})
