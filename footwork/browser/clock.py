"""The time that deadlines go by. It stands still while the person is being asked, who may take as long as they like."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager


class Clock:
    def __init__(self) -> None:
        self.stops = 0
        """How often it has been stopped."""
        self._holders = 0
        self._stopped_at = 0.0
        self._lost = 0.0
        self._running = asyncio.Event()
        self._running.set()

    @property
    def is_stopped(self) -> bool:
        return self._holders > 0

    def now(self) -> float:
        return (self._stopped_at if self._holders else time.monotonic()) - self._lost

    async def running(self) -> None:
        while self._holders:
            await self._running.wait()

    @contextmanager
    def stopped(self) -> Iterator[None]:
        if not self._holders:
            self._stopped_at = time.monotonic()
            self._running.clear()
        self._holders += 1
        self.stops += 1
        try:
            yield
        finally:
            self._holders -= 1
            if not self._holders:
                self._lost += time.monotonic() - self._stopped_at
                self._running.set()
