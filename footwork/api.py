"""Footwork from a Python program: `Footwork`, and `AsyncFootwork` for asyncio."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable, Coroutine, Mapping, Sequence
from concurrent.futures import Future
from contextlib import AsyncExitStack, ExitStack, aclosing, suppress
from os import PathLike
from pathlib import Path
from queue import SimpleQueue
from typing import Any, Generic, Self, TypedDict, Unpack

from anyio.from_thread import BlockingPortal, start_blocking_portal
from pydantic import BaseModel, JsonValue, SerializeAsAny, ValidationError
from pydantic_core import to_json
from typing_extensions import TypeVar

from footwork.app.hub import Chats, Hub
from footwork.core.errors import FootworkError
from footwork.core.events import ApprovalAsked, Event, QuestionAsked
from footwork.core.output_schema import OutputSchema
from footwork.core.settings import Settings, load_settings
from footwork.runs.inbox import Attachment
from footwork.runs.run import Caller
from footwork.service.orders import Order, RoutineOrder, TaskOrder
from footwork.service.own_process import serving
from footwork.service.run_handle import NotWaitingError, RunHandle, start_run
from footwork.service.run_state import RunState
from footwork.store.acting_user import acting_user
from footwork.teams.catalog import DEFAULT_TEAM

__all__ = ["AsyncFootwork", "Card", "Event", "Footwork", "FootworkError", "Question", "Result"]

Card = ApprovalAsked
Question = QuestionAsked
Output = TypeVar("Output", bound=BaseModel, default=BaseModel)
FilePath = str | PathLike[str]
_PROGRAM = "Python"


class Result(RunState, Generic[Output]):
    """How a run ended."""

    output: SerializeAsAny[Output] | None = None
    """`data` as an instance of the model that was given as `output`."""


class Options(TypedDict, total=False):
    schema: Mapping[str, Any]
    """A JSON Schema for `data`, in the place of `output`."""
    yes: bool
    """As `--yes`: approves changes, and nothing else."""
    on_card: Callable[[Card], bool | Awaitable[bool]]
    """Only True approves. Without it, a card ends the run as `needs_user`."""
    on_question: Callable[[Question], str | Awaitable[str | None] | None]
    """Without it, or if it returns None, a question ends the run as `needs_user`."""
    on_event: Callable[[Event], object]


class AsyncFootwork:
    """Use it in `async with`. Its runs share one browser, and several may go on at once."""

    def __init__(self, *, home: FilePath | None = None, model: str | None = None) -> None:
        """These stand in for FOOTWORK_HOME and FOOTWORK_MODEL. All other settings come from the environment."""
        given = {"home": home and Path(home).expanduser().resolve(), "model": model}
        self._settings = load_settings(Settings).model_copy(update={name: each for name, each in given.items() if each})
        self._closing = AsyncExitStack()
        self._chats: Chats | None = None

    async def __aenter__(self) -> Self:
        async with AsyncExitStack() as closing:
            hub = await asyncio.to_thread(Hub, self._settings, Caller(waits=False).mode)
            await closing.enter_async_context(serving(hub))
            self._chats = hub.chats_of(await asyncio.to_thread(acting_user, hub.store))
            self._closing = closing.pop_all()
        return self

    async def __aexit__(self, *_: object) -> None:
        self._chats = None
        await self._closing.aclose()

    async def run(
        self,
        task: str,
        *,
        team: str = DEFAULT_TEAM,
        files: Sequence[FilePath] = (),
        output: type[Output] | None = None,
        **options: Unpack[Options],
    ) -> Result[Output]:
        """Does a chore. A wrong argument raises FootworkError, and a failed chore says so in its status."""
        if isinstance(files, str):
            raise FootworkError("`files` is a list of paths; put that one in brackets.")
        attachments = [Attachment(path.name, path) for path in map(Path, files)]
        return await self._carry_out(TaskOrder(task, team, attachments), output, options)

    async def run_routine(
        self,
        name: str,
        inputs: Mapping[str, str | Path] = {},
        *,
        rows: FilePath | None = None,
        columns: Mapping[str, str] = {},
        choices: Mapping[str, str] = {},
        output: type[Output] | None = None,
        **options: Unpack[Options],
    ) -> Result[Output]:
        """Runs a saved routine, once or for every row of a sheet. An upload's value is a Path."""
        order = RoutineOrder(name, inputs, Path(rows) if rows else None, columns, choices)
        return await self._carry_out(order, output, options)

    async def _carry_out(self, order: Order, output: type[Output] | None, options: Options) -> Result[Output]:
        if not self._chats:
            raise FootworkError("Footwork is not open; use it inside its `with` block.")
        if unknown := options.keys() - Options.__optional_keys__:
            raise TypeError(f"There is no option {min(unknown)!r}.")
        caller = Caller(
            _PROGRAM,
            waits=bool(options.get("on_question")),
            waits_for_cards=bool(options.get("on_card")),
            approves_writes=options.get("yes") is True,
            schema=await asyncio.to_thread(_schema_of, output, options.get("schema")),
        )
        starting = asyncio.create_task(start_run(self._chats, order, caller))
        try:
            await _follow(handle := await asyncio.shield(starting), options)
        except BaseException:
            # Cancelled, or a callback has raised. Nobody would be left to hear what the run did.
            with suppress(FootworkError):
                await (await starting).stop()
            raise
        state = await handle.state()
        parsed = output.model_validate_json(to_json(state.data)) if output and state.data is not None else None
        return Result(**dict(state), output=parsed)


