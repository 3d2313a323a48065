"""Handing everybody's schedules to DBOS, and passing each of its ticks on to the schedule's owner."""

import asyncio
import logging
import time
from datetime import UTC, datetime

from footwork.runs.engine import Engine
from footwork.runs.hub import Hub
from footwork.runs.schedules.schedule import Plan
from footwork.runs.schedules.turns import Turns
from footwork.store.schedules import Listed

_NAME = "schedule-"
# A command can change the schedules from another process.
_SECONDS_BETWEEN_LOOKS = 2
_SECONDS_BETWEEN_ROUNDS = 60
_log = logging.getLogger(__name__)


class Keeper:
    def __init__(self, hub: Hub) -> None:
        self.engine = Engine(hub.settings.home, hub.store, self._tick)
        self._hub = hub
        self._turns: dict[str, Turns] = {}
        self._handed_over: set[int] = set()
        self._just_handed_over: set[int] = set()
        self._next_round = 0.0
        self._keeping: asyncio.Task[None] | None = None

    def start(self) -> None:
        for each in self._listed():
            if each.activity and not self._hub.store.is_busy(each.chat_id or ""):
                self._hub.store.of(each.owner).schedules().change(each.id, activity="", news="was interrupted")
        self._keeping = asyncio.create_task(self._keep())

    async def close(self) -> None:
        if self._keeping:
            self._keeping.cancel()
            await asyncio.wait([self._keeping])
        await self.engine.close()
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

    async def _keep(self) -> None:
        while True:
            try:
                await self._hand_over(await asyncio.to_thread(self._listed))
            except Exception:
                _log.exception("The schedules could not be handed to the queue")
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)

    async def _hand_over(self, listed: list[Listed]) -> None:
        """With no schedule, DBOS is never loaded."""
        active = {each.id: each.plan for each in listed if not each.paused}
        for number in self._handed_over - active.keys():
            await self._take_back(number)
        new = active.keys() - self._handed_over
        for number in new:
            durable, when = await self.engine.start(), Plan.model_validate_json(active[number]).when
            await asyncio.to_thread(durable.schedule, f"{_NAME}{number}", when.cron, when.zone)
            self._handed_over.add(number)
        # DBOS gives no tick for a time before it has noticed the schedule, and that takes it a moment.
        unsure, self._just_handed_over = new | self._just_handed_over, new
        if active and time.monotonic() >= self._next_round:
            self._next_round = time.monotonic() + _SECONDS_BETWEEN_ROUNDS
            await asyncio.to_thread((await self.engine.start()).tidy)
            unsure = set(active)
        for number in unsure:
            await self.settle(number, datetime.now(UTC))
            await asyncio.sleep(0)

    async def _take_back(self, number: int) -> None:
        self._handed_over.discard(number)
        await asyncio.to_thread((await self.engine.start()).unschedule, f"{_NAME}{number}")

    async def _tick(self, name: str, due: str) -> None:
        number = int(name.removeprefix(_NAME))
        if any(not each.paused for each in self._listed(number)):
            await self.settle(number, max(datetime.now(UTC), datetime.fromisoformat(due)))
        else:
            await self._take_back(number)
