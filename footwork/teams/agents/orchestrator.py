"""The Magentic-One orchestrator as one of Footwork's agents: what it is shown, and what the person sees of it."""

from collections.abc import Awaitable, Callable, Sequence

from autogen_agentchat.messages import BaseChatMessage
from autogen_core.models import LLMMessage, UserMessage

from footwork.core.errors import FootworkError
from footwork.core.events import MOST_PLAN_STEPS, Notice
from footwork.models.protocol import FromModel
from footwork.models.structured_output import UnfitReplyError, json_in
from footwork.teams.agents.base import Role
from footwork.teams.agents.decision_tools import Finish
from footwork.teams.agents.verifier import Decision, Verifier
from footwork.teams.conversation import FOOTWORK, PERSON, Conversation, Plan, Said
from footwork.teams.fences import describe_page, disarm
from footwork.teams.ledger import ProgressLedger, steps_in
from footwork.teams.messages import KeepGoing
from footwork.teams.prompt_builder import as_record, latest_messages, present_moment
from footwork.teams.run_context import RunContext

ORCHESTRATOR_PROMPT = (
    "You lead a team of agents that does chores for a person. You are shown the conversation and what was done. "
    "The person reads your plans and instructions, so write them in their language and in plain words. "
    "They are asked to approve each step that buys, sends, saves or deletes, so do not ask for that yourself. "
    "Never have anything done again that they declined, or that may already have been submitted."
)
_MORE_FIELDS = (
    'Add two fields to that object. "steps_done" lists the numbers of the steps below that are done. "give_up" is '
    "true if the rest cannot be done, because real attempts have failed or the person declined it."
)
_THE_PERSON = (
    "The person who asked. Choose them only for what the work cannot go on without, such as a missing detail or a "
    "sign-in, and word it as a question. Never ask for a password or a card number."
)
_BY_FINISH = "Give it by calling `finish`. It must stand alone, and say plainly what was not done or not confirmed."
_GIVE_UP = (
    "The work ends here, unfinished. Call `finish` with a short final answer for the person: "
    "what was found or done, what was not, and why."
)
_NO_CODE = "No code is waiting. Code is run as soon as it is written, and its output is above."
_MOST_TRIES = 3
_MOST_NEW_PLANS = 2
_MOST_REQUESTS = 6


class _InterruptedError(Exception):
    """The person has spoken, or a limit has been reached."""


class _StalledError(Exception):
    """New plans have not helped."""


