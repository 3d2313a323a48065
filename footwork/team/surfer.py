"""The agent that uses the browser: it looks, acts, and repeats until it has something to report."""

import re

from autogen_agentchat.messages import BaseChatMessage, TextMessage

from footwork.actions.outcome import Outcome, View
from footwork.core.arguments import MalformedCallError
from footwork.core.errors import FootworkError
from footwork.core.events import Notice
from footwork.core.tools import ToolCall
from footwork.policy.repetition import RepetitionWatch, Verdict
from footwork.team.agent import StageAgent
from footwork.team.briefing import as_own_history, present_moment
from footwork.team.memory import FOOTWORK, Attempt, Step
from footwork.team.plan import Tick

_CUT_OFF = "This was started but cut off, so it may or may not have happened. Look before you repeat it."
_WARNING = "\nYou have done this before and it got you nowhere. Try another way, or report what is in the way."
_MOST_UNUSABLE_REPLIES = 4
_TICK = "tick"
_REF = re.compile(r"\[ref=\w+\]")


class Surfer(StageAgent):
    _times_stuck = 0

    async def take_turn(self) -> BaseChatMessage:
        stage = self._stage
        watch = RepetitionWatch()
        unusable_replies = 0
        while stage.may_think():
            view = await stage.look()
            stage.hear_person()
            stage.memory.trim()
            history = as_own_history(stage.memory, self.name, await stage.attached_images())
            tools = [*stage.gate.tools, *([Tick.spec(_TICK)] if stage.memory.plan else [])]
            reply = await self._think([*history, present_moment(stage.memory, view)], tools)
            if stage.human.has_spoken():
                continue
            self._show(reply.text)
            if not reply.calls:
                stage.remember(self.name, reply.text)
                return TextMessage(source=self.name, content=reply.text)

            step = Step(text=reply.text, attempts=[Attempt(call=call) for call in reply.calls])
            stage.memory.entries.append(step)
            steps_before = stage.tally.steps
            last, verdict = await self._carry_out(step, view, watch)
            if last and last.question:
                return self._ask(last.question)
            unusable_replies = unusable_replies + 1 if last and not last.ok and stage.tally.steps == steps_before else 0
            if unusable_replies >= _MOST_UNUSABLE_REPLIES:
                raise FootworkError(
                    "The model keeps asking for actions in a way that Footwork cannot read; "
                    "try again, or choose a more capable model."
                )
            if verdict == "stop" and not unusable_replies:
                return self._break_off()
        return TextMessage(source=self.name, content=stage.pause or "")

    async def _carry_out(self, step: Step, view: View | None, watch: RepetitionWatch) -> tuple[Outcome | None, Verdict]:
        """Run the calls in order, for as long as each goes as planned."""
        stage = self._stage
        outcome: Outcome | None = None
        verdict: Verdict = "fine"
        for attempt in step.attempts:
            async with stage.human.team_at_work():
                if stage.human.has_spoken() or not stage.may_act():
                    break
                attempt.result = _CUT_OFF
                stage.save_memory()
                is_tick = attempt.call.name == _TICK and stage.memory.plan
                outcome = self._tick(attempt.call) if is_tick else await stage.gate.perform(attempt.call)
            attempt.title, attempt.result = outcome.title, outcome.result
            if outcome.note and outcome.note not in stage.memory.notes:
                stage.memory.notes.append(outcome.note)
            verdict = watch.after_action((attempt.call.name, attempt.call.arguments), outcome.changed)
            if verdict != "fine" or outcome.ends_batch or outcome.question or not outcome.ok:
                break
        done = [attempt for attempt in step.attempts if attempt.title]
        if done:
            # Refs differ each time a page loads, so they would hide a circle.
            page = _REF.sub("", view.text) if view else ""
            circling = watch.after_reply(hash((page, *(attempt.title for attempt in done))))
            verdict = circling if verdict == "fine" else verdict
            if verdict != "fine":
                done[-1].result += _WARNING
        stage.save_memory()
        return outcome, verdict

    def _tick(self, call: ToolCall) -> Outcome:
        try:
            step = Tick.parse(call.arguments).step
        except MalformedCallError as error:
            return Outcome("", str(error), ok=False, changed=False)
        self._stage.tick([step])
        return Outcome("", "The plan is updated.", changed=False)

    def _break_off(self) -> BaseChatMessage:
        """The verifier gets one chance to suggest another way."""
        self._times_stuck += 1
        if self._times_stuck > 1:
            self._stage.pause = "I paused because I kept repeating steps that changed nothing."
        report = f"{self.name} was stopped, because it kept repeating steps that changed nothing."
        self._stage.journal.emit(Notice(text="Broke off, because repeating this changed nothing."))
        self._stage.remember(FOOTWORK, report)
        return TextMessage(source=self.name, content=report)
