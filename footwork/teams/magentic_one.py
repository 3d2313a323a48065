"""A team under AutoGen's Magentic-One orchestrator.

The orchestrator gathers facts, plans, keeps its ledger, counts stalls and plans again, with AutoGen's own prompts. Each
of its steps is one turn of a Footwork agent, and its choice of speaker goes through the same rules as any order's. That
is how limits, Stop, steering, questions and `finish` hold. AutoGen has no public hooks for this, so its class is
extended.
"""

from collections.abc import Callable, Sequence
from typing import Any

from autogen_agentchat.base import ChatAgent
from autogen_agentchat.conditions import FunctionalTermination
from autogen_agentchat.messages import StopMessage, TextMessage
from autogen_agentchat.teams import MagenticOneGroupChat
from autogen_agentchat.teams._group_chat._events import GroupChatRequestPublish, GroupChatStart
from autogen_agentchat.teams._group_chat._magentic_one._magentic_one_orchestrator import MagenticOneOrchestrator
from autogen_core import CancellationToken, DefaultTopicId, MessageContext, TopicId, rpc
from autogen_core.models import AssistantMessage, CreateResult, LLMMessage, RequestUsage

from footwork.teams.agents.orchestrator import Orchestrator
from footwork.teams.messages import OWN_TYPES
from footwork.teams.model_client import ModelClient
from footwork.teams.next_speaker import SpeakerPicker


class MagenticOneTeam(MagenticOneGroupChat):
    def __init__(self, participants: list[ChatAgent], agent: Orchestrator, picker: SpeakerPicker) -> None:
        super().__init__(
            participants,
            _AgentsClient(agent),
            termination_condition=FunctionalTermination(picker.is_over),
            # The run's own limit pauses with a summary, where AutoGen's would announce that the task is complete.
            max_turns=None,
            custom_message_types=list(OWN_TYPES),
        )
        self._agent = agent
        self._picker = picker

    def _create_group_chat_manager_factory(
        self,
        name: str,
        group_topic_type: str,
        output_topic_type: str,
        participant_topic_types: list[str],
        participant_names: list[str],
        participant_descriptions: list[str],
        output_message_queue: Any,
        termination_condition: Any,
        max_turns: int | None,
        message_factory: Any,
    ) -> Callable[[], MagenticOneOrchestrator]:
        return lambda: _Manager(
            self._agent,
            self._picker,
            name,
            group_topic_type,
            output_topic_type,
            participant_topic_types,
            participant_names,
            participant_descriptions,
            max_turns,
            message_factory,
            self._model_client,
            self._max_stalls,
            self._final_answer_prompt,
            output_message_queue,
            termination_condition,
            False,
        )


class _AgentsClient(ModelClient):
    """Passes the orchestrator's requests to its agent, which adds the conversation and checks the replies."""

    def __init__(self, agent: Orchestrator) -> None:
        self._agent = agent

    async def create(self, messages: Sequence[LLMMessage], **options: Any) -> CreateResult:
        ask = self._agent.ask_for_ledger if options.get("json_output") else self._agent.ask_in_words
        return CreateResult(finish_reason="stop", content=await ask(messages), usage=RequestUsage(0, 0), cached=False)


class _Manager(MagenticOneOrchestrator):
    _start: MessageContext

    def __init__(self, agent: Orchestrator, picker: SpeakerPicker, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._agent = agent
        self._picker = picker
        self._is_thinking = False
        self._participant_names = list(agent.speakers)
        self._team_description = "\n".join(f"{name}: {about}" for name, about in agent.speakers.items())
        agent.think = self._think

    @rpc
    async def handle_start(self, message: GroupChatStart, ctx: MessageContext) -> None:  # type: ignore[override]
        """Planning waits for the orchestrator's first turn, since the person may have to approve a plan before."""
        self._start = ctx
        await self.update_message_thread(message.messages or [])
        await self._orchestrate_step(ctx.cancellation_token)

    async def _orchestrate_step(self, cancellation_token: CancellationToken) -> None:
        if self._is_thinking:
            return await super()._orchestrate_step(cancellation_token)
        while (name := await self._picker.pick(self._message_thread)) == self._agent.name:
            message = (await self._agent.on_messages([], cancellation_token)).chat_message
            await self.update_message_thread([message])
            await self._output_message_queue.put(message)
            if self._picker.is_over([message]):
                return await self._signal_termination(StopMessage(content="The work has ended.", source=self._name))
        topic = DefaultTopicId(type=self._participant_name_to_topic_type[name])
        return await self.publish_message(GroupChatRequestPublish(), topic, cancellation_token=cancellation_token)

    async def _think(self, task: str, plans_afresh: bool) -> str:
        self._task, self._is_thinking = task, True
        try:
            if plans_afresh:
                start = GroupChatStart(messages=[TextMessage(source=self._name, content=task)])
                await super().handle_start(start, self._start)  # type: ignore[call-arg,arg-type,unused-ignore]
            else:
                await self._orchestrate_step(self._start.cancellation_token)
        finally:
            self._is_thinking = False
        return self._get_final_answer_prompt(task)

    async def publish_message(
        self, message: Any, topic_id: TopicId, *, cancellation_token: CancellationToken | None = None
    ) -> None:
        """While it thinks, it calls on nobody. The agents read its words in the conversation."""
        if not self._is_thinking:
            await super().publish_message(message, topic_id, cancellation_token=cancellation_token)

    def _thread_to_context(self) -> list[LLMMessage]:
        """Only its own ledger. What the others said is added with its fences, and with the earlier runs."""
        ledger = self._get_task_ledger_full_prompt(self._task, self._team_description, self._facts, self._plan)
        return [AssistantMessage(content=ledger.strip(), source=self._name)]

    async def _update_task_ledger(self, cancellation_token: CancellationToken) -> None:
        self._agent.note_stall()
        self._n_stalls = 0
        await super()._update_task_ledger(cancellation_token)

    async def _reenter_outer_loop(self, cancellation_token: CancellationToken) -> None:
        """AutoGen would also reset the agents, who must remember what they have already sent."""
        self._agent.adopt(self._plan)
        await self._orchestrate_step(cancellation_token)

    async def _prepare_final_answer(self, reason: str, cancellation_token: CancellationToken) -> None:
        """Its agent gives the answer, through `finish`."""
