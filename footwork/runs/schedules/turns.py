"""One user's schedules as their times come: beginning each run, and telling of those that were missed."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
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

_LATEST_START = timedelta(minutes=5)
_MOST_COUNTED = 100
_MOST_RUNS_IN_A_CHAT = 100


class Turns:
    def __init__(self, chats: Chats) -> None:
        self._chats = chats
        self._book = chats.schedules
        self._following: dict[int, asyncio.Task[None]] = {}
        self._in_the_way: dict[int, Run | None] = {}

    async def close(self) -> None:
        for task in self._following.values():
            task.cancel()
        await asyncio.gather(*self._following.values(), return_exceptions=True)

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
