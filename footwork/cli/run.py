"""`footwork run`: one chore, with no chat."""

import asyncio
import signal
import sys
from collections.abc import Callable
from pathlib import Path

from footwork.cli.keyboard import Keyboard
from footwork.cli.printing import PlainPrinter, claim_output, print_json
from footwork.core.errors import FootworkError
from footwork.core.events import Event, RunEnded, new_id
from footwork.core.logs import start_logging
from footwork.core.settings import Settings, load_settings
from footwork.runs.chat import Attachment
from footwork.runs.chats import Chats
from footwork.team.catalog import Catalog


def run_once(task: str, team: str, files: list[Path], *, as_json: bool, yes: bool) -> int:
    show: Callable[[Event], None] = print_json if as_json else PlainPrinter()
    claim_output()
    try:
        settings = load_settings(Settings)
        start_logging(settings.home)
        Catalog(settings.home).load(team)
        chats = Chats(
            settings, attended=sys.stdin is not None and sys.stdin.isatty(), approves_writes=yes, runs_once=True
        )
        ended = asyncio.run(_run(chats, task, team, files, show))
    except FootworkError as error:
        show(ended := RunEnded(run=new_id(), status="failed", answer=str(error)))
    return 0 if ended.status == "done" else 1


async def _run(chats: Chats, task: str, team: str, files: list[Path], show: Callable[[Event], None]) -> RunEnded:
    chat = chats.get(new_id(), team)
    loop = asyncio.get_running_loop()

    listeners = [show, Keyboard(chat, loop).hear] if chats.attended else [show]

    def hear(event: Event) -> None:
        for listener in listeners:
            listener(event)
        if isinstance(event, RunEnded):
            # The result is the last line, whatever a page still does while the browser closes.
            listeners.clear()

    chat.log.subscribers.append(hear)
    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, lambda *_: asyncio.run_coroutine_threadsafe(chat.stop(), loop))
    warming = asyncio.create_task(chats.warm(browser=chats.teams.load(team).spec.browses))
    try:
        await chat.say(task, [Attachment(path.name, path) for path in files])
        assert chat.run is not None
        return await chat.run.ended
    finally:
        await warming
        await chats.close()