class Orchestrator(Verifier):
    """It ends the work as a verifier does, unless the team has one."""

    think: Callable[[str, bool], Awaitable[str]]
    """Runs one of AutoGen's steps for this task, after a fresh plan if so told. Returns its request for the answer."""
    _ledger: ProgressLedger

    def __init__(self, role: Role, context: RunContext) -> None:
        super().__init__(role, context)
        group = role.group
        members = (each for each in group.agents if each.is_worker or each.kind == "code_executor")
        self.speakers = {each.name: " ".join(each.description.split()) for each in members}
        """Those whom it may call on, with what each is for."""
        if context.may_ask:
            self.speakers[group.person.name] = _THE_PERSON
        self._earlier = {said.id for said in context.conversation.said()}
        self._plan = Plan(steps=[])
        self._planned_for: str | None = None
        self._has_asked = self._gives_up = False
        self._new_plans = 0
        self._last_request = ""

    async def take_turn(self) -> BaseChatMessage:
        self._context.hear_person()
        task = self._task()
        # An answer, or a "Go on" after each reply, does not change what is to be done.
        is_expected = self._has_asked or self._context.human_input == "always"
        plans_afresh = self._planned_for is None or (task != self._planned_for and not is_expected)
        if plans_afresh:
            self._planned_for, self._new_plans = None, 0
        self._has_asked = False
        try:
            final_request = await self.think(task, plans_afresh)
        except _InterruptedError:
            return KeepGoing(source=self.name)
        except _StalledError:
            return await self._conclude(_GIVE_UP, gives_up=True)
        self._planned_for, ledger = task, self._ledger
        if not ledger.is_over:
            return self._call_on(ledger.next_speaker.answer or "", ledger.instruction_or_question.answer or "")
        if ledger.give_up:
            return await self._conclude(_GIVE_UP, gives_up=True)
        if verifiers := self._role.group.of_kind("verifier"):
            self._tick_the_rest()
            return KeepGoing(source=self.name, to=verifiers[0].name)
        return await self._conclude(f"{final_request.strip()}\n{_BY_FINISH}", gives_up=False)

    def _task(self) -> str:
        """What the person has said in this run. One that goes on from an earlier run needs their earlier words too."""
        said = self._context.conversation.said()
        asked = [each for each in said if each.source == PERSON]
        new = [] if self._context.progress.is_answered else [each for each in asked if each.id not in self._earlier]
        requests: list[Said] = new or asked[-_MOST_REQUESTS:] or said[-_MOST_REQUESTS:]
        return latest_messages(Conversation(entries=[*requests]), len(requests))

    def _call_on(self, name: str, instruction: str) -> BaseChatMessage:
        context, group = self._context, self._role.group
        if name == group.person.name:
            self._has_asked = True
            return self._ask(instruction)
        if name not in self._workers:
            if any(getattr(group.executor_for(author), "name", "") == name for author in context.unrun_code):
                return KeepGoing(source=self.name, to=name)
            context.remember(FOOTWORK, _NO_CODE)
            return KeepGoing(source=self.name)
        self._show(f"Over to {name}: {instruction}")
        context.remember(self.name, f"Over to {name}: {instruction}")
        return KeepGoing(source=self.name, content=instruction, to=name)

    def adopt(self, plan: str) -> None:
        """Kept apart from the conversation's plan, which agents are told that the person approved."""
        self._context.remember(self.name, f"My plan:\n{plan}")
        self._plan = Plan(steps=steps_in(plan))
        if self._plan.steps and not self._context.conversation.plan:
            self._context.journal.emit(self._plan.as_event())

    def note_stall(self) -> None:
        if self._new_plans >= _MOST_NEW_PLANS:
            raise _StalledError
        self._new_plans += 1
        self._context.journal.emit(Notice(text="The work is not getting anywhere, so I am making a new plan."))

    def _tick(self, numbers: list[int]) -> None:
        plan = self._context.conversation.plan or self._plan
        before = plan.done
        plan.tick(numbers)
        if plan.done != before:
            self._context.journal.emit(plan.as_event())

    def _tick_the_rest(self) -> None:
        """For a ledger that does not name the steps that are done, only the outcome tells."""
        if "steps_done" not in self._ledger.model_fields_set:
            self._tick(list(range(1, MOST_PLAN_STEPS + 1)))

    async def ask_in_words(self, messages: Sequence[LLMMessage], *after: str) -> str:
        context = self._context
        if not context.may_think():
            raise _InterruptedError
        context.conversation.trim()
        view, seen = await context.look(), context.conversation
        *before, request = messages
        reply = await self._think(
            [
                as_record(seen, await context.attached_images(seen)),
                *before,
                present_moment(seen, describe_page(view), picture=view.screenshot if view else None),
                UserMessage(content="\n\n".join([str(request.content).strip(), *filter(None, after)]), source=FOOTWORK),
            ],
            [],
        )
        if context.human.has_spoken():
            raise _InterruptedError
        # It is put into later requests as it stands, and may quote a page.
        return disarm(reply.text)

    async def ask_for_ledger(self, messages: Sequence[LLMMessage]) -> str:
        steps, problem = disarm((self._context.conversation.plan or self._plan).as_text()), ""
        for _ in range(_MOST_TRIES):
            correction = problem and f"Your last reply could not be used: {problem}."
            try:
                self._ledger = self._read(await self.ask_in_words(messages, f"{_MORE_FIELDS}\n{steps}", correction))
            except UnfitReplyError as error:
                problem = str(error)
                continue
            self._tick(self._ledger.steps_done)
            # For AutoGen, giving up is one more way to be finished.
            told = self._ledger.model_copy(deep=True)
            told.is_request_satisfied.answer = told.is_over
            return told.model_dump_json()
        raise FootworkError(
            f"The model would not say how the work stands ({problem}); try again, or choose a more capable model."
        )

    def _read(self, reply: str) -> ProgressLedger:
        ledger = ProgressLedger.model_validate_json(json_in(reply, ProgressLedger))
        if not ledger.is_over and ledger.next_speaker.answer not in self.speakers:
            raise UnfitReplyError(f"next_speaker must be one of {', '.join(self.speakers)}")
        if not ledger.is_over and not (ledger.instruction_or_question.answer or "").strip():
            raise UnfitReplyError("instruction_or_question has no answer")
        return ledger

    async def _conclude(self, request: str, *, gives_up: bool) -> BaseChatMessage:
        self._last_request, self._gives_up = request, gives_up
        return await super().take_turn()

    async def _consider(self, request: str) -> FromModel:
        is_paused = self._context.progress.pause
        return await super()._consider(request if is_paused else f"{self._last_request}\n\n{request}".strip())

    def _decision(self, reply: FromModel) -> Decision:
        """AutoGen's prompt asks for the answer in plain words."""
        decision = Finish(answer=reply.text) if reply.text.strip() and not reply.calls else super()._decision(reply)
        is_cut_short = self._gives_up and isinstance(decision, Finish)
        return decision.model_copy(update={"complete": False}) if is_cut_short else decision

    async def _follow_decision(self, decision: Decision) -> BaseChatMessage:
        if isinstance(decision, Finish) and decision.complete:
            self._tick_the_rest()
        return await super()._follow_decision(decision)
