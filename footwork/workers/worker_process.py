"""A worker, from joining the others to leaving them."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress

from footwork.app.hub import Hub
from footwork.app.process_sync import keep_stopping_removed
from footwork.core.errors import FootworkError
from footwork.network.own_ports import protect_apps
from footwork.workers.row_worker import RowWorker
from footwork.workers.scheduler import Scheduler

_SECONDS_BETWEEN_BEATS = 2
_SECONDS_TO_FINISH = 20
_log = logging.getLogger(__name__)


class Worker:
    def __init__(self, hub: Hub) -> None:
        self._hub, self._registry = hub, hub.store.workers
        self.rows = RowWorker(hub)
        self._scheduler = Scheduler(hub, self.rows.take)

    async def work(self, on_ready: Callable[[], None], until: asyncio.Event) -> None:
        loops: list[asyncio.Task[None]] = []
        try:
            # Unlike the chat app, a worker is of no use without a browser.
            await self._hub.browsers.warm()
            await self._scheduler.queue.start()
            await asyncio.to_thread(self._registry.join)
            await asyncio.to_thread(protect_apps, self._hub.store)
            await self._scheduler.start()
            self._hub.idle.start()
            loops += map(
                asyncio.create_task, (self._beat(), self.rows.close_idle_sessions(), keep_stopping_removed(self._hub))
            )
            on_ready()
            await until.wait()
            await self._finish()
        finally:
            for each in loops:
                each.cancel()
            await asyncio.gather(*loops, return_exceptions=True)
            await self.rows.close()
            await self._scheduler.close()
            await self._hub.close()

    async def _finish(self) -> None:
        """A row that has not been sent goes back. What is being sent, and a schedule's run, get time to end."""
        self.rows.send_no_more()
        with suppress(FootworkError):
            await asyncio.to_thread(self._registry.beat, takes_work=False)
        await self._scheduler.begin_no_more()
        runs = [chat.run.ended for chat in self._hub.open_chats.values() if chat.run]
        if under_way := [*runs, *self.rows.at_work.values()]:
            await asyncio.wait(under_way, timeout=_SECONDS_TO_FINISH)

    async def _beat(self) -> None:
        while True:
            await asyncio.sleep(_SECONDS_BETWEEN_BEATS)
            try:
                await asyncio.to_thread(self._registry.beat, takes_work=not self.rows.is_leaving)
                await asyncio.to_thread(protect_apps, self._hub.store)
            except Exception as error:
                _log.warning("The worker could not say that it is there: %s", type(error).__name__)
