"""The agent that uses the browser until it has something to report, and its tool that starts a batch."""

import json
import re
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import replace

from autogen_agentchat.messages import BaseChatMessage, TextMessage
from pydantic import Field

from footwork.actions.action import Outcome, View
from footwork.actions.navigate_scroll_tabs import Navigate
from footwork.core.arguments import Arguments, MalformedCallError, ToolCall, ToolSpec
from footwork.core.events import new_id
from footwork.files.survey import TABLE_SUFFIXES
from footwork.policy.run_limits import RepetitionWatch
from footwork.teams.agents.side_by_side import ErrandSender, SideBySide
from footwork.teams.agents.tool_calls import ToolCallingAgent
from footwork.teams.conversation import FOOTWORK, PERSON, Attempt, RememberedStep, Said
from footwork.teams.fences import describe_page
from footwork.teams.messages import Ending, KeepGoing, Question
from footwork.teams.opening_address import opening_address
from footwork.teams.page_picture import picture_of
from footwork.teams.prompt_builder import as_own_history, present_moment, standing_facts
from footwork.teams.run_context import JobTool, RunContext

EVERY_ROW = "for_every_row"
_MOST_NAMED = 30
_REF = re.compile(r"\[ref=\w+\]")
_SIDE_BY_SIDE = "side_by_side"
_HAND_IN = "hand_in"


class HandIn(Arguments):
    """Last in a reply whose steps finish the chore. The checker then answers."""


class EveryRow(Arguments):
    """Repeat a chore that was finished earlier in this chat, or a saved routine, for every row of an attached table.
    This ends your work: Footwork asks the person and does the rows. For a new chore, first do one row and report."""

    file: str
    routine: str = Field("", description="Leave it out for this chat's chore, or to let the person choose.")


def _tables(context: RunContext) -> list[str]:
    attached = (name for said in context.conversation.said() if said.source == PERSON for name in said.files)
    return [name for name in attached if name.lower().endswith(TABLE_SUFFIXES)]


def every_row_tools(context: RunContext) -> list[ToolSpec]:
    if not context.may_start_rows or context.outer or not _tables(context):
        return []
    spec, names = EveryRow.spec(EVERY_ROW), context.routine_names()[:_MOST_NAMED]
    return [replace(spec, description=spec.description + (f" Saved: {', '.join(names)}." if names else ""))]


def hand_over_rows(context: RunContext, arguments: str) -> None:
    wanted = EveryRow.parse(arguments)
    if wanted.file not in _tables(context):
        raise MalformedCallError(f"The attached tables are: {', '.join(_tables(context))}.")
    if wanted.routine and wanted.routine not in context.routine_names():
        raise MalformedCallError(f"The saved routines are: {', '.join(context.routine_names()) or 'none'}.")
    context.progress.rows = (wanted.file, wanted.routine)


