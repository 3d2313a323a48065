"""The queue of runs. Only so many work at once, and people take turns."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from footwork.core.events import Event, LineChanged, PlaceChanged
from footwork.runs.event_log import ChatLog, RunJournal

# Where there are several people, one in so many places is never given to a person who has all the others.
_KEPT_FOR_OTHERS = 5


class RunQueue:
    def __init__(self, most: int, is_shared: Callable[[], bool]) -> None:
        self.runs: list[QueuePlace] = []
        """In the order of their arrival."""
        self._most = most
        self._is_shared = is_shared
        self._calls = 0
        self._last_call: dict[str, int] = {}

    def advance(self) -> None:
        at_work = Counter(run.owner for run in self.runs if run.is_at_work)
        while at_work.total() < self._most:
            run = next((each for each in self._in_order(at_work) if self._may_have_more(at_work[each.owner])), None)
            if run is None:
                break
            self._calls += 1
            self._last_call[run.owner] = self._calls
            at_work[run.owner] += 1
            run.move_to(0)
        for place, run in enumerate(self._in_order(at_work), 1):
            run.move_to(place)

    def _may_have_more(self, has: int) -> bool:
        return has < self._most - self._most // _KEPT_FOR_OTHERS or not self._is_shared()

    def _in_order(self, at_work: Counter[str]) -> list["QueuePlace"]:
        """First whoever has the fewest runs at work, and of those, whoever was called longest ago."""
        ahead, ranks = at_work.copy(), {}
        for run in sorted((each for each in self.runs if each.is_waiting), key=lambda each: not each.has_begun):
            ranks[run] = (ahead[run.owner], not run.has_begun, self._last_call.get(run.owner, 0))
            ahead[run.owner] += 1
        return sorted(ranks, key=ranks.__getitem__)


class QueuePlace:
    """One run's place in the queue. While it waits for its person, another run may work in its stead."""

    def __init__(self, queue: RunQueue, owner: str, log: ChatLog, journal: RunJournal) -> None:
        self.owner = owner
        self.place = 0
        """From 1, while it waits."""
        self.has_begun = False
        self._queue = queue
        self._log = log
        self._journal = journal
        self._called = asyncio.Event()
        self._is_resting = False

    @property
    def is_waiting(self) -> bool:
        return not self._called.is_set()

    @property
    def is_at_work(self) -> bool:
        return not self.is_waiting and not self._is_resting

    @asynccontextmanager
    async def taken(self) -> AsyncIterator[None]:
        self._queue.runs.append(self)
        self._log.listeners.append(self._hear)
        try:
            await self.wait()
            yield
        finally:
            self._log.listeners.remove(self._hear)
            self._queue.runs.remove(self)
            self._queue.advance()

    async def wait(self) -> None:
        """Also after a question. An approval or a pause goes on at once, because a page is in the midst of it."""
        self._called.clear()
        self._queue.advance()
        if self.is_waiting:
            self._journal.emit(LineChanged(waiting=True))
            await self._called.wait()
            self._journal.emit(LineChanged(waiting=False))
        self.has_begun = True

    def move_to(self, place: int) -> None:
        moved, self.place = place != self.place, place
        if not place:
            self._called.set()
        elif moved:
            self._journal.emit(PlaceChanged(place=place))

    def _hear(self, _event: Event) -> None:
        if self._is_resting != self._journal.tally.waits_for_person:
            self._is_resting = not self._is_resting
            self._queue.advance()
