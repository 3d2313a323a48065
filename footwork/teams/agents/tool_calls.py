"""What the surfer and the assistant share: carrying out a reply's calls, with the team's own tools and handoffs."""

from contextlib import AbstractAsyncContextManager
from dataclasses import replace
from itertools import zip_longest

from autogen_agentchat.messages import BaseChatMessage, TextMessage

from footwork.actions.action import Move, Outcome
from footwork.actions.gate import expects
from footwork.core.arguments import MalformedCallError, ToolCall, ToolSpec
from footwork.core.errors import FootworkError
from footwork.core.events import Notice
from footwork.models.protocol import FromModel
from footwork.policy.run_limits import RepetitionWatch, Verdict
from footwork.teams.agents.base import FootworkAgent
from footwork.teams.agents.decision_tools import Tick, Transfer
from footwork.teams.conversation import CUT_OFF, FOOTWORK, Attempt, RememberedStep
from footwork.teams.messages import KeepGoing
from footwork.teams.parts.team_tools import toolbox_of
from footwork.tools.toolbox import Toolbox

_WARNING = "\nYou have done this before and it got you nowhere. Try another way, or report what is in the way."
_MOVED_ON = {"page": "Not run: another page had come.", "dialog": "Not run: a dialog had opened."}
_MOST_UNUSABLE_REPLIES = 4
_TICK = "tick"
_TRANSFER = "transfer_to_"


class ToolCallingAgent(FootworkAgent):
    _toolbox: Toolbox | None = None
    _times_stuck = 0
    _unusable_replies = 0
    _handed_over: tuple[str, str] | None = None

    def _built_in_tools(self) -> list[ToolSpec]:
        others = {agent.name: agent.description for agent in self._role.group.workers}
        transfers = [
            replace(Transfer.spec(_TRANSFER + name), description=f"Hand the work over. {others[name]}".strip())
            for name in self._spec.handoffs
        ]
        return [*transfers, *([Tick.spec(_TICK)] if self._seen.plan else [])]

    async def _own_tools(self) -> Toolbox:
        if self._toolbox is None:
            taken = {_TICK, *(tool.name for tool in self._built_in_tools())}
            self._toolbox = await toolbox_of(self._spec, self._context, self._role.client.before, taken)
        return self._toolbox

    async def _tools(self) -> list[ToolSpec]:
        return [*self._built_in_tools(), *(await self._own_tools()).specs]

    def _at_work(self, call: ToolCall) -> AbstractAsyncContextManager[None]:
        return self._context.human.team_at_work()

    def _may_make(self, call: ToolCall) -> bool:
        return self._context.may_act()

    async def _call_built_in(self, call: ToolCall, then: ToolCall | None) -> Outcome:
        names = ", ".join(tool.name for tool in await self._tools()) or "none"
        raise MalformedCallError(f"There is no tool named {call.name[:40]!r}. Your tools are: {names}.")

    async def _dispatch(self, call: ToolCall, then: ToolCall | None) -> Outcome:
        toolbox = await self._own_tools()
        try:
            if toolbox.has(call.name):
                return await toolbox.perform(call)
            if call.name == _TICK and self._seen.plan:
                self._context.tick([Tick.parse(call.arguments).step])
                return Outcome("", "The plan is updated.", changed=False)
            if call.name in (_TRANSFER + name for name in self._spec.handoffs):
                self._handed_over = (call.name.removeprefix(_TRANSFER), Transfer.parse(call.arguments).todo)
                return Outcome("", "Handed over.", ends_batch=True)
            return await self._call_built_in(call, then)
        except MalformedCallError as error:
            return Outcome("", str(error), ok=False, changed=False)

    async def _act_on_reply(self, reply: FromModel, watch: RepetitionWatch, place: str = "") -> BaseChatMessage | None:
        """Carry out a reply. Returns a message if that ends the turn. `place` is where the agent stood."""
        context = self._context
        self._show(reply.text)
        step = RememberedStep(agent=self.name, text=reply.text, attempts=[Attempt(call=call) for call in reply.calls])
        context.conversation.entries.append(step)
        steps_before = context.tally.steps
        last, verdict = await self._make_calls(step, place, watch)
        if self._handed_over:
            (target, todo), self._handed_over = self._handed_over, None
            self._show(f"Over to {target}: {todo}")
            context.remember(self.name, f"Over to {target}: {todo}")
            return KeepGoing(source=self.name, content=todo, to=target)
        if last and last.question:
            return self._ask(last.question)
        was_unusable = last and not last.ok and context.tally.steps == steps_before
        self._unusable_replies = self._unusable_replies + 1 if was_unusable else 0
        if self._unusable_replies >= _MOST_UNUSABLE_REPLIES:
            raise FootworkError(
                "The model keeps asking for actions in a way that Footwork cannot read; "
                "try again, or choose a more capable model."
            )
        return self._stop_repeating() if verdict == "stop" and not was_unusable else None

    async def _make_calls(
        self, step: RememberedStep, place: str, watch: RepetitionWatch
    ) -> tuple[Outcome | None, Verdict]:
        """Run the calls in order, for as long as each goes as planned."""
        context = self._context
        outcome: Outcome | None = None
        verdict: Verdict = "fine"
        move: Move | None = None
        for attempt, following in zip_longest(step.attempts, step.attempts[1:]):
            if move and not expects(attempt.call, move):
                attempt.result = _MOVED_ON[move]
                break
            async with self._at_work(attempt.call):
                if context.human.has_spoken() or not self._may_make(attempt.call):
                    break
                attempt.result = CUT_OFF
                context.save_conversation()
                outcome = await self._dispatch(attempt.call, following.call if following else None)
            attempt.title, attempt.result, attempt.ok = outcome.title, outcome.result, outcome.ok
            attempt.change, move = outcome.change, outcome.move or (None if outcome.changed else move)
            if outcome.note and outcome.note not in context.conversation.notes:
                context.conversation.notes.append(outcome.note)
            verdict = watch.after_action((attempt.call.name, attempt.call.arguments), outcome.changed)
            if verdict != "fine" or outcome.ends_batch or outcome.question or not outcome.ok:
                break
        done = [attempt for attempt in step.attempts if attempt.title]
        if done:
            toolbox = await self._own_tools()
            # A tool's title need not tell one call from another, and the page does not either.
            actions = (
                (each.call.arguments, each.result) if toolbox.has(each.call.name) else each.title for each in done
            )
            circling = watch.after_reply(hash((place, *actions)))
            verdict = circling if verdict == "fine" else verdict
            if verdict != "fine":
                done[-1].result += _WARNING
        context.save_conversation()
        return outcome, verdict

    def _stop_repeating(self) -> BaseChatMessage:
        """The others get one chance to suggest another way."""
        self._times_stuck += 1
        if self._times_stuck > 1:
            self._context.progress.pause = "I paused because I kept repeating steps that changed nothing."
        report = f"{self.name} was stopped, because it kept repeating steps that changed nothing."
        self._context.journal.emit(Notice(text="Broke off, because repeating this changed nothing."))
        self._context.remember(FOOTWORK, report)
        return TextMessage(source=self.name, content=report)
