"""`footwork run`: one chore, with no chat."""

import asyncio
import signal
import sys
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path

from footwork.app.hub import Hub
from footwork.app.user_removal import keep_stopping_removed
from footwork.cli.current_user import acting_user, own_store
from footwork.cli.event_printer import PlainPrinter, claim_output, print_json
from footwork.cli.terminal_answers import TerminalAnswers
from footwork.core.errors import FootworkError
from footwork.core.events import Event, RunEnded, new_id
from footwork.core.logs import start_logging
from footwork.core.settings import Settings, load_settings
from footwork.runs.chat import Chat
from footwork.runs.inbox import Attachment
from footwork.runs.run import Mode
from footwork.teams.catalog import DEFAULT_TEAM, Catalog


@dataclass(frozen=True)
class RunOptions:
    """What a command wants done."""

    start: Callable[[Chat], Awaitable[None]]
    team: str = DEFAULT_TEAM
    browses: bool = True
    thinks: bool = True


def run_once(task: str, team: str, files: list[Path], *, as_json: bool, yes: bool) -> int:
    def order() -> RunOptions:
        attachments = [Attachment(path.name, path) for path in files]
        with own_store() as store:
            browses = Catalog(store.own_folder, store).load(team).spec.browses
        return RunOptions(lambda chat: chat.say(task, attachments), team, browses)

    return run_in_terminal(order, as_json=as_json, yes=yes)


def run_in_terminal(make: Callable[[], RunOptions], *, as_json: bool, yes: bool) -> int:
    show: Callable[[Event], None] = print_json if as_json else PlainPrinter()
    claim_output()
    try:
        settings = load_settings(Settings)
        start_logging(settings.home)
        order = make()
        hub = Hub(settings, Mode(sys.stdin is not None and sys.stdin.isatty(), approves_writes=yes, runs_once=True))
        ended = asyncio.run(_run(hub, order, show))
    except FootworkError as error:
        show(ended := RunEnded(run=new_id(), status="failed", answer=str(error)))
    return 0 if ended.status == "done" else 1


async def _run(hub: Hub, order: RunOptions, show: Callable[[Event], None]) -> RunEnded:
    chat = await hub.chats_of(await asyncio.to_thread(acting_user, hub.store)).open(new_id(), order.team)
    loop = asyncio.get_running_loop()

    listeners = [show, TerminalAnswers(chat, loop).hear] if hub.mode.attended else [show]

    def hear(event: Event) -> None:
        for listener in listeners:
            listener(event)
        if isinstance(event, RunEnded):
            # The result is the last line, whatever a page still does while the browser closes.
            listeners.clear()

    chat.log.subscribers.append(hear)
    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, lambda *_: asyncio.run_coroutine_threadsafe(chat.stop(), loop))
    warming = asyncio.create_task(hub.warm(browser=order.browses, models=order.thinks))
    watching = asyncio.create_task(keep_stopping_removed(hub))
    try:
        await order.start(chat)
        assert chat.run is not None
        return await chat.run.ended
    finally:
        watching.cancel()
        await warming
        await hub.close()