class Footwork:
    """Use it in `with`. Callbacks are called in your own thread."""

    def __init__(self, *, home: FilePath | None = None, model: str | None = None) -> None:
        """These stand in for FOOTWORK_HOME and FOOTWORK_MODEL. All other settings come from the environment."""
        self._inner = AsyncFootwork(home=home, model=model)
        self._closing = ExitStack()
        self._portal: BlockingPortal | None = None

    def __enter__(self) -> Self:
        with ExitStack() as closing:
            portal = closing.enter_context(start_blocking_portal())
            closing.enter_context(portal.wrap_async_context_manager(self._inner))
            self._portal, self._closing = portal, closing.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._portal = None
        self._closing.close()

    def run(
        self,
        task: str,
        *,
        team: str = DEFAULT_TEAM,
        files: Sequence[FilePath] = (),
        output: type[Output] | None = None,
        **options: Unpack[Options],
    ) -> Result[Output]:
        """Does a chore. A wrong argument raises FootworkError, and a failed chore says so in its status."""
        return self._wait(lambda own: self._inner.run(task, team=team, files=files, output=output, **own), options)

    def run_routine(
        self,
        name: str,
        inputs: Mapping[str, str | Path] = {},
        *,
        rows: FilePath | None = None,
        columns: Mapping[str, str] = {},
        choices: Mapping[str, str] = {},
        output: type[Output] | None = None,
        **options: Unpack[Options],
    ) -> Result[Output]:
        """Runs a saved routine, once or for every row of a sheet. An upload's value is a Path."""
        return self._wait(
            lambda own: self._inner.run_routine(
                name, inputs, rows=rows, columns=columns, choices=choices, output=output, **own
            ),
            options,
        )

    def _wait(self, work: Callable[[Any], Coroutine[Any, Any, Result[Output]]], options: Options) -> Result[Output]:
        """Meanwhile it makes the calls of the callbacks, so that they may block, and Ctrl+C reaches them."""
        if not self._portal:
            raise FootworkError("Footwork is not open; use it inside its `with` block.")
        calls: SimpleQueue[tuple[Callable[[Any], object], object, Future[object]] | None] = SimpleQueue()

        def passed_back(callback: Callable[[Any], object]) -> Callable[[object], Awaitable[object]]:
            async def call(argument: object) -> object:
                calls.put((callback, argument, answer := Future[object]()))
                return await asyncio.shield(asyncio.wrap_future(answer))

            return call

        own = {name: passed_back(each) if callable(each) else each for name, each in options.items()}
        running: Future[Result[Output]] = self._portal.start_task_soon(work, own)
        running.add_done_callback(lambda _: calls.put(None))
        try:
            for callback, argument, answer in iter(calls.get, None):
                answer.set_result(callback(argument))
        finally:
            running.cancel()
        return running.result()


async def _follow(handle: RunHandle, options: Options) -> None:
    async with aclosing(handle.events()) as events:
        async for event in events:
            if on_event := options.get("on_event"):
                await _call(on_event, event)
            if isinstance(event, Card | Question):
                with suppress(NotWaitingError):
                    await _answer(handle, event, options)


async def _answer(handle: RunHandle, asked: Card | Question, options: Options) -> None:
    state = await handle.state()
    # `yes` has answered some cards already.
    if asked.id not in (each.id for each in (state.card, state.question) if each):
        return
    if isinstance(asked, Card) and (on_card := options.get("on_card")):
        await handle.decide(asked.id, approve=await _call(on_card, asked) is True, program=_PROGRAM)
    elif isinstance(asked, Question) and (text := await _call(options["on_question"], asked)) is not None:
        await handle.reply(asked.id, str(text))
    else:
        await handle.leave_unanswered()


async def _call(callback: Callable[[Any], object], argument: object) -> object:
    answer = callback(argument)
    return await answer if inspect.isawaitable(answer) else answer


def _schema_of(output: type[BaseModel] | None, document: Mapping[str, Any] | None) -> OutputSchema | None:
    if output is None:
        return None if document is None else OutputSchema.checked(document)
    if document is not None or not (isinstance(output, type) and issubclass(output, BaseModel)):
        raise FootworkError("Give either a Pydantic model's class as `output`, or a JSON Schema as `schema`.")

    def by_its_validators(data: JsonValue) -> str:
        try:
            output.model_validate_json(to_json(data))
        except ValidationError as error:
            return "; ".join(f"{'.'.join(map(str, ('data', *each['loc'])))}: {each['msg']}" for each in error.errors())
        return ""

    return OutputSchema(OutputSchema.checked(output.model_json_schema()).document, by_its_validators)
