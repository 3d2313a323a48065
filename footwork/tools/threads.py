"""Running a team's own code apart from the event loop, so that it can hold up neither the chat, nor Stop, nor exit."""

import asyncio
import contextvars
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from functools import cache
from typing import TypeVar

T = TypeVar("T")


class RaisedError(Exception):
    """Carries whatever the code raised, since asyncio takes SystemExit as an order to stop."""

    def __init__(self, raised: BaseException) -> None:
        self.raised = raised


async def in_thread(work: Callable[[], T]) -> T:
    """Runs it in a daemon thread, which a cancel leaves to finish. Exit would wait for those of to_thread."""
    future: Future[T] = Future()

    def run() -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(work())
            except BaseException as error:
                future.set_exception(RaisedError(error))

    threading.Thread(target=contextvars.copy_context().run, args=(run,), daemon=True).start()
    return await asyncio.wrap_future(future)


async def on_side_loop(work: Awaitable[T]) -> T:
    """Awaits it on an event loop in another thread."""

    async def run() -> T:
        try:
            return await work
        except BaseException as error:
            raise RaisedError(error) from None

    return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(run(), _side_loop()))


@cache
def _side_loop() -> asyncio.AbstractEventLoop:
    """One for all calls, because a client that a tools.py keeps between them is bound to its loop."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return loop
