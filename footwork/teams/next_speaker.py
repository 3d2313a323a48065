"""Who speaks next. Rules decide where the choice is plain, and the team's order where it is not."""

import asyncio
import inspect
import re
from collections.abc import Sequence

from autogen_agentchat.messages import BaseAgentEvent, BaseChatMessage
from autogen_core import CancellationToken
from autogen_core.models import ChatCompletionClient, UserMessage

from footwork.core.errors import FootworkError
from footwork.core.events import Notice
from footwork.teams.catalog import TeamFolder
from footwork.teams.conversation import FOOTWORK
from footwork.teams.messages import CodeOutput, Ending, KeepGoing, Question, as_message
from footwork.teams.prompt_builder import latest_messages
from footwork.teams.run_context import RunContext
from footwork.teams.spec import ORCHESTRATOR, ORDERS, AgentGroup, AgentSpec
from footwork.tools.python_functions import describe_failure, load_object

_MESSAGES_SHOWN = 8
Last = BaseAgentEvent | BaseChatMessage


class SpeakerPicker:
    def __init__(
        self,
        group: AgentGroup,
        folder: TeamFolder,
        context: RunContext,
        client: ChatCompletionClient,
        token: CancellationToken,
        *,
        cheap: bool,
    ) -> None:
        self._group = group
        self._folder = folder
        self._context = context
        self._client = client
        self._token = token
        self._cheap = cheap
        self._turns = 0
        self._agents = {agent.name: agent for agent in group.agents}
        self._is_led = group.order == "magentic_one"
        if self._is_led:
            self._agents[ORCHESTRATOR.name] = ORCHESTRATOR
        self.question = Question(source=group.verifier.name, content="")
        """What the person is about to be asked. AutoGen would give them only a stock prompt."""

    def is_over(self, new: Sequence[Last]) -> bool:
        """A nested team that runs out of turns hands in what it has. The outermost one pauses the run instead."""
        context, most = self._context, self._group.max_turns
        has_loose_end = context.unrun_code or isinstance(new[-1], Question) or new[-1].source == self._group.person.name
        is_spent = context.outer and most and self._turns >= most and not has_loose_end
        return bool(is_spent) or any(isinstance(message, Ending) for message in new)

    async def pick(self, thread: Sequence[Last]) -> str:
        last, context, group = thread[-1], self._context, self._group
        if isinstance(last, Question):
            self.question = last
            return group.person.name
        if not context.may_take_turn() or context.progress.planning:
            return group.verifier.name
        choosing = asyncio.create_task(self._choose(last, is_first=len(thread) == 1))
        self._token.link_future(choosing)
        try:
            agent = await choosing
        except Exception as error:
            # AutoGen would turn it into the text of a traceback.
            context.progress.failure = error
            raise
        self._turns += 1
        if not agent.is_worker:
            authors = (self._agents[name] for name in context.unrun_code if group.executor_for(name) == agent)
            return (
                agent.name
                if all(self._may_reach(each, self._replies(each)) for each in authors)
                else group.verifier.name
            )
        # The last allowed reply's code may have done the job. Its author may still say so, but run no more.
        reports = isinstance(last, CodeOutput) and last.ok and last.author == agent.name
        if not self._may_reach(agent, self._replies(agent) + (not reports)):
            return group.verifier.name
        context.progress.replies[agent.name] = self._replies(agent) + 1
        context.conversation.at_work = agent.name
        context.save_conversation()
        return agent.name

    def _replies(self, agent: AgentSpec) -> int:
        return self._context.progress.replies.get(agent.name, 0)

    def _may_reach(self, agent: AgentSpec, replies: int) -> bool:
        """Pauses the run if that many are past its limit."""
        most = agent.max_replies or self._group.max_replies
        if not most or replies <= most:
            return True
        return self._context.within(
            f"the limit of {most} {'reply' if most == 1 else 'replies'} in a row from {agent.name}"
        )

    async def _choose(self, last: Last, *, is_first: bool) -> AgentSpec:
        context = self._context
        has_spoken = bool(context.hear_person())
        if is_first and not (has_spoken or self._is_led) and context.conversation.at_work in self._agents:
            return self._agents[context.conversation.at_work]
        is_answered = last.source == self._group.person.name or (isinstance(last, KeepGoing) and last.after_person)
        if has_spoken or is_first or is_answered:
            # Code that was written before they spoke may no longer be wanted.
            context.unrun_code.clear()
            return await self._take_up(may_greet=True)
        if isinstance(last, KeepGoing):
            return self._agents[last.to] if last.to else await self._take_up(may_greet=False)
        if isinstance(last, CodeOutput) and (not last.ok or self._group.order == "handoffs"):
            return self._agents[last.author]
        return await self._after(self._agents[last.source])

    async def _take_up(self, *, may_greet: bool) -> AgentSpec:
        """After the person or the verifier has spoken."""
        if self._is_led:
            return ORCHESTRATOR
        group = self._group
        able = [agent for agent in group.workers if agent.sees_person or not may_greet] or group.workers
        if group.order in ("handoffs", "round_robin"):
            goes_on = may_greet or group.order == "handoffs"
            able = [agent for agent in able if goes_on and agent.name == self._context.conversation.at_work] or able[:1]
        # A worker can answer a greeting too, so letting the verifier do it only pays when picking is cheap.
        return await self._one_of([*able, *(group.of_kind("verifier") if self._cheap and may_greet else [])])

    async def _after(self, speaker: AgentSpec) -> AgentSpec:
        """After a reply in words, or code that ran."""
        group = self._group
        place = group.agents.index(speaker) + 1
        later, earlier = (
            [agent for agent in agents if agent.is_worker or self._has_code_for(agent)]
            for agents in (group.agents[place:], group.agents[: place - 1])
        )
        executors = [agent for agent in (*later, *earlier) if not agent.is_worker]
        if self._is_led:
            return [*executors, ORCHESTRATOR][0]
        checker = [group.verifier] if group.is_checked else []
        if group.order == "round_robin":
            return [*later, *executors, *checker, *earlier, speaker][0]
        if group.order == "handoffs":
            return [*executors, *checker, *(agent for agent in group.workers if agent.finishes), speaker][0]
        if checker and not executors and speaker.kind == "surfer" and group.order == "model":
            return group.verifier
        if len(group.workers) == 1 and group.order == "model":
            return [*executors, *(checker if speaker.is_worker else []), *group.workers][0]
        return await self._one_of([*later, *earlier, *checker] or [speaker])

    def _has_code_for(self, agent: AgentSpec) -> bool:
        return any(self._group.executor_for(author) == agent for author in self._context.unrun_code)

    async def _one_of(self, candidates: list[AgentSpec]) -> AgentSpec:
        if self._group.order not in ORDERS and (chosen := await self._ask_function()):
            return chosen
        return candidates[0] if len(candidates) == 1 else await self._ask_model(candidates)

    async def _ask_function(self) -> AgentSpec | None:
        reference = self._group.order
        function = await asyncio.to_thread(load_object, self._folder.path, reference)
        if not callable(function):
            raise FootworkError(f"{reference} must be a function.")
        try:
            name = function([as_message(said) for said in self._context.conversation.said()])
            name = await name if inspect.isawaitable(name) else name
        except (Exception, SystemExit) as error:
            raise FootworkError(f"{reference} failed: {describe_failure(error, self._folder.path)}.") from error
        choices = [agent.name for agent in self._group.agents if agent.kind != "user_proxy"]
        if name is not None and name not in choices:
            raise FootworkError(f"{reference} chose {name!r}; the choices are {', '.join(choices)}, or None.")
        chosen = self._agents.get(name)
        return None if chosen and chosen.kind == "code_executor" and not self._has_code_for(chosen) else chosen

    async def _ask_model(self, candidates: list[AgentSpec]) -> AgentSpec:
        roles = "\n".join(f"- {agent.name}: {agent.description}" for agent in candidates)
        parts = [
            "A team does chores for a person.",
            latest_messages(self._context.conversation, _MESSAGES_SHOWN),
            self._folder.instructions(self._group.order_prompt),
            f"Who should act next?\n{roles}",
            "Reply with the name alone.",
        ]
        prompt = UserMessage(content="\n\n".join(filter(None, parts)), source=FOOTWORK)
        try:
            result = await self._client.create([prompt])
        except FootworkError as error:
            self._context.journal.emit(Notice(text=f"Went on without the model that picks who acts next. {error}"))
            return candidates[0]
        by_name = {agent.name.lower(): agent for agent in candidates}
        words = re.findall(r"\w+", str(result.content).lower())
        return next((by_name[word] for word in words if word in by_name), candidates[0])
