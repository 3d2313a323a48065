"""Watching the clock for everybody's schedules, and passing each time that is due on to the schedule's owner."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import lru_cache

from footwork.core.errors import FootworkError
from footwork.runs.hub import Hub
from footwork.runs.schedules.schedule import Plan
from footwork.runs.schedules.turns import Turns
from footwork.runs.watch import Watch
from footwork.store.schedules import Listed

# One long sleep would miss a change by another process, and the time for which the computer was asleep.
_SECONDS_BETWEEN_LOOKS = 1
_SECONDS_WHILE_BUSY, _SECONDS_WHILE_IDLE = 0.25, 1
_SECONDS_AFTER_A_FAULT = 5.0
_log = logging.getLogger(__name__)


class Keeper:
    def __init__(self, hub: Hub, *, is_worker: bool = False) -> None:
        self._hub = hub
        self._is_worker = is_worker
        self._watch = Watch(hub)
        self._turns: dict[str, Turns] = {}
        self._settling: dict[int, asyncio.Task[None]] = {}
        self._keeping: list[asyncio.Task[None]] = []
        self._watching: list[asyncio.Task[None]] = []

    def start(self) -> None:
        self._take_stock(self._listed())
        self._keeping = [asyncio.create_task(_repeat(self._keep))]
        self._watching = [asyncio.create_task(_repeat(self._keep_watch))]

    async def begin_no_more(self) -> None:
        await _end(self._keeping)
        # Once a time has been claimed, closing must not come between that and its run.
        await asyncio.gather(*self._settling.values())

    async def close(self) -> None:
        await self.begin_no_more()
        await _end(self._watching)
        await asyncio.gather(*(each.close() for each in self._turns.values()))

    async def settle(self, number: int, now: datetime) -> None:
        for each in self._listed(number):
            await self._turns_of(each.owner).settle(number, now)

    def _listed(self, number: int | None = None) -> list[Listed]:
        return self._hub.store.schedules().everybodys(number)

    def _turns_of(self, owner: str) -> Turns:
        if owner not in self._turns:
            self._turns[owner] = Turns(self._hub.chats_of(owner))
        return self._turns[owner]

    def _take_stock(self, listed: list[Listed]) -> None:
        for each in listed:
            # So that a run is followed when the person presses Continue.
            self._turns_of(each.owner)
            if each.activity and not self._hub.store.holds.is_held(each.chat_id or ""):
                self._hub.store.of(each.owner).schedules().note_interrupted(each.id)

    async def _keep_watch(self) -> float:
        listed = await asyncio.to_thread(self._listed)
        is_busy = await self._watch.look({each.chat_id for each in listed})
        self._take_stock(listed)
        return _SECONDS_WHILE_BUSY if is_busy and listed else _SECONDS_WHILE_IDLE

    async def _keep(self) -> float:
        due = await asyncio.to_thread(self._due)
        self._settling = {number: task for number, task in self._settling.items() if not task.done()}
        # Each in its own task, so that one whose page is slow to close holds up no other.
        for number in due - self._settling.keys():
            self._settling[number] = asyncio.create_task(self._try_to_settle(number))
        return _SECONDS_BETWEEN_LOOKS

    def _due(self) -> set[int]:
        """While a worker is up, the app leaves them all to it."""
        now = datetime.now(UTC)
        due = {each.id for each in self._listed() if not each.paused and _next_time(each.plan, each.settled_at) <= now}
        return set() if due and not self._is_worker and self._hub.store.crew.ready() else due

    async def _try_to_settle(self, number: int) -> None:
        with _logging_faults():
            await self.settle(number, datetime.now(UTC))


@lru_cache(maxsize=10_000)
def _next_time(plan: str, settled_at: datetime) -> datetime:
    return next(Plan.model_validate_json(plan).when.after(settled_at))


@contextmanager
def _logging_faults() -> Iterator[None]:
    try:
        yield
    except FootworkError as error:
        _log.warning("The schedules must wait: %s", error)
    except Exception:
        _log.exception("The schedules could not be looked after")


async def _repeat(look: Callable[[], Awaitable[float]]) -> None:
    """It returns how many seconds to wait until the next."""
    while True:
        seconds = _SECONDS_AFTER_A_FAULT
        with _logging_faults():
            seconds = await look()
        await asyncio.sleep(seconds)


async def _end(tasks: list[asyncio.Task[None]]) -> None:
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
