"""The agent that checks the work, and ends the run or sends it back. It also plans, and sums up at a limit."""

from autogen_agentchat.messages import BaseChatMessage
from pydantic import ValidationError

from footwork.core.arguments import MalformedCallError
from footwork.core.errors import FootworkError
from footwork.core.events import TextStreamed
from footwork.models.protocol import FromModel
from footwork.teams.agents.base import FootworkAgent
from footwork.teams.agents.decision_tools import (
    AskUser,
    Finish,
    FinishPlan,
    ProposePlan,
    SendBack,
    SendBackTo,
    StartPlan,
)
from footwork.teams.agents.quote_check import objection
from footwork.teams.conversation import Conversation, RememberedStep
from footwork.teams.fences import describe_page, disarm
from footwork.teams.messages import Ending, KeepGoing
from footwork.teams.prompt_builder import as_record, present_moment

STAND_IN_PROMPT = (
    "You speak for a team of agents that does chores for a person. You are shown the conversation and what was done. "
    "Reply with exactly one tool call, in the person's language and in plain words."
)
_MOST_TRIES = 3
_MOST_LOOKS = 2
_PLAN_FIRST = (
    "The person wants to see a plan before any work starts. Call `propose_plan` for their latest request, "
    "taking in any changes that they asked for, and name any step that buys, sends or deletes. "
    "If no work is needed, just `finish`."
)
_SUM_UP = (
    "The work must pause here, unfinished. Call `finish` with a short summary for the person: "
    "what has been found or done so far, and what is left."
)


Decision = Finish | SendBack | AskUser | ProposePlan | StartPlan


class Verifier(FootworkAgent):
    @property
    def _workers(self) -> list[str]:
        return [agent.name for agent in self._role.group.workers]

    def _decisions(self) -> dict[str, type[Decision]]:
        ask = {"ask_user": AskUser} if self._context.may_ask and self._spec.sees_person else {}
        if self._context.progress.planning:
            start = {"start_plan": StartPlan} if self._context.progress.proposed else {}
            return {"propose_plan": ProposePlan, **start, "finish": Finish, **ask}
        return {
            "finish": FinishPlan if self._context.conversation.plan else Finish,
            "keep_going": SendBackTo if len(self._workers) > 1 else SendBack,
            **ask,
        }

    async def take_turn(self) -> BaseChatMessage:
        if not self._context.may_think():
            return await self._sum_up()
        if self._context.progress.planning:
            self._context.hear_person()
        request = correction = _PLAN_FIRST if self._context.progress.planning else ""
        tries = 0
        while tries < _MOST_TRIES:
            reply = await self._consider(correction)
            if self._context.human.has_spoken():
                self._show("Taking in your new message.")
                return KeepGoing(source=self.name)
            try:
                decision = self._decision(reply)
            except MalformedCallError as error:
                self._context.journal.emit(TextStreamed(text=""))
                correction = f"{request} Your last reply could not be used. {error}".strip()
                tries += 1
            else:
                if isinstance(decision, Finish) and (request := await objection(self._context, decision)):
                    self._context.journal.emit(TextStreamed(text=""))
                    correction = request
                    continue
                self._show(reply.text)
                return await self._follow_decision(decision)
        raise FootworkError(
            "The model would not say whether the work is finished, so it is unchecked; "
            "try again, or choose a model that can use tools."
        )

    async def _consider(self, request: str) -> FromModel:
        """A page that tries to save meanwhile is looked at again, since that may decide whether the work is done."""
        context = self._context
        tools = [context.offered(name, decision) for name, decision in self._decisions().items()]
        toolbox = await context.run_tools.toolbox(self.name, [], memory=self._spec.memory, taken=())
        workers = f"`keep_going` can name the agent to go on: {', '.join(self._workers)}."
        for _ in range(_MOST_LOOKS):
            view, approvals, seen = await context.look(), context.tally.approvals, self._seen
            now = present_moment(
                seen,
                disarm(await toolbox.briefing()),
                describe_page(view),
                request or (workers if len(self._workers) > 1 else ""),
                picture=view.screenshot if view else None,
            )
            reply = await self._think([as_record(seen, await context.attached_images(seen)), now], tools)
            if context.tally.approvals == approvals or context.human.has_spoken():
                break
        return reply

    def _decision(self, reply: FromModel) -> Decision:
        decisions = self._decisions()
        if len(reply.calls) != 1 or reply.calls[0].name not in decisions:
            raise MalformedCallError(f"Call exactly one of these tools: {', '.join(decisions)}.")
        decision = decisions[reply.calls[0].name].parse(reply.calls[0].arguments)
        if isinstance(decision, SendBackTo) and decision.agent and decision.agent not in self._workers:
            raise MalformedCallError(f"`agent` must be one of: {', '.join(self._workers)}.")
        return decision

    async def _follow_decision(self, decision: Decision) -> BaseChatMessage:
        match decision:
            case ProposePlan(steps=steps):
                proposed = self._context.progress.proposed = [" ".join(step.split()) for step in steps]
                return self._ask("Here is my plan. Shall I go ahead?", proposed)
            case StartPlan():
                self._context.adopt_plan(list(self._context.progress.proposed))
                return KeepGoing(source=self.name)
            case Finish():
                return await self._finish(decision)
            case SendBack(todo=todo):
                self._show(f"Not finished yet: {todo}")
                self._context.remember(self.name, f"Not finished yet: {todo}")
                to = decision.agent if isinstance(decision, SendBackTo) else None
                return KeepGoing(source=self.name, content=todo, to=to)
        return self._ask(decision.question)

    async def _sum_up(self) -> BaseChatMessage:
        """One last call. Should it fail, the person still gets what the record shows."""
        try:
            reply = await self._consider(_SUM_UP)
            decision = self._decision(reply) if reply.calls else Finish(answer=reply.text)
        except (FootworkError, MalformedCallError, ValidationError):
            decision = None
        summary = decision.answer if isinstance(decision, Finish) else _bare_summary(self._context.conversation)
        await self._check(summary, (decision.quotes or []) if isinstance(decision, Finish) else [])
        self._context.remember(self.name, f"The work was paused, and I told the person:\n{summary}")
        return Ending(source=self.name, status="limit", content=f"{self._context.progress.pause}\n\n{summary}")


def _bare_summary(conversation: Conversation) -> str:
    titles = [
        each.title for entry in conversation.entries if isinstance(entry, RememberedStep) for each in entry.attempts
    ]
    sections = {"What I noted:": conversation.notes, "My latest steps:": list(filter(None, titles))[-5:]}
    lists = [heading + "".join(f"\n- {line}" for line in lines) for heading, lines in sections.items() if lines]
    return "\n\n".join(lists) or "I have found nothing yet."
