"""What a call inside the author's AutoGen parts must pass: the limits, a card, a step, and the hiding of secrets.

A call may come from any thread's event loop. All that touches the run is done on the run's own.
"""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Collection, Iterator
from contextlib import AsyncExitStack, contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NoReturn, TypeVar
from weakref import WeakSet

from autogen_core import CancellationToken
from autogen_core.code_executor import CodeBlock, CodeResult

from footwork.actions.action import Outcome
from footwork.core.arguments import ToolCall, ToolSpec
from footwork.core.event_wording import code_value
from footwork.core.events import ActionStarted, ApprovalAsked, CodeRan, new_id
from footwork.core.secret_patterns import environment_secrets, hide_keys
from footwork.core.settings import load_settings
from footwork.models.retry_fallback import BeforeRequest
from footwork.sandbox.code import SandboxSettings
from footwork.teams.conversation import CUT_OFF, Attempt, RememberedStep
from footwork.teams.counted_client import CallCounter
from footwork.teams.parts.closing import Opened
from footwork.teams.parts.own_secrets import secrets_of
from footwork.teams.parts.results import with_texts
from footwork.teams.run_context import RunContext
from footwork.tools.call_tool import DECLINED, waiting_for_person
from footwork.tools.python_functions import RaisedError, as_text, describe_failure, on_loop
from footwork.tools.tool import Pictured, Tool, ToolError

T = TypeVar("T")
_SPOKEN = "Not run: the person has sent a new message. End your turn, so that you can read it."


class NotDoneError(ToolError):
    """Footwork refused the call or cut it off. The text is for a model, and the title for the person."""

    def __init__(self, outcome: Outcome) -> None:
        super().__init__(outcome.result)
        self.title = outcome.title


@dataclass
class Call:
    """One use of a tool, a workbench or a code executor."""

    part: object
    name: str
    arguments: dict[str, Any]
    description: str = ""
    read_only: bool = False
    has_asked_a_model: bool = False

    def covers(self, inner: "Call") -> bool:
        """Whether that is only this call being passed on, as to a base class or to a wrapped tool."""
        # What was never shown on a card covers no tool of another name.
        is_renamed = inner.arguments == self.arguments and not self.read_only
        return (inner.name == self.name or is_renamed) and not self.has_asked_a_model


GUARD: ContextVar["Guard | None"] = ContextVar("guard", default=None)
INSIDE: ContextVar[Call | None] = ContextVar("inside", default=None)
"""The call that has been let through, and is under way."""


class _Token(CancellationToken):
    """Any thread may cancel it. McpWorkbench links a coroutine, on which AutoGen's own token would fail half way."""

    def link_future(self, future: asyncio.Future[Any]) -> asyncio.Future[Any]:
        if asyncio.isfuture(future):
            self.add_callback(partial(_cancel, future))
        return future


def _cancel(future: asyncio.Future[Any]) -> None:
    # Its loop may have closed.
    with suppress(RuntimeError):
        future.get_loop().call_soon_threadsafe(future.cancel)