class Surfer(ToolCallingAgent):
    _handed_in = ""
    """What the verifier is told when the turn ends with no report in words, which saves a model call."""
    _opened: tuple[Navigate, Outcome] | None = None
    """The address that was opened for the model, until its first call."""

    async def take_turn(self) -> BaseChatMessage:
        context = self._context
        watch = RepetitionWatch()
        await self._open_the_address()
        while context.may_think():
            toolbox = await self._own_tools()
            view = await context.look()
            if context.human.has_spoken():
                if not self._hears_for_itself:
                    break
                context.hear_person()
            context.conversation.trim()
            seen = self._seen
            history = as_own_history(seen, self.name, await context.attached_images(seen))
            page, picture = await self._present_page(view)
            now = present_moment(seen, *page, context.steps_left(), picture=picture)
            tools = await self._tools()
            reply = await self._think([*standing_facts(await toolbox.briefing()), *history, now], tools)
            if context.human.has_spoken():
                continue
            if not reply.calls:
                return await self._reply(reply.text)
            self._handed_in = ""
            # Refs differ each time a page loads, so they would hide a circle.
            if message := await self._act_on_reply(reply, watch, _REF.sub("", view.text) if view else ""):
                return message
            if context.progress.rows:
                return Ending(source=self.name, status="done", content="I will do that for every row.")
            if self._handed_in and not context.human.has_spoken():
                return TextMessage(source=self.name, content=self._handed_in)
        return KeepGoing(source=self.name)

    async def _present_page(self, view: View | None) -> tuple[list[str], bytes | None]:
        picture, its_size = await picture_of(view, self._seen)
        return [describe_page(view), its_size], picture

    async def _open_the_address(self) -> None:
        """A chat's first step needs no model when the request says where to go."""
        context, seen = self._context, self._seen
        if context.is_scripted or context.browser.url or not all(isinstance(each, Said) for each in seen.entries):
            return
        if address := opening_address(self._request):
            attempt = Attempt(call=ToolCall(new_id(), "navigate", json.dumps({"url": address})))
            context.conversation.entries.append(step := RememberedStep(agent=FOOTWORK, text="", attempts=[attempt]))
            outcome, _ = await self._make_calls(step, "", RepetitionWatch())
            self._opened = (Navigate(url=address), outcome) if outcome else None

    @property
    def _request(self) -> str:
        return "\n".join(said.text for said in self._seen.said() if said.source == PERSON)

    @property
    def _hears_for_itself(self) -> bool:
        return not self._spec.sees

    @property
    def _may_hand_in(self) -> bool:
        group = self._role.group
        return group.is_checked and group.order != "round_robin" and self._context.human_input != "always"

    def _may_make(self, call: ToolCall) -> bool:
        """Handing in is no step, so it may follow the last allowed one."""
        return call.name == _HAND_IN or super()._may_make(call)

    def _built_in_tools(self) -> list[ToolSpec]:
        """They depend only on what the person said, since a list that changes voids the providers' caches."""
        is_on_one_site = opening_address(self._request)
        return [
            *self._context.gate.tools,
            *([HandIn.spec(_HAND_IN)] if self._may_hand_in else []),
            *([] if is_on_one_site else [SideBySide.spec(_SIDE_BY_SIDE)]),
            *(spec for spec, _ in self._job_tools()),
            *every_row_tools(self._context),
            *super()._built_in_tools(),
        ]

    def _job_tools(self) -> list[tuple[ToolSpec, JobTool]]:
        asked = [said.text for said in self._seen.said() if said.source == PERSON]
        return [(spec, tool) for tool in self._context.job_tools for spec in tool.specs(asked)]

    def _at_work(self, call: ToolCall) -> AbstractAsyncContextManager[None]:
        # These let go between their actions, so that the person can still take over.
        lets_go = call.name in (_SIDE_BY_SIDE, *(spec.name for spec, _ in self._job_tools()))
        return nullcontext() if lets_go else super()._at_work(call)

    async def _call_built_in(self, call: ToolCall, then: ToolCall | None) -> Outcome:
        opened, self._opened = self._opened, None
        if opened and call.name == "navigate" and Navigate.parse(call.arguments) == opened[0]:
            return opened[1]
        if call.name == _HAND_IN and self._may_hand_in:
            self._handed_in = "My steps are made."
            return Outcome("", "Handed to the checker.", ends_batch=True)
        if tool := next((tool for spec, tool in self._job_tools() if spec.name == call.name), None):
            return await tool.perform(call)
        if call.name == EVERY_ROW and every_row_tools(self._context):
            hand_over_rows(self._context, call.arguments)
            return Outcome("", "Handed over.", ends_batch=True)
        if call.name != _SIDE_BY_SIDE:
            return await self._context.gate.perform(call, then=then)
        sending = SideBySide.parse(call.arguments)
        await ErrandSender(self.name, self._turn, self._context, self._seen, self._send_one).send(sending.errands)
        if self._role.group.is_checked and not sending.go_on:
            self._handed_in = "The surfers that I sent have reported."
        return Outcome("", "Their reports follow, and their pages are closed.", ends_batch=True)

    async def _send_one(self, context: RunContext) -> str:
        spec = self._spec.model_copy(update={"tools": [], "handoffs": [], "sees": [], "memory": False})
        role = replace(self._role, spec=spec, client=self._role.client.beside(context.journal))
        message = await _OnErrand(role, context).take_turn()
        return "" if isinstance(message, KeepGoing) else message.to_text()


class _OnErrand(Surfer):
    """It reports to the surfer that sent it, which alone talks with the person."""

    @property
    def _hears_for_itself(self) -> bool:
        return False

    async def _open_the_address(self) -> None:
        """Its sender has chosen its page."""

    def _built_in_tools(self) -> list[ToolSpec]:
        return self._context.gate.tools

    async def _call_built_in(self, call: ToolCall, then: ToolCall | None) -> Outcome:
        return await self._context.gate.perform(call, then=then)

    async def _reply(self, text: str) -> BaseChatMessage:
        self._show(text)
        return TextMessage(source=self.name, content=text)

    def _ask(self, question: str, plan: object = ()) -> BaseChatMessage:
        return Question(source=self.name, content=f"I could not go on without the person: {question}")
