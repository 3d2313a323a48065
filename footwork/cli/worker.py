"""`footwork worker`: rows and schedules, with no chat."""

import signal
from functools import partial

import typer

from footwork.core.settings import Settings, load_settings


def worker() -> None:
    """Do the rows and schedules of the Footwork that has the same data folder and database."""
    import asyncio

    from footwork.app.hub import Hub
    from footwork.core.logs import start_logging
    from footwork.runs.run import Mode
    from footwork.store.errors import TakenForDeadError
    from footwork.workers.worker_process import Worker

    async def work() -> None:
        loop, closing, lost = asyncio.get_running_loop(), asyncio.Event(), asyncio.Event()
        for each in (signal.SIGINT, signal.SIGTERM):
            signal.signal(each, lambda *_: loop.call_soon_threadsafe(closing.set))
        for event in (lost, closing):
            hub.store.when_lost(partial(loop.call_soon_threadsafe, event.set))
        await Worker(hub).work(lambda: typer.echo("The worker is ready. Press Ctrl+C to close it."), closing)
        if lost.is_set():
            raise TakenForDeadError

    settings = load_settings(Settings)
    start_logging(settings.home)
    hub = Hub(settings, Mode(attended=False))
    asyncio.run(work())
