"""Loading DBOS only when a schedule or a worker needs it."""

import asyncio
from pathlib import Path
from typing import TYPE_CHECKING

from footwork.store.chats import Store

if TYPE_CHECKING:
    from footwork.queues.dbos_queue import DbosQueue, RowQueues, TakeRow, Tick


def open_row_queues(home: Path) -> "RowQueues":
    """This blocks, as do the methods of what it returns."""
    from footwork.queues.dbos_queue import RowQueues

    return RowQueues(home)


class LazyQueue:
    """Starts DBOS when it is first needed, and again after it has been closed."""

    def __init__(self, home: Path, store: Store, tick: "Tick", take_row: "TakeRow | None" = None) -> None:
        self._arguments = home, store, tick, take_row
        self._queue: DbosQueue | None = None
        self._changing = asyncio.Lock()

    async def start(self) -> "DbosQueue":
        """The methods of what this returns block, so they belong in a thread."""
        # Closing Footwork must not leave it half started.
        return await asyncio.shield(self._start())

    async def close(self) -> None:
        await asyncio.shield(self._close())

    async def _start(self) -> "DbosQueue":
        async with self._changing:
            self._queue = self._queue or await asyncio.to_thread(self._launch, asyncio.get_running_loop())
            return self._queue

    async def _close(self) -> None:
        async with self._changing:
            queue, self._queue = self._queue, None
            if queue:
                await asyncio.to_thread(queue.close)

    def _launch(self, loop: asyncio.AbstractEventLoop) -> "DbosQueue":
        from footwork.queues.dbos_queue import DbosQueue

        return DbosQueue(*self._arguments, loop)
