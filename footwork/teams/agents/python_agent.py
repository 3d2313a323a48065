"""An AutoGen agent or team that the team's author brings, run under a guard, with its state kept between runs."""

import asyncio
import inspect
import logging
from collections.abc import AsyncGenerator, Coroutine, Sequence
from typing import Any, TypeVar

from autogen_agentchat.agents import BaseChatAgent
from autogen_agentchat.base import ChatAgent, Response, TaskResult, Team
from autogen_agentchat.messages import BaseChatMessage, HandoffMessage, StopMessage, TextMessage
from autogen_core.models import AssistantMessage

from footwork.core.errors import FootworkError
from footwork.core.events import Notice, TextStreamed
from footwork.core.wording import shorten
from footwork.teams.agents.base import FootworkAgent, Role
from footwork.teams.agents.decision_tools import Finish
from footwork.teams.conversation import FOOTWORK, PERSON, AgentState, Conversation, Entry, RememberedStep, Said
from footwork.teams.messages import KeepGoing, as_message
from footwork.teams.parts import loading
from footwork.teams.parts.guard import Guard, NotDoneError
from footwork.teams.parts.inner_steps import InnerSteps, Message, words_of
from footwork.teams.parts.saved_state import UnfitStateError, fit_to_keep
from footwork.teams.parts.team_tools import LentTool, toolbox_of
from footwork.teams.prompt_builder import as_record
from footwork.teams.run_context import RunContext
from footwork.tools.python_functions import RaisedError, advice_on

T = TypeVar("T")
_log = logging.getLogger(__name__)
_SECONDS_TO_WIND_DOWN = 2
_CUT_OFF_TURN = "Your last turn was cut off after these steps. Do not repeat what is done."
# Whom AutoGen's agents hand over to when they have a question.
_USER = "user"


class _GivenUpError(Exception):
    """The guard has ended the agent's work."""


