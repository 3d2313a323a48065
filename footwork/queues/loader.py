"""The durable queue under schedules and workers. DBOS is loaded only when one of them needs it."""

import asyncio
from pathlib import Path
from typing import TYPE_CHECKING

from footwork.store.chats import Store

if TYPE_CHECKING:
    from footwork.queues.dbos_queue import Durable, RowQueues, TakeRow, Tick


def open_row_queues(home: Path) -> "RowQueues":
    """This blocks, as do the methods of what it returns."""
    from footwork.queues.dbos_queue import RowQueues

    return RowQueues(home)


class Engine:
    def __init__(self, home: Path, store: Store, tick: "Tick", take_row: "TakeRow | None" = None) -> None:
        self._home = home
        self._store = store
        self._tick = tick
        self._take_row = take_row
        self._durable: Durable | None = None
        self._changing = asyncio.Lock()

    async def start(self) -> "Durable":
        """The methods of what this returns block, so they belong in a thread."""
        # Closing Footwork must not leave it half started.
        return await asyncio.shield(self._start())

    async def close(self) -> None:
        await asyncio.shield(self._close())

    async def _start(self) -> "Durable":
        async with self._changing:
            self._durable = self._durable or await asyncio.to_thread(self._launch, asyncio.get_running_loop())
            return self._durable

    async def _close(self) -> None:
        async with self._changing:
            durable, self._durable = self._durable, None
            if durable:
                await asyncio.to_thread(durable.close)

    def _launch(self, loop: asyncio.AbstractEventLoop) -> "Durable":
        from footwork.queues.dbos_queue import Durable

        return Durable(self._home, self._store, self._tick, self._take_row, loop)
