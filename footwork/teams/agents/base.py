"""What Footwork's own agents have in common."""

import asyncio
from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from autogen_agentchat.agents import BaseChatAgent
from autogen_agentchat.base import Response, Team
from autogen_agentchat.messages import BaseChatMessage, TextMessage
from autogen_core import CancellationToken
from autogen_core.models import LLMMessage, SystemMessage

from footwork.core.arguments import ToolCall, ToolSpec
from footwork.core.events import AgentSaid, TextStreamed, TurnStarted
from footwork.core.wording import with_steps
from footwork.models.protocol import FromModel
from footwork.teams.agents.decision_tools import Finish, FinishPlan, Quote
from footwork.teams.agents.quote_check import sources_for, unseen_links, with_quotes
from footwork.teams.catalog import TeamFolder
from footwork.teams.code_blocks import code_in
from footwork.teams.conversation import Conversation
from footwork.teams.messages import OWN_TYPES, Ending, KeepGoing, Question
from footwork.teams.model_client import ModelClient, as_schema
from footwork.teams.run_context import RunContext
from footwork.teams.spec import AgentGroup, AgentSpec


@dataclass(frozen=True)
class Role:
    """One agent's place in a team."""

    spec: AgentSpec
    group: AgentGroup
    folder: TeamFolder
    instructions: str
    client: ModelClient
    assemble: Callable[[AgentGroup, RunContext], Team]


class FootworkAgent(BaseChatAgent):
    """An AutoGen agent that reads the run's conversation, which unlike AutoGen's messages holds earlier runs too."""

    def __init__(self, role: Role, context: RunContext) -> None:
        super().__init__(role.spec.name, role.spec.description)
        self._role = role
        self._spec = role.spec
        self._context = context
        self._token = CancellationToken()
        self._turn = ""
        self._let_through: set[str] = set()

    @abstractmethod
    async def take_turn(self) -> BaseChatMessage: ...

    @property
    def produced_message_types(self) -> Sequence[type[BaseChatMessage]]:
        return (TextMessage, *OWN_TYPES)

    async def on_messages(self, messages: Sequence[BaseChatMessage], cancellation_token: CancellationToken) -> Response:
        self._token = cancellation_token
        self._let_through = {message.id for message in messages}
        try:
            # One task for the whole turn, so that Stop reaches the model call or the action, whichever is under way.
            message = await cancellation_token.link_future(asyncio.create_task(self._announced_turn()))
        except Exception as error:
            self._context.progress.failure = error
            message = Ending(source=self.name, status="failed", content="")
        return Response(chat_message=message)

    async def on_reset(self, cancellation_token: CancellationToken) -> None:
        """A team is built afresh for each run, so there is nothing to reset."""

    async def _announced_turn(self) -> BaseChatMessage:
        context = self._context
        title = "Planning" if context.progress.planning else self._spec.title
        context.journal.emit(turn := TurnStarted(agent=self.name, title=title, inside=context.inside))
        self._turn = turn.id
        return await self.take_turn()

    @property
    def _seen(self) -> Conversation:
        """The conversation, or as much of it as this agent's message filter lets through."""
        conversation, spec = self._context.conversation, self._spec
        if not spec.sees or self._context.progress.planning:
            return conversation
        return Conversation(
            entries=conversation.among(self._let_through, or_by=self.name),
            notes=conversation.notes if spec.kind == "surfer" else [],
            plan=conversation.plan if spec.sees_person else None,
        )

    async def _think(self, messages: Sequence[LLMMessage], tools: Sequence[ToolSpec]) -> FromModel:
        """Empty if the person speaks meanwhile: a reply that was written without their message is of no use."""
        instructions = SystemMessage(content=self._role.instructions)
        request = self._role.client.create([instructions, *messages], tools=[as_schema(tool) for tool in tools])
        thinking, spoken = asyncio.create_task(request), asyncio.create_task(self._context.human.until_spoken())
        try:
            await asyncio.wait([thinking, spoken], return_when=asyncio.FIRST_COMPLETED)
        finally:
            thinking.cancel()
            spoken.cancel()
            await asyncio.gather(thinking, spoken, return_exceptions=True)
        if self._context.human.has_spoken():
            self._context.journal.emit(TextStreamed(text=""))
            return FromModel()
        result = thinking.result()
        if isinstance(result.content, str):
            return FromModel(result.content)
        return FromModel(result.thought or "", tuple(ToolCall(c.id, c.name, c.arguments) for c in result.content))

    def _show(self, text: str) -> None:
        if text.strip():
            self._context.journal.emit(AgentSaid(text=text.strip()))

    async def _reply(self, text: str) -> BaseChatMessage:
        """End the turn in words. They may hold code for an executor, or be the answer if nobody else is to speak."""
        context, group = self._context, self._role.group
        executor = group.executor_for(self.name) if code_in(text) else None
        if not executor and group.has_last_word(self._spec):
            answer = text if text.strip() else "There is nothing to show."
            return await self._finish(Finish(answer=answer, complete=context.progress.is_complete))
        self._show(text)
        said = context.remember(self.name, text)
        question = f"That was the turn of {self.name}. Shall the team go on? Or tell me what to change."
        if context.human_input == "always" and (detour := await self._check_in(question, "Go on")):
            return detour
        if executor:
            context.unrun_code[self.name] = said
        return TextMessage(source=self.name, content=text)

    async def _finish(self, decision: Finish) -> BaseChatMessage:
        context, answer = self._context, decision.answer
        context.tick(decision.steps_done if isinstance(decision, FinishPlan) else [])
        if context.outer:
            context.progress.quotes, context.progress.is_complete = decision.quotes or [], decision.complete
            self._show(answer)
            context.remember(self.name, with_quotes(answer, context.progress.quotes))
            return Ending(source=self.name, status="done", content=answer)
        context.conversation.was_complete = decision.complete
        context.remember(self.name, f"I gave the person this answer:\n{answer}")
        # The same answer again means that what they typed called for no change.
        if (
            context.human.present
            and context.human_input in ("always", "at_end")
            and answer != context.progress.answer_shown
        ):
            context.progress.answer_shown = answer
            if detour := await self._check_in(
                f"{answer}\n\nIs that all? Or tell me what to change.", "That is all", answer
            ):
                return detour
        await self._check(answer, decision.quotes or context.progress.quotes)
        if decision.complete:
            context.conversation.plan = None
        context.save_conversation()
        return Ending(source=self.name, status="done" if decision.complete else "incomplete", content=answer)

    async def _check(self, answer: str, quotes: Sequence[Quote]) -> None:
        progress = self._context.progress
        progress.sources = await sources_for(self._context, quotes)
        progress.unseen_links = await unseen_links(self._context, answer)

    async def _check_in(self, question: str, go_on: str, answer: str = "") -> BaseChatMessage | None:
        """None if the person has nothing to add."""
        human = self._context.human
        if not human.present:
            return Ending(source=self.name, status="needs_user", content=question)
        await human.ask(question, go_on=go_on, answer=answer)
        if all(message.nothing_to_add for message in self._context.hear_person()):
            return None
        return KeepGoing(source=self.name, after_person=True)

    def _ask(self, question: str, plan: Sequence[str] = ()) -> BaseChatMessage:
        in_full = with_steps(question, plan)
        self._context.remember(self.name, in_full)
        if self._context.human.present:
            return Question(source=self.name, content=question, plan=list(plan))
        return Ending(source=self.name, status="needs_user", content=in_full)
