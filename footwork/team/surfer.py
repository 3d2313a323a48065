"""The agent that uses the browser: it looks, acts, and repeats until it has something to report."""

import re

from autogen_agentchat.messages import BaseChatMessage

from footwork.actions.outcome import Outcome
from footwork.core.tools import ToolCall, ToolSpec
from footwork.policy.repetition import RepetitionWatch
from footwork.team.briefing import as_own_history, describe_page, disarm, present_moment
from footwork.team.messages import KeepGoing
from footwork.team.worker import Worker

_REF = re.compile(r"\[ref=\w+\]")


class Surfer(Worker):
    async def take_turn(self) -> BaseChatMessage:
        stage = self._stage
        watch = RepetitionWatch()
        while stage.may_think():
            tools, toolbox = await self._tools(), await self._own_tools()
            view = await stage.look()
            if self._spec.sees and stage.human.has_spoken():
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
            # Refs differ each time a page loads, so they would hide a circle.
            if message := await self._act(reply, watch, _REF.sub("", view.text) if view else ""):
                return message
        return KeepGoing(source=self.name)

    def _built_in_tools(self) -> list[ToolSpec]:
        return [*self._stage.gate.tools, *super()._built_in_tools()]

    async def _perform_built_in(self, call: ToolCall) -> Outcome:
        return await self._stage.gate.perform(call)