class Guard:
    """Holds one Python agent, or one AutoGen object among a team's tools, for one run."""

    def __init__(
        self,
        context: RunContext,
        before: BeforeRequest | None,
        folder: Path,
        *,
        agent: str | None = None,
        read_only: Collection[str] = (),
    ) -> None:
        """The calls are remembered as that `agent`'s steps."""
        self.counter = CallCounter(context, before)
        self.opened = Opened()
        self.token = _Token()
        self.ended = asyncio.Event()
        self.made: list[Any] | None = None
        """While the part is being made, the agents and model clients that are made with it."""
        self.seen: Counter[str] = Counter()
        """By tool, the calls that need no other step."""
        self.descriptions: dict[tuple[int, str], str] = {}
        """For cards, by a workbench's id and its tool's name."""
        self.question = ""
        """What it ended on, with nobody there to answer."""
        self.failure: Exception | None = None
        """Of the latest model call, kept because an inner team would turn it into the text of a traceback."""
        self._context = context
        self._secrets = context.browser.oversight.secrets
        self._folder = folder
        self._agent = agent
        self._read_only = read_only
        self._loop = asyncio.get_running_loop()
        self._tasks: WeakSet[asyncio.Task[Any]] = WeakSet()
        self._in_order = asyncio.Lock()
        self.keep_secret(environment_secrets())

    @contextmanager
    def holding(self, inside: Call | None = None) -> Iterator[None]:
        """Also the tasks and threads that are started meanwhile, since they inherit the context."""
        guard, call = GUARD.set(self), INSIDE.set(inside)
        try:
            yield
        finally:
            GUARD.reset(guard)
            INSIDE.reset(call)

    def enter(self) -> None:
        """Notes the task. AutoGen's token does not reach all of its own, and an inner team would wait for them."""
        if self.ended.is_set():
            raise asyncio.CancelledError
        if task := asyncio.current_task():
            self._tasks.add(task)

    def interrupt(self) -> None:
        """Cancels all that is under way."""
        token, tasks = self.token, list(self._tasks)
        self.token, self._tasks = _Token(), WeakSet()
        for task in tasks:
            _cancel(task)
        token.cancel()

    def end(self) -> None:
        """Nothing more is let through."""
        self.ended.set()
        self.interrupt()

    def give_up(self) -> NoReturn:
        """As a cancel, since AutoGen hands a tool's error to the model and goes on."""
        self._loop.call_soon_threadsafe(self.end)
        raise asyncio.CancelledError

    def keep_secret(self, secrets: Collection[str]) -> None:
        for secret in secrets:
            self._secrets.add(secret)

    def hide(self, text: str) -> str:
        return hide_keys(self._secrets.hide(text))

    def fit_to_read(self, text: str) -> str:
        return hide_keys(self._context.run_tools.caller.fit_to_read(text))

    def describe(self, error: BaseException) -> str:
        if isinstance(error, RaisedError):
            error = error.raised
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        said = str(error) if isinstance(error, ToolError) else describe_failure(error, self._folder)
        # An inner team adds the traceback to its error's text.
        return self.hide(said.partition("\nTraceback:")[0])

    async def until_unpaused(self) -> None:
        if not INSIDE.get():
            await on_loop(self._loop, self._context.until_unpaused())

    async def use(
        self, call: Call, make: Callable[[], Awaitable[T]], tell: Callable[[T], Awaitable[str | Pictured]]
    ) -> T:
        """Makes a tool's call, if it may be made, and returns or raises what the tool did. `tell` words its result."""
        self.keep_secret(secrets_of(call.part))
        if (outer := INSIDE.get()) and outer.covers(call):
            return await make()
        self.seen[call.name] += 1
        callers_loop = asyncio.get_running_loop()
        results: list[T] = []
        errors: list[BaseException] = []

        async def made() -> str | Pictured:
            results.append(await make())
            return await tell(results[0])

        async def run(_: dict[str, Any]) -> str | Pictured:
            try:
                result = await on_loop(callers_loop, made())
            except (Exception, SystemExit) as error:
                errors.append(error.raised if isinstance(error, RaisedError) else error)
                raise ToolError(self.describe(error)) from None
            return hide_keys(result) if isinstance(result, str) else result

        call.read_only |= call.name in self._read_only
        tool = Tool(ToolSpec(call.name, self.hide(call.description), {}), call.read_only, lambda _: call.arguments, run)
        outcome = await self.step(call, lambda: self._context.run_tools.caller.use(tool, call.arguments))
        if results:
            return results[0]
        for error in errors:
            # Code may catch it by its type, unless its text is unfit for a model.
            is_fit = isinstance(error, Exception) and (not str(error) or self.fit_to_read(str(error)) == str(error))
            raise error if is_fit else ToolError(outcome.result) from None
        raise NotDoneError(outcome)

    async def run_code(
        self, part: object, blocks: list[CodeBlock], run: Callable[[], Awaitable[CodeResult]]
    ) -> CodeResult:
        """No executor of AutoGen's is Footwork's sandbox, so each asks as code with no sandbox does."""
        call = Call(part, "run_code", {"code": "\n\n".join(block.code for block in blocks)})
        if not blocks or ((outer := INSIDE.get()) and outer.name == call.name and outer.arguments == call.arguments):
            return await run()
        callers_loop, context, source = asyncio.get_running_loop(), self._context, call.arguments["code"]
        is_python = all(block.language.lower().startswith("py") for block in blocks)
        results: list[CodeResult] = []

        async def made() -> None:
            results.append(await run())

        async def perform() -> Outcome:
            if refusal := await self._why_not_to_run(source, is_python=is_python):
                return Outcome("Did not run the code", refusal, ok=False)
            context.journal.emit(ActionStarted(title="Running code"))
            await on_loop(callers_loop, made())
            output = results[0].output = results[0].output and self.fit_to_read(results[0].output)
            ok = results[0].exit_code == 0
            context.journal.emit(CodeRan(language="python" if is_python else "sh", code=source, output=output, ok=ok))
            return Outcome("Ran code", output, ok)

        outcome = await self.step(call, perform)
        return results[0] if results else _refused_code(outcome.result)

    async def _why_not_to_run(self, source: str, *, is_python: bool) -> str | None:
        oversight = self._context.browser.oversight
        if load_settings(SandboxSettings).sandbox == "off":
            return "Running code is turned off on this computer."
        await oversight.account.refresh()
        if oversight.account.is_admin:
            action = "Run Python code" if is_python else "Run shell commands"
            card = ApprovalAsked(kind="host_code", origin="this computer", action=action, values=[code_value(source)])
            with waiting_for_person():
                if not await oversight.approver.approves(card):
                    return DECLINED
            # The card may have waited for days.
            await oversight.account.refresh()
        return None if oversight.account.is_admin else "Only an admin may run code outside a sandbox."

    async def step(self, call: Call, perform: Callable[[], Awaitable[Outcome]]) -> Outcome:
        """Within the run's limits, and after the calls that came before it."""
        return await on_loop(self._loop, self._step(call, perform))

    async def _step(self, call: Call, perform: Callable[[], Awaitable[Outcome]]) -> Outcome:
        context = self._context
        async with AsyncExitStack() as stack:
            # A call inside another would wait for that one.
            if not INSIDE.get():
                await stack.enter_async_context(self._in_order)
                await stack.enter_async_context(context.human.team_at_work())
            if not context.may_act():
                self.give_up()
            if context.human.has_spoken():
                return Outcome(f"Did not use {call.name}", _SPOKEN, ok=False)
            arguments = as_text(with_texts(call.arguments, self.hide))
            attempt = Attempt(call=ToolCall(new_id(), call.name, self.hide(arguments)), result=CUT_OFF)
            if self._agent:
                context.conversation.entries.append(RememberedStep(agent=self._agent, text="", attempts=[attempt]))
                context.save_conversation()
            with self.holding(call):
                outcome = await perform()
            attempt.title, attempt.result, attempt.ok = outcome.title, outcome.result, outcome.ok
            context.save_conversation()
            return outcome

    async def ask_person(self, question: str) -> str:
        return await on_loop(self._loop, self._ask_person(question))

    async def _ask_person(self, question: str) -> str:
        context = self._context
        if not context.human.present:
            self.question = question
            self.give_up()
        with waiting_for_person():
            await context.human.ask(question)
        return "\n\n".join(message.text for message in context.hear_person())


def _refused_code(why: str) -> CodeResult:
    result = CodeResult(exit_code=1, output=why)
    # What the results of AutoGen's command-line and Jupyter executors have besides.
    vars(result).update(code_file=None, output_files=[])
    return result
