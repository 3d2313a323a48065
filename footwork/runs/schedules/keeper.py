"""Handing the stored schedules to DBOS, and deciding what each of its ticks calls for."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from itertools import islice, takewhile

from footwork.core.events import (
    Announced,
    ApprovalAnswered,
    ApprovalAsked,
    Event,
    PersonSaid,
    QuestionAsked,
    RunStarted,
    SentValue,
)
from footwork.runs.chat import Chat
from footwork.runs.chats import Chats
from footwork.runs.run import Run
from footwork.runs.schedules.schedule import Schedule
from footwork.runs.schedules.when import When
from footwork.runs.schedules.work import job_for

_KIND = "schedule"
_LATEST_START = timedelta(minutes=5)
_MOST_COUNTED = 100
_MOST_RUNS_IN_A_CHAT = 100
# A command can change the schedules from another process.
_SECONDS_BETWEEN_LOOKS = 5
_log = logging.getLogger(__name__)


class Keeper:
    def __init__(self, chats: Chats) -> None:
        self._chats = chats
        self._book = chats.schedules
        self._handed_over: set[int] = set()
        self._just_handed_over: set[int] = set()
        self._following: dict[int, asyncio.Task[None]] = {}
        self._in_the_way: dict[int, Run | None] = {}
        self._keeping: asyncio.Task[None] | None = None
        chats.engine.handlers[_KIND] = self._tick

    def start(self) -> None:
        for schedule in self._book.all():
            if schedule.activity and not self._chats.store.is_busy(schedule.chat_id or ""):
                self._book.rows.change(schedule.id, activity="", news="was interrupted")
        self._keeping = asyncio.create_task(self._keep())

    async def close(self) -> None:
        tasks = [*self._following.values(), *filter(None, [self._keeping])]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _keep(self) -> None:
        while True:
            self._book.changed.clear()
            try:
                await self._hand_over()
            except Exception:
                _log.exception("The schedules could not be handed to the queue")
            with suppress(TimeoutError):
                async with asyncio.timeout(_SECONDS_BETWEEN_LOOKS):
                    await self._book.changed.wait()

    async def _hand_over(self) -> None:
        """With no schedule, DBOS is never loaded."""
        active = {each.id: each.plan.when for each in self._book.all() if not each.paused}
        for number in self._handed_over - active.keys():
            await self._take_back(number)
        new = active.keys() - self._handed_over
        for number in new:
            durable, when = await self._chats.engine.start(), active[number]
            await asyncio.to_thread(durable.schedule, f"{_KIND}-{number}", _KIND, when.cron, when.zone)
            self._handed_over.add(number)
        # DBOS gives no tick for a time before it has noticed the schedule, and that takes it a moment.
        for number in new | self._just_handed_over:
            await self.settle(number, datetime.now(UTC))
        self._just_handed_over = new

    async def _take_back(self, number: int) -> None:
        self._handed_over.discard(number)
        await asyncio.to_thread((await self._chats.engine.start()).unschedule, f"{_KIND}-{number}")

    async def _tick(self, name: str, due: str) -> None:
        number = int(name.removeprefix(f"{_KIND}-"))
        if (schedule := self._book.find(number)) and not schedule.paused:
            await self.settle(number, max(datetime.now(UTC), datetime.fromisoformat(due)))
        else:
            await self._take_back(number)

    async def settle(self, number: int, now: datetime) -> None:
        """Account for every time up to now. After a sleep DBOS ticks for each, and only the first tick finds any."""
        if not (schedule := self._book.find(number)) or schedule.paused:
            return
        when, since = schedule.plan.when, schedule.settled_at
        passed = _between(when, since, now)
        if not passed or not self._book.rows.settle(number, since, now):
            return
        due = max(_between(when, max(since, now - _LATEST_START), now), default=None)
        chat = self._chat_of(schedule)
        if missed := [each for each in passed if each != due]:
            chat.emit(Announced(text=_describe_missed(when, missed, now)))
            self._book.rows.change(number, news="missed a time" if len(missed) == 1 else "missed some times")
        if due:
            await self._begin(schedule, chat, due)

    def _chat_of(self, schedule: Schedule) -> Chat:
        if schedule.chat_id is None:
            return self._chats.get(self._book.open_chat(schedule, "Its earlier chat was deleted."), schedule.plan.team)
        chat = self._chats.get(schedule.chat_id)
        if not chat.run and sum(isinstance(each, RunStarted) for each in chat.history()) >= _MOST_RUNS_IN_A_CHAT:
            chat.emit(Announced(text="This chat has grown long, so the next results are in a new one."))
            chat = self._chats.get(self._book.open_chat(schedule, "Its earlier results are in the chat before."))
        return chat

    async def _begin(self, schedule: Schedule, chat: Chat, due: datetime) -> None:
        if not self._is_busy(chat):
            if unanswered := self._following.pop(schedule.id, None):
                unanswered.cancel()
                await asyncio.wait([unanswered])
            # The page of the last run would show what was true then.
            await chat.release_page(afresh=True)
        if self._is_busy(chat):
            if schedule.id not in self._in_the_way or self._in_the_way[schedule.id] is not chat.run:
                self._in_the_way[schedule.id] = chat.run
                skipped = f"The run for {schedule.plan.when.tell(due)} was skipped, because this chat is still busy."
                chat.log.append(Announced(text=f"{skipped} Further ones are skipped until it is free."))
            return
        self._in_the_way.pop(schedule.id, None)
        chat.team = schedule.plan.team
        # Loading the last run's address again could repeat what that did.
        chat.browser.lost_address = None
        chat.begin(job_for(schedule, due))
        assert chat.run
        self._book.rows.change(schedule.id, activity="running")
        self._following[schedule.id] = asyncio.create_task(self._follow(schedule.id, chat, chat.run))

    def _is_busy(self, chat: Chat) -> bool:
        return bool(chat.run) or chat.control.holder == "person" or self._chats.store.is_busy(chat.log.chat_id)

    async def _follow(self, number: int, chat: Chat, run: Run) -> None:
        with self._noting_waits(number, chat):
            ended = await asyncio.shield(run.ended)
        self._book.rows.change(number, activity="")
        if ended.status not in ("done", "stopped"):
            self._book.rows.change(number, news="did not finish")
        await self._chats.hub.release_idle_pages()
        schedule = self._book.find(number)
        if ended.status == "done" and schedule and schedule.standing and schedule.standing.approved is None:
            # After the run, so that leaving this unanswered holds nothing up.
            values = [SentValue(label="When", value=schedule.plan.when.describe())]
            values.append(SentValue(label="What", value=schedule.standing.permit.describe()))
            request = ApprovalAsked(kind="standing", origin=schedule.plan.title, action="Approve", values=values)
            self._book.decide_on_writes(number, approved=await chat.approvals.approves(request))

    @contextmanager
    def _noting_waits(self, number: int, chat: Chat) -> Iterator[None]:
        def hear(event: Event) -> None:
            if isinstance(event, ApprovalAsked | QuestionAsked):
                self._book.rows.change(number, activity="waiting")
            elif isinstance(event, ApprovalAnswered | PersonSaid):
                self._book.rows.change(number, activity="running")

        chat.log.subscribers.append(hear)
        try:
            yield
        finally:
            chat.log.subscribers.remove(hear)


def _between(when: When, since: datetime, until: datetime) -> list[datetime]:
    return list(islice(takewhile(lambda each: each <= until, when.after(since)), _MOST_COUNTED + 1))


def _describe_missed(when: When, missed: list[datetime], now: datetime) -> str:
    which = f"The run for {when.tell(missed[0])} was"
    if len(missed) > 1:
        how_many = f"More than {_MOST_COUNTED}" if len(missed) > _MOST_COUNTED else len(missed)
        which = f"{how_many} runs, from {when.tell(missed[0])} on, were"
    following = when.tell(next(when.after(now)))
    return f"{which} missed, because Footwork was closed or the computer was asleep. The next is on {following}."
