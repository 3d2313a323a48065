"""The agent with no browser: it writes, codes or reviews, and may call tools."""

from autogen_agentchat.messages import BaseChatMessage
from autogen_core.models import UserMessage

from footwork.actions.action import Outcome
from footwork.actions.login_placeholders import without_passwords
from footwork.core.arguments import ToolCall, ToolSpec
from footwork.core.events import Notice
from footwork.core.wording import count
from footwork.files.previews import describe_files
from footwork.models.protocol import FromModel
from footwork.policy.run_limits import RepetitionWatch
from footwork.teams.agents.decision_tools import AskUser, Finish, FinishPlan
from footwork.teams.agents.quote_check import objection
from footwork.teams.agents.tool_calls import ToolCallingAgent
from footwork.teams.code_blocks import code_in
from footwork.teams.conversation import FOOTWORK, RememberedStep
from footwork.teams.fences import untrusted
from footwork.teams.messages import KeepGoing
from footwork.teams.prompt_builder import as_own_history, present_moment, standing_facts

_NO_MORE_TOOLS = "You have used all your rounds of tool calls for this turn. Reply now with what you have."
_CODE_OR_FINISH = "Your last reply did nothing. Reply with a fenced `python` or `sh` block to run, or call `finish`."


class Assistant(ToolCallingAgent):
    _finished: Finish | None = None

    async def take_turn(self) -> BaseChatMessage:
        context, spec = self._context, self._spec
        watch = RepetitionWatch()
        rounds, request = 0, ""
        if not spec.sees:
            context.hear_person()
        while context.may_think():
            reply = await self._next_reply(_NO_MORE_TOOLS if rounds >= spec.max_tool_rounds else request)
            if context.human.has_spoken():
                break
            if reply.calls and self._writes_code and code_in(reply.text):
                context.remember(FOOTWORK, f"The next reply of {self.name} held code, so its tool calls were not made.")
                return await self._reply(reply.text)
            if not reply.calls:
                if request or not self._is_idle(reply.text):
                    return await self._reply(reply.text)
                request = _CODE_OR_FINISH
                continue
            uses_tools = any((self._toolbox and self._toolbox.has(call.name)) for call in reply.calls)
            if uses_tools and rounds >= spec.max_tool_rounds:
                limit = count(spec.max_tool_rounds, "round")
                context.journal.emit(Notice(text=f"{self.name} reached its limit of {limit} of tool calls."))
                context.within(f"{self.name}'s limit of {limit} of tool calls")
                break
            if message := await self._act_on_reply(reply, watch):
                return message
            if finished := self._finished:
                self._finished = None
                return await self._finish(finished)
            rounds += uses_tools
            if uses_tools and not spec.reflect and (results := self._latest_results()):
                return await self._reply(results)
        return KeepGoing(source=self.name)

    async def _next_reply(self, request: str) -> FromModel:
        context = self._context
        tools, toolbox = await self._tools(), await self._own_tools()
        await context.until_unpaused()
        context.conversation.trim()
        seen = self._seen
        files = await describe_files(context.workspace) if self._writes_code or not self._spec.sees else ""
        executor = self._role.group.executor_for(self.name)
        now = present_moment(
            seen,
            await context.sandbox.briefing(keep_variables=executor.keeps_variables) if executor else "",
            f"The files of this chat:\n{untrusted(without_passwords(context.browser, files))}" if files else "",
            "It is your turn.",
        )
        history = as_own_history(seen, self.name, await context.attached_images(seen))
        # A message of its own stays out of the tools' results, where it would not be obeyed.
        order = [UserMessage(content=request, source=FOOTWORK)] if request else []
        return await self._think([*standing_facts(await toolbox.briefing()), *history, now, *order], tools)

    @property
    def _writes_code(self) -> bool:
        return self._role.group.executor_for(self.name) is not None

    def _is_idle(self, text: str) -> bool:
        """Words such as "Let me mend that" would otherwise end the run as if they were its answer."""
        return self._writes_code and self._role.group.has_last_word(self._spec) and not code_in(text)

    def _latest_results(self) -> str:
        """Empty unless all went well, so that the model can mend a call that failed."""
        step = self._context.conversation.entries[-1]
        attempts = step.attempts if isinstance(step, RememberedStep) else []
        return "\n\n".join(each.result for each in attempts) if all(each.ok for each in attempts) else ""

    def _decisions(self) -> dict[str, type[Finish | AskUser]]:
        decisions: dict[str, type[Finish | AskUser]] = {}
        if self._role.group.may_finish(self._spec):
            decisions["finish"] = FinishPlan if self._seen.plan else Finish
            if self._context.may_ask and self._spec.sees_person:
                decisions["ask_user"] = AskUser
        return decisions

    def _built_in_tools(self) -> list[ToolSpec]:
        return [
            *(self._context.offered(name, each) for name, each in self._decisions().items()),
            *super()._built_in_tools(),
        ]

    def _may_make(self, call: ToolCall) -> bool:
        """An answer or a question is no step, so it may follow the last allowed one."""
        return call.name in self._decisions() or super()._may_make(call)

    async def _call_built_in(self, call: ToolCall, then: ToolCall | None) -> Outcome:
        if call.name not in self._decisions():
            return await super()._call_built_in(call, then)
        decision = self._decisions()[call.name].parse(call.arguments)
        if isinstance(decision, AskUser):
            return Outcome("", "Asked.", question=decision.question)
        if problem := await objection(self._context, decision):
            return Outcome("", problem, ok=False, changed=False)
        self._finished = decision
        return Outcome("", "Done.", ends_batch=True)
