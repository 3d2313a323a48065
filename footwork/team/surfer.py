"""The agent that uses the browser: it looks, acts, and repeats until it has something to report."""

import re
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import replace

from autogen_agentchat.messages import BaseChatMessage, TextMessage

from footwork.actions.outcome import Outcome
from footwork.core.tools import ToolCall, ToolSpec
from footwork.policy.repetition import RepetitionWatch
from footwork.team.briefing import as_own_history, describe_page, disarm, present_moment
from footwork.team.errands import Sender, SideBySide
from footwork.team.every_row import EVERY_ROW, every_row_tools, hand_over_rows
from footwork.team.memory import PERSON
from footwork.team.messages import Ending, KeepGoing, Question
from footwork.team.stage import Stage
from footwork.team.worker import Worker

_REF = re.compile(r"\[ref=\w+\]")
_SIDE_BY_SIDE = "side_by_side"


class Surfer(Worker):
    _others_have_reported = False

    async def take_turn(self) -> BaseChatMessage:
        stage = self._stage
        watch = RepetitionWatch()
        while stage.may_think():
            tools, toolbox = await self._tools(), await self._own_tools()
            view = await stage.look()
            if stage.human.has_spoken():
                if not self._hears_for_itself:
                    break
                stage.hear_person()
            stage.memory.trim()
            seen = self._seen
            history = as_own_history(seen, self.name, await stage.attached_images(seen))
            picture = view.screenshot if view else None
            now = present_moment(seen, disarm(toolbox.briefing()), describe_page(view), picture=picture)
            reply = await self._think([*history, now], tools)
            if stage.human.has_spoken():
                continue
            if not reply.calls:
                return await self._reply(reply.text)
            self._others_have_reported = False
            # Refs differ each time a page loads, so they would hide a circle.
            if message := await self._act(reply, watch, _REF.sub("", view.text) if view else ""):
                return message
            if stage.progress.rows:
                return Ending(source=self.name, status="done", content="I will do that for every row.")
            if self._others_have_reported and not stage.human.has_spoken():
                return TextMessage(source=self.name, content="The surfers that I sent have reported.")
        return KeepGoing(source=self.name)

    @property
    def _hears_for_itself(self) -> bool:
        return not self._spec.sees

    def _built_in_tools(self) -> list[ToolSpec]:
        return [
            *self._stage.gate.tools,
            SideBySide.spec(_SIDE_BY_SIDE),
            *self._scheduling(),
            *every_row_tools(self._stage),
            *super()._built_in_tools(),
        ]

    def _scheduling(self) -> list[ToolSpec]:
        asked = (said.text for said in self._seen.said() if said.source == PERSON)
        return self._stage.scheduling.specs(asked) if self._stage.scheduling else []

    def _at_work(self, call: ToolCall) -> AbstractAsyncContextManager[None]:
        # Those who are sent let go between their actions, so that the person can still take over.
        return nullcontext() if call.name == _SIDE_BY_SIDE else super()._at_work(call)

    async def _perform_built_in(self, call: ToolCall) -> Outcome:
        if self._stage.scheduling and call.name in (tool.name for tool in self._scheduling()):
            return await self._stage.scheduling.perform(call)
        if call.name == EVERY_ROW and every_row_tools(self._stage):
            hand_over_rows(self._stage, call.arguments)
            return Outcome("", "Handed over.", ends_batch=True)
        if call.name != _SIDE_BY_SIDE:
            return await self._stage.gate.perform(call)
        sending = SideBySide.parse(call.arguments)
        await Sender(self.name, self._turn, self._stage, self._seen, self._send_one).send(sending.errands)
        # A verifier can answer from their reports, which saves a model call.
        self._others_have_reported = self._role.crew.is_checked and not sending.go_on
        return Outcome("", "Their reports follow, and their pages are closed.", ends_batch=True)

    async def _send_one(self, stage: Stage) -> str:
        spec = self._spec.model_copy(update={"tools": [], "handoffs": [], "sees": [], "memory": False})
        role = replace(self._role, spec=spec, client=self._role.client.beside(stage.journal))
        message = await _OnErrand(role, stage).take_turn()
        return "" if isinstance(message, KeepGoing) else message.to_text()


class _OnErrand(Surfer):
    """It reports to the surfer that sent it, which alone talks with the person."""

    @property
    def _hears_for_itself(self) -> bool:
        return False

    def _built_in_tools(self) -> list[ToolSpec]:
        return self._stage.gate.tools

    async def _perform_built_in(self, call: ToolCall) -> Outcome:
        return await self._stage.gate.perform(call)

    async def _reply(self, text: str) -> BaseChatMessage:
        self._show(text)
        return TextMessage(source=self.name, content=text)

    def _ask(self, question: str, plan: object = ()) -> BaseChatMessage:
        return Question(source=self.name, content=f"I could not go on without the person: {question}")