class PythonAgent(FootworkAgent):
    def __init__(self, role: Role, context: RunContext) -> None:
        super().__init__(role, context)
        self._reference = role.spec.python_class or ""
        self._agent: ChatAgent | Team | None = None
        self._handed: set[str] = set()
        """The ids of the messages that it has been given."""
        self._knows_its_words = False
        self._handed_over_by: str | None = None
        self._work: asyncio.Task[Any] | None = None
        self._guard = Guard(
            context, role.client.before, role.folder.path, agent=self.name, read_only=role.spec.read_only
        )
        context.run_tools.at_end(self._close)

    async def take_turn(self) -> BaseChatMessage:
        context, guard = self._context, self._guard
        context.hear_person()
        context.conversation.trim()
        try:
            self._agent = self._agent or await self._open()
            message = await self._held(self._answer(self._agent))
            text = guard.hide(words_of(message))
        except _GivenUpError:
            context.journal.emit(TextStreamed(text=""))
            return self._ask(guard.question) if guard.question else KeepGoing(source=self.name)
        except NotDoneError as error:
            return await self._finish(Finish(answer=f"{error.title}, so {self.name} could not go on.", complete=False))
        except FootworkError:
            raise
        except Exception as error:
            if guard.failure and isinstance(error, RuntimeError):
                raise guard.failure from None
            _log.exception("%s failed", self._reference)
            cause = shorten(guard.describe(error), 600).rstrip(".") + advice_on(error, self._role.folder.path)
            raise FootworkError(f"{self._reference} failed: {cause}.") from None
        return await self._pass_on(message, text)

    async def _pass_on(self, message: BaseChatMessage, text: str) -> BaseChatMessage:
        if self._context.human.has_spoken():
            return self._go_on(text, None)
        if isinstance(message, StopMessage) and text.strip():
            return await self._finish(Finish(answer=text))
        if not isinstance(message, HandoffMessage):
            return await self._reply(text)
        group = self._role.group
        if message.target in (workers := [agent.name for agent in group.workers]):
            return self._go_on(text, message.target)
        if message.target in (_USER, PERSON, group.person.name):
            # An AssistantAgent's own words are in the context. The message itself is usually a stock sentence.
            own = [each.thought or each.content for each in message.context if isinstance(each, AssistantMessage)]
            return self._ask(self._guard.hide(own[-1]) if own and isinstance(own[-1], str) else text)
        raise FootworkError(f"{self.name} handed over to {message.target!r}; the choices are {', '.join(workers)}.")

    def _go_on(self, text: str, target: str | None) -> BaseChatMessage:
        self._show(text)
        self._context.remember(self.name, text)
        return KeepGoing(source=self.name, to=target)

    async def _held(self, work: Coroutine[Any, Any, T]) -> T:
        """In a task of its own, so that neither Stop nor a limit waits for code that ignores a cancel."""

        async def carried() -> T:
            self._guard.enter()
            try:
                return await work
            except SystemExit as error:
                raise RaisedError(error) from None

        with self._guard.holding():
            self._work = task = asyncio.create_task(carried())
        ended = asyncio.create_task(self._guard.ended.wait())
        try:
            await asyncio.wait([task, ended], return_when=asyncio.FIRST_COMPLETED)
        except asyncio.CancelledError:
            self._guard.end()
            raise
        finally:
            ended.cancel()
        if self._guard.ended.is_set():
            raise _GivenUpError
        if task.cancelled():
            raise FootworkError(f"{self._reference} failed: its work was cancelled from within.")
        return task.result()

    async def _open(self) -> ChatAgent | Team:
        maker = await loading.find(self._role.folder.path, self._reference, self._guard)
        if isinstance(maker, ChatAgent | Team):
            raise FootworkError(
                f"{self._reference} is one agent, which all chats would share; name a function that makes it."
            )
        if not callable(maker) or (isinstance(maker, type) and not issubclass(maker, ChatAgent | Team)):
            raise FootworkError(f"{self._reference} must be a subclass of AutoGen's BaseChatAgent.")
        offered = await self._offer(maker)
        agent = await self._held(self._make(maker, offered))
        saved = self._context.conversation.states.get(self.name)
        if saved and saved.made_by == self._reference:
            try:
                await self._held(agent.load_state(saved.state))
                self._handed, self._knows_its_words = set(saved.handed), True
                self._handed_over_by = saved.handed_over_by
            except _GivenUpError:
                raise
            except Exception as error:
                self._do_without_state(f"it could not be loaded ({shorten(self._guard.describe(error), 200)})")
                # It may have loaded a part.
                return await self._held(self._make(maker, offered))
        return agent

    async def _offer(self, maker: Any) -> dict[str, object]:
        role = self._role
        offered: dict[str, object] = {"name": self.name, "description": self.description, "model_client": role.client}
        if role.instructions:
            offered["system_message"] = role.instructions
        if role.spec.tools:
            if "tools" not in inspect.signature(maker).parameters:
                raise FootworkError(f"{self._reference} takes no argument named tools, so {self.name} can list none.")
            toolbox = await toolbox_of(role.spec, self._context, role.client.before, taken=())
            offered["tools"] = [LentTool(spec, toolbox, self._guard) for spec in toolbox.specs]
        return offered

    async def _make(self, maker: Any, offered: dict[str, object]) -> ChatAgent | Team:
        agent = await loading.make(maker, offered, self._guard)
        if not isinstance(agent, ChatAgent | Team):
            raise FootworkError(f"{self._reference} must make an AutoGen agent or team, not {type(agent).__name__}.")
        if isinstance(agent, ChatAgent):
            self._guard.opened.add(agent, agent.close)
        return agent

    async def _answer(self, agent: ChatAgent | Team) -> BaseChatMessage:
        new = self._new_messages()
        steps = InnerSteps(agent.name, self._context.journal, self._guard, streams=self._spec.stream)
        steps.shown.update(message.id for message in new)
        reply: BaseChatMessage | None = None
        # Read to its end, since some agents tidy up after their response.
        async for item in self._stream(agent, new):
            if isinstance(item, Response):
                reply = item.chat_message
                for inner in item.inner_messages or ():
                    await steps.show(inner)
                await steps.show_pictures(reply)
            elif isinstance(item, TaskResult):
                reply = next((each for each in reversed(item.messages) if isinstance(each, BaseChatMessage)), None)
            else:
                await steps.show(item)
        if reply is None:
            raise FootworkError(f"{self._reference} ended its turn with no reply.")
        self._handed_over_by = reply.source if isinstance(reply, HandoffMessage) else None
        await self._keep_state(agent)
        return reply

    def _stream(
        self, agent: ChatAgent | Team, new: Sequence[BaseChatMessage]
    ) -> AsyncGenerator[Message | Response | TaskResult, None]:
        token = self._guard.token
        if isinstance(agent, Team):
            if new and (member := self._handed_over_by):
                # A Swarm goes on only when the work is handed back to one of its own.
                last = new[-1]
                new = [*new[:-1], HandoffMessage(source=last.source, target=member, content=last.to_text())]
            return agent.run_stream(task=new or None, cancellation_token=token, output_task_messages=False)
        if isinstance(agent, BaseChatAgent) and _overrides_only_on_messages(type(agent)):
            return BaseChatAgent.on_messages_stream(agent, new, token)
        return agent.on_messages_stream(new, token)

    def _new_messages(self) -> list[BaseChatMessage]:
        """With no state to go on from, it is told its own earlier words too."""
        new: list[BaseChatMessage] = []
        entries = self._seen.entries
        own = [place for place, each in enumerate(entries) if isinstance(each, Said) and each.source == self.name]
        steps: list[Entry] = []
        for place, entry in enumerate(entries):
            if isinstance(entry, Said):
                new += _told_of(steps)
                steps = []
                if entry.id not in self._handed and not (self._knows_its_words and entry.source == self.name):
                    new.append(as_message(entry))
            elif place > max(own, default=-1) and isinstance(entry, RememberedStep) and entry.agent == self.name:
                steps.append(entry)
        self._handed, self._knows_its_words = {said.id for said in self._context.conversation.said()}, True
        return [*new, *_told_of(steps)]

    async def _keep_state(self, agent: ChatAgent | Team) -> None:
        """Only after a whole turn. Half of one may hold a call with no result, which providers refuse."""
        states = self._context.conversation.states
        try:
            state = await asyncio.to_thread(fit_to_keep, await agent.save_state(), self._guard.hide)
        except Exception as error:
            cause = str(error) if isinstance(error, UnfitStateError) else shorten(self._guard.describe(error), 200)
            self._do_without_state(cause)
            return
        if state is None:
            states.pop(self.name, None)
        else:
            states[self.name] = AgentState(
                made_by=self._reference, state=state, handed=sorted(self._handed), handed_over_by=self._handed_over_by
            )

    def _do_without_state(self, cause: str) -> None:
        self._context.conversation.states.pop(self.name, None)
        text = f"The state of {self.name} was not kept: {cause}. It goes on from the chat's messages."
        self._context.journal.emit(Notice(text=text))

    async def _close(self) -> None:
        self._guard.end()
        if self._work:
            await asyncio.wait([self._work], timeout=_SECONDS_TO_WIND_DOWN)
        with self._guard.holding():
            await self._guard.opened.close(first=self._agent)


def _overrides_only_on_messages(agent: type) -> bool:
    """As a subclass of AssistantAgent may. The stream that it inherits would pass its own code by."""
    nearest = next(vars(each) for each in agent.__mro__ if {"on_messages", "on_messages_stream"} & vars(each).keys())
    return "on_messages_stream" not in nearest


def _told_of(steps: list[Entry]) -> list[BaseChatMessage]:
    if not steps:
        return []
    record = as_record(Conversation(entries=steps), {}).content[0]
    return [TextMessage(source=FOOTWORK, content=f"{_CUT_OFF_TURN}\n{record}")]
