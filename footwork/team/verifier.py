"""The agent that checks the work, and alone may end a run or send it back."""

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

_NOT_BLANK = r"\S"
_MOST_TRIES = 3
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


Decision = Finish | SendBack | AskUser
_DECISIONS: dict[str, type[Decision]] = {"finish": Finish, "keep_going": SendBack, "ask_user": AskUser}
_TOOLS = [decision.spec(name) for name, decision in _DECISIONS.items()]


class Verifier(StageAgent):
    async def take_turn(self) -> BaseChatMessage:
        if not self._stage.may_think():
            return await self._sum_up()
        correction = ""
        for _ in range(_MOST_TRIES):
            reply = await self._consider(correction)
            if self._stage.human.has_spoken():
                self._show("Taking in your new message.")
                return KeepGoing(source=self.name, content="")
            try:
                decision = _decision(reply)
            except MalformedCallError as error:
                self._stage.journal.emit(TextStreamed(text=""))
                correction = f"Your last reply could not be used. {error}"
            else:
                self._show(reply.text)
                return self._carry_out(decision)
        raise FootworkError(
            "The model would not say whether the work is finished, so it is unchecked; "
            "try again, or choose a model that can use tools."
        )

    async def _consider(self, request: str) -> FromModel:
        stage = self._stage
        view = await stage.gate.look()
        record = as_record(stage.memory, await stage.attached_images())
        return await self._think([record, present_moment(stage.memory, view, request)], _TOOLS)

    def _carry_out(self, decision: Decision) -> BaseChatMessage:
        match decision:
            case Finish(answer=answer):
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
            decision = _decision(reply) if reply.calls else Finish(answer=reply.text)
        except (FootworkError, MalformedCallError, ValidationError):
            decision = None
        summary = decision.answer if isinstance(decision, Finish) else _bare_summary(self._stage.memory)
        self._stage.remember(self.name, f"The work was paused, and I told the person:\n{summary}")
        return Ending(source=self.name, status="limit", content=f"{self._stage.pause}\n\n{summary}")


def _decision(reply: FromModel) -> Decision:
    if len(reply.calls) != 1 or reply.calls[0].name not in _DECISIONS:
        raise MalformedCallError(f"Call exactly one of these tools: {', '.join(_DECISIONS)}.")
    return _DECISIONS[reply.calls[0].name].parse(reply.calls[0].arguments)


def _bare_summary(memory: Memory) -> str:
    titles = [each.title for entry in memory.entries if isinstance(entry, Step) for each in entry.attempts]
    sections = {"What I noted:": memory.notes, "My latest steps:": list(filter(None, titles))[-5:]}
    lists = [heading + "".join(f"\n- {line}" for line in lines) for heading, lines in sections.items() if lines]
    return "\n\n".join(lists) or "I have found nothing yet."
