"""The agent that runs the others' code, and the sandbox as AutoGen's code executor."""

from collections.abc import Sequence

from autogen_agentchat.agents import ApprovalResponse, CodeExecutorAgent
from autogen_agentchat.messages import BaseChatMessage
from autogen_core import CancellationToken
from autogen_core.code_executor import CodeBlock, CodeExecutor, CodeResult

from footwork.actions.login_placeholders import without_passwords
from footwork.core.events import ActionStarted, CodeRan, Notice
from footwork.evidence.pages_read import OwnFiles
from footwork.files.previews import offer_file
from footwork.sandbox.code import Code, NoSandboxError
from footwork.teams.agents.base import FootworkAgent
from footwork.teams.code_blocks import code_in
from footwork.teams.conversation import Said
from footwork.teams.messages import CodeOutput, as_message
from footwork.teams.run_context import RunContext

_MOST_FILES_LOOKED_AT = 20
_CUT_OFF = "The code was cut off, so it may have done part of its work."


class SandboxExecutor(CodeExecutor):
    """Runs the blocks in order until one fails, and shows the person each with the files that it made."""

    def __init__(self, context: RunContext, *, keeps_variables: bool = False) -> None:
        self.ok = True
        self.files: list[str] = []
        self._context = context
        self._keeps_variables = keeps_variables

    async def execute_code_blocks(
        self, code_blocks: list[CodeBlock], cancellation_token: CancellationToken
    ) -> CodeResult:
        told: list[str] = []
        for number, block in enumerate(code_blocks):
            await self._context.until_unpaused()
            self.ok = self.ok and not self._context.human.has_spoken() and self._context.may_act()
            if not self.ok:
                told.append("The blocks after that were not run." if number else "The code was not run.")
                break
            told.append(await self._run(Code("sh" if block.language == "sh" else "python", block.code)))
        # The sandbox words a failure itself, and AutoGen would add a second account of it.
        return CodeResult(exit_code=0, output="\n\n".join(told))

    async def _run(self, code: Code) -> str:
        context = self._context
        context.journal.emit(ActionStarted(title="Running code"))
        result = await context.sandbox.run(code, keep_variables=self._keeps_variables)
        self.ok = result.ok
        self.files += result.files
        # A file that was downloaded or attached may hold a password.
        output = without_passwords(context.browser, result.output)
        ran = CodeRan(language=code.language, code=code.source, output=output, ok=result.ok)
        ran.in_kernel = self._keeps_variables and context.sandbox.has_kernel and code.language == "python"
        context.journal.emit(ran)
        for name in result.files:
            await offer_file(context.journal, context.workspace, name)
        saved = f"\nFiles saved, and shown to the person: {', '.join(result.files)}" if result.files else ""
        return (output.rstrip() or "It ran and printed nothing.") + saved

    async def start(self) -> None:
        """A block starts what it needs, and a Jupyter kernel belongs to the chat, which outlasts this."""

    stop = restart = start


class _FencedCodeAgent(CodeExecutorAgent):
    """AutoGen's executor agent, made to find the very blocks that the person is shown."""

    async def extract_code_blocks_from_messages(self, messages: Sequence[BaseChatMessage]) -> list[CodeBlock]:
        return [CodeBlock(code.source, code.language) for each in messages for code in code_in(each.to_text())]


class Executor(FootworkAgent):
    async def take_turn(self) -> BaseChatMessage:
        waiting, group = self._context.unrun_code, self._role.group
        replies = [waiting.pop(author) for author in list(waiting) if group.executor_for(author) == self._spec]
        outputs = [await self._run(reply) for reply in replies]
        return next((output for output in outputs if not output.ok), outputs[-1])

    async def _run(self, reply: Said) -> CodeOutput:
        context = self._context
        output = context.remember(self.name, _CUT_OFF, output_for=reply.source)
        executor = SandboxExecutor(context, keeps_variables=self._spec.keeps_variables)
        agent = _FencedCodeAgent(
            self.name, executor, approval_func=lambda _: ApprovalResponse(approved=True, reason="The sandbox asks.")
        )
        try:
            output.text = (await agent.on_messages([as_message(reply)], self._token)).chat_message.to_text()
            ok = executor.ok
            # So that models see a chart, once, as it now is.
            for earlier in context.conversation.said():
                earlier.files = [name for name in earlier.files if not (earlier.output_for and name in executor.files)]
            output.files = list(dict.fromkeys(executor.files))[:_MOST_FILES_LOOKED_AT]
        except NoSandboxError as error:
            ok, output.text = False, f"{error} Write no more code: do without it, and tell the person this."
            if not self._role.folder.spec.browses:
                raise
            context.journal.emit(Notice(text=str(error)))
        finally:
            if executor.files:
                context.evidence.add(OwnFiles(names=executor.files))
            context.save_conversation()
        return CodeOutput(source=self.name, content=output.text, author=reply.source, ok=ok)
