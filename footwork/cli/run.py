"""`footwork run`: one chore with no chat, whose questions and approvals are answered in the terminal."""

import asyncio
import json
import signal
import sys
import threading
from collections.abc import Callable
from pathlib import Path

from footwork.app.hub import Chats, Hub
from footwork.cli.event_printer import PlainPrinter, claim_output, print_json
from footwork.core.errors import FootworkError
from footwork.core.event_wording import HARMLESS, allowance, on_one_line
from footwork.core.events import ApprovalAsked, Decision, Event, QuestionAsked, RunEnded, new_id
from footwork.core.logs import start_logging
from footwork.core.output_schema import OutputSchema, SchemaError
from footwork.core.settings import Settings, load_settings
from footwork.core.typed_secrets import find_secrets
from footwork.runs.approvals import OnlyAgreedError
from footwork.runs.chat import Chat
from footwork.runs.run import Caller
from footwork.service.orders import Start, TaskOrder
from footwork.service.own_process import serving
from footwork.service.run_handle import begin
from footwork.store.acting_user import acting_user

_KEPT_PRIVATE = (
    "The task seems to hold a password or a card number. It is kept from the model and the history, and is filled in "
    "only on the site that the task names, or one that you approve. To send it as it is, add --send-secrets."
)
_LARGEST_SCHEMA_FILE = 2_000_000
_DECISIONS: dict[str, Decision] = {
    "y": "approved",
    "yes": "approved",
    "n": "declined",
    "no": "declined",
    "a": "site",
    "h": "harmless",
}


def run_once(order: TaskOrder, schema: Path | None, *, as_json: bool, yes: bool) -> int:
    if not order.send_secrets and find_secrets(order.task):
        print(_KEPT_PRIVATE, file=sys.stderr)
    return run_in_terminal(order.checked, schema, as_json=as_json, yes=yes)


def run_in_terminal(make: Callable[[Chats], Start], schema: Path | None = None, *, as_json: bool, yes: bool) -> int:
    show: Callable[[Event], None] = print_json if as_json else PlainPrinter()
    claim_output()
    try:
        settings = load_settings(Settings)
        start_logging(settings.home)
        has_terminal = sys.stdin is not None and sys.stdin.isatty()
        caller = Caller(waits=has_terminal, approves_writes=yes, schema=_schema_in(schema) if schema else None)
        ended = asyncio.run(_run(Hub(settings, caller.mode), make, caller, show))
    except FootworkError as error:
        show(ended := RunEnded(run=new_id(), status="failed", answer=str(error)))
    return 0 if ended.status == "done" else 1


def _schema_in(path: Path) -> OutputSchema:
    try:
        with path.open("rb") as file:
            # From bytes, it reads UTF-16 and a byte order mark too.
            return OutputSchema.checked(json.loads(file.read(_LARGEST_SCHEMA_FILE)))
    except OSError as error:
        raise SchemaError(f"{path} could not be read ({error.strerror})") from None
    except (ValueError, RecursionError) as error:
        raise SchemaError(f"{path} is not JSON ({error})") from None


async def _run(hub: Hub, make: Callable[[Chats], Start], caller: Caller, show: Callable[[Event], None]) -> RunEnded:
    async with serving(hub):
        chats = hub.chats_of(await asyncio.to_thread(acting_user, hub.store))
        start = await asyncio.to_thread(make, chats)
        chat = await chats.open(start.chat or new_id(), start.team)
        loop = asyncio.get_running_loop()
        listeners = [show, TerminalAnswers(chat, loop).hear] if caller.waits else [show]
        ended: asyncio.Future[RunEnded] = loop.create_future()

        def hear(event: Event) -> None:
            for listener in listeners:
                listener(event)
            if isinstance(event, RunEnded) and listeners:
                # The result is the last line, whatever a page still does while the browser closes.
                listeners.clear()
                ended.set_result(event)

        chat.log.subscribers.append(hear)
        for each in (signal.SIGINT, signal.SIGTERM):
            signal.signal(each, lambda *_: asyncio.run_coroutine_threadsafe(chat.stop(), loop))
        warming = asyncio.create_task(hub.warm(browser=start.browses, models=start.thinks))
        try:
            await begin(chats, chat, start, caller)
            return await ended
        finally:
            await warming


def _how_to_decide(request: ApprovalAsked) -> str:
    for_the_task = f", a allows this {what} for this task" if (what := allowance(request)) else ""
    covered = "".join(f"  - {on_one_line(each.words)}\n" for each in request.shapes)
    harmless = f"h says “{HARMLESS}”, of:\n{covered}" if covered else ""
    return f"{harmless}y approves, n declines{for_the_task}; a message declines and steers.\n"


class TerminalAnswers:
    def __init__(self, chat: Chat, loop: asyncio.AbstractEventLoop) -> None:
        self._chat = chat
        self._loop = loop
        self._reading = False
        self._how_to_answer = ""

    def hear(self, event: Event) -> None:
        if isinstance(event, QuestionAsked):
            self._how_to_answer = f"Press Enter for “{event.go_on}”.\n" if event.go_on else ""
        if isinstance(event, QuestionAsked | ApprovalAsked):
            # Later, because --yes answers at once.
            self._loop.call_soon(self._prompt)

    def _prompt(self) -> None:
        pending, run = self._chat.approvals.pending, self._chat.run
        if (pending or (run and run.inbox.asking and not run.inbox.has_spoken())) and not self._reading:
            self._reading = True
            print(
                f"{_how_to_decide(pending) if pending else self._how_to_answer}> ", end="", file=sys.stderr, flush=True
            )
            # A daemon thread, because a read from the terminal cannot be cancelled.
            threading.Thread(target=self._read, args=(pending,), daemon=True).start()

    def _read(self, about: ApprovalAsked | None) -> None:
        asyncio.run_coroutine_threadsafe(self._take(sys.stdin.readline(), about), self._loop)

    async def _take(self, line: str, about: ApprovalAsked | None) -> None:
        """An empty line goes on where the question allows that; the end of input stops the run."""
        self._reading = False
        if not line:
            await self._chat.stop()
        elif about and (decision := _DECISIONS.get(line.strip().lower())):
            # A key that was not offered may be a slip, and must not approve.
            if {"site": allowance(about), "harmless": about.shapes}.get(decision, True):
                self._chat.approvals.answer(about.id, decision)
        elif line.strip():
            try:
                await self._chat.say(line.strip())
            except OnlyAgreedError:
                print("That neither approved nor declined it. To go ahead, type y.", file=sys.stderr)
            except FootworkError as error:
                print(error, file=sys.stderr)
        elif not about:
            await self._chat.go_on()
        self._prompt()
