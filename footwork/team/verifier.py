"""The agent that checks the work, and alone may end a run or send it back."""

from collections.abc import Sequence

from autogen_agentchat.messages import BaseChatMessage
from pydantic import Field, ValidationError

from footwork.core.arguments import Arguments, MalformedCallError
from footwork.core.errors import FootworkError
from footwork.core.events import TextStreamed
from footwork.models.protocol import FromModel
from footwork.team.agent import StageAgent
from footwork.team.briefing import as_record, present_moment
from footwork.team.memory import Memory, Step
from footwork.team.messages import Ending, KeepGoing
from footwork.team.plan import ProposePlan, StartPlan

_NOT_BLANK = r"\S"
_MOST_TRIES = 3
_MOST_LOOKS = 2
_PLAN_FIRST = (
    "The person wants to see a plan before any work starts. Call `propose_plan` for their latest request, "
    "taking in any changes that they asked for, and name any step that buys, sends or deletes. "
    "If no browsing is needed, just `finish`."
)
_SUM_UP = (
    "The work must pause here, unfinished. Call `finish` with a short summary for the person: "
    "what has been found or done so far, and what is left."
)


class Finish(Arguments):
    """End the work and give the person the answer."""

    answer: str = Field(pattern=_NOT_BLANK, description="Markdown.")


class SendBack(Arguments):
    """Send unfinished work back."""

    todo: str = Field(pattern=_NOT_BLANK, description="What is left to do, in plain words.")


class AskUser(Arguments):
    """Ask the person for something that the work cannot go on without."""

    question: str = Field(pattern=_NOT_BLANK)


class FinishPlan(Finish):
    steps_done: list[int] = Field(default_factory=list, description="The numbers of the plan's steps that are done.")


Decision = Finish | SendBack | AskUser | ProposePlan | StartPlan


class Verifier(StageAgent):
    _proposed: Sequence[str] = ()

    def _decisions(self) -> dict[str, type[Decision]]:
        if self._stage.planning:
            start = {"start_plan": StartPlan} if self._proposed else {}
            return {"propose_plan": ProposePlan, **start, "finish": Finish, "ask_user": AskUser}
        return {
            "finish": FinishPlan if self._stage.memory.plan else Finish,
            "keep_going": SendBack,
            "ask_user": AskUser,
        }

    async def take_turn(self) -> BaseChatMessage:
        if not self._stage.may_think():
            return await self._sum_up()
        if self._stage.planning:
            self._stage.hear_person()
        request = correction = _PLAN_FIRST if self._stage.planning else ""
        for _ in range(_MOST_TRIES):
            reply = await self._consider(correction)
            if self._stage.human.has_spoken():
                self._show("Taking in your new message.")
                return KeepGoing(source=self.name, content="")
            try:
                decision = self._decision(reply)
            except MalformedCallError as error:
                self._stage.journal.emit(TextStreamed(text=""))
                correction = f"{request} Your last reply could not be used. {error}".strip()
            else:
                self._show(reply.text)
                return self._carry_out(decision)
        raise FootworkError(
            "The model would not say whether the work is finished, so it is unchecked; "
            "try again, or choose a model that can use tools."
        )

    async def _consider(self, request: str) -> FromModel:
        """A page that tries to save meanwhile is looked at again, since that may decide whether the work is done."""
        stage = self._stage
        tools = [decision.spec(name) for name, decision in self._decisions().items()]
        for _ in range(_MOST_LOOKS):
            view, approvals = await stage.look(), stage.tally.approvals
            record = as_record(stage.memory, await stage.attached_images())
            reply = await self._think([record, present_moment(stage.memory, view, request)], tools)
            if stage.tally.approvals == approvals or stage.human.has_spoken():
                break
        return reply

    def _decision(self, reply: FromModel) -> Decision:
        decisions = self._decisions()
        if len(reply.calls) != 1 or reply.calls[0].name not in decisions:
            raise MalformedCallError(f"Call exactly one of these tools: {', '.join(decisions)}.")
        return decisions[reply.calls[0].name].parse(reply.calls[0].arguments)

    def _carry_out(self, decision: Decision) -> BaseChatMessage:
        match decision:
            case ProposePlan(steps=steps):
                self._proposed = [" ".join(step.split()) for step in steps]
                return self._ask("Here is my plan. Shall I go ahead?", self._proposed)
            case StartPlan():
                self._stage.adopt_plan(list(self._proposed))
                return KeepGoing(source=self.name, content="")
            case Finish(answer=answer):
                self._stage.tick(decision.steps_done if isinstance(decision, FinishPlan) else [])
                self._stage.memory.plan = None
                self._stage.remember(self.name, f"I gave the person this answer:\n{answer}")
                return Ending(source=self.name, status="done", content=answer)
            case SendBack(todo=todo):
                self._show(f"Not finished yet: {todo}")
                self._stage.remember(self.name, f"Not finished yet: {todo}")
                return KeepGoing(source=self.name, content=todo)
        return self._ask(decision.question)

    async def _sum_up(self) -> BaseChatMessage:
        """One last call. Should it fail, the person still gets what the record shows."""
        try:
            reply = await self._consider(_SUM_UP)
            decision = self._decision(reply) if reply.calls else Finish(answer=reply.text)
        except (FootworkError, MalformedCallError, ValidationError):
            decision = None
        summary = decision.answer if isinstance(decision, Finish) else _bare_summary(self._stage.memory)
        self._stage.remember(self.name, f"The work was paused, and I told the person:\n{summary}")
        return Ending(source=self.name, status="limit", content=f"{self._stage.pause}\n\n{summary}")


def _bare_summary(memory: Memory) -> str:
    titles = [each.title for entry in memory.entries if isinstance(entry, Step) for each in entry.attempts]
    sections = {"What I noted:": memory.notes, "My latest steps:": list(filter(None, titles))[-5:]}
    lists = [heading + "".join(f"\n- {line}" for line in lines) for heading, lines in sections.items() if lines]
    return "\n\n".join(lists) or "I have found nothing yet."
