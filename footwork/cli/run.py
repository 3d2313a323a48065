"""`footwork run`: one chore, with no chat."""

import asyncio
import io
import signal
import sys
import threading
from collections.abc import Callable
from pathlib import Path

from footwork.cli.printing import print_json, print_plain
from footwork.core.errors import FootworkError
from footwork.core.events import Event, QuestionAsked, RunEnded, new_id
from footwork.core.logs import start_logging
from footwork.core.settings import Settings, load_settings
from footwork.runs.chat import Attachment, Chat
from footwork.runs.chats import Chats
from footwork.team.spec import load_team


def run_once(task: str, team: str, files: list[Path], *, as_json: bool) -> int:
    show = print_json if as_json else print_plain
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        settings = load_settings(Settings)
        start_logging(settings.home)
        load_team(team)
        ended = asyncio.run(_run(settings, task, team, files, show))
    except FootworkError as error:
        show(ended := RunEnded(run=new_id(), status="failed", answer=str(error)))
    return 0 if ended.status == "done" else 1


async def _run(settings: Settings, task: str, team: str, files: list[Path], show: Callable[[Event], None]) -> RunEnded:
    chats = Chats(settings, attended=sys.stdin is not None and sys.stdin.isatty())
    chat = chats.get(new_id(), team)
    loop = asyncio.get_running_loop()

    def on_event(event: Event) -> None:
        show(event)
        if isinstance(event, QuestionAsked):
            # A daemon thread, because a read from the terminal cannot be cancelled.
            threading.Thread(target=_read_answer, args=(chat, loop), daemon=True).start()

    chat.log.subscribers.append(on_event)
    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, lambda *_: asyncio.run_coroutine_threadsafe(chat.stop(), loop))
    warming = asyncio.create_task(chats.warm())
    try:
        await chat.say(task, [Attachment(path.name, path) for path in files])
        assert chat.run is not None
        return await chat.run.ended
    finally:
        await warming
        await chats.close()


def _read_answer(chat: Chat, loop: asyncio.AbstractEventLoop) -> None:
    """An empty line is no answer; the end of input stops the run."""
    answer = "\n"
    while answer and not answer.strip():
        print("> ", end="", file=sys.stderr, flush=True)
        answer = sys.stdin.readline()
    asyncio.run_coroutine_threadsafe(chat.say(answer.strip()) if answer else chat.stop(), loop)
