"""The durable queue under rows and schedules. DBOS is loaded only when one of them is first used."""

import asyncio
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING

from footwork.store.chats import Store

if TYPE_CHECKING:
    from footwork.runs.durable import Durable

Handler = Callable[..., Awaitable[None]]
"""Takes strings, and runs on Footwork's event loop. After a crash it may be called with the same ones again."""


class Engine:
    def __init__(self, home: Path, store: Store, *, stays_up: bool) -> None:
        self.handlers: dict[str, Handler] = {}
        """By kind. A schedule's must be here before the engine starts."""
        self._home = home
        self._store = store
        self._stays_up = stays_up
        self._durable: Durable | None = None
        self._changing = asyncio.Lock()

    async def start(self) -> "Durable":
        """The methods of what this returns block, so they belong in a thread."""
        # A Stop must not leave it half started.
        return await asyncio.shield(self._start())

    async def enqueue(self, kind: str, *ids: str) -> None:
        """For this process to do, which has the browser page that it needs."""
        await asyncio.to_thread((await self.start()).enqueue, kind, *ids)

    async def close(self) -> None:
        async with self._changing:
            durable, self._durable = self._durable, None
            if durable:
                await asyncio.to_thread(durable.close)

    async def _start(self) -> "Durable":
        async with self._changing:
            self._durable = self._durable or await asyncio.to_thread(self._launch, asyncio.get_running_loop())
            return self._durable

    def _launch(self, loop: asyncio.AbstractEventLoop) -> "Durable":
        from footwork.runs.durable import Durable

        return Durable(self._home, self._store, self.handlers, loop, takes_schedules=self._stays_up)
