"""One user's schedules as their times come: beginning each run, and telling of those that were missed."""

import asyncio
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import islice, takewhile

from footwork.app.hub import Chats
from footwork.core.events import Announced, RunStarted
from footwork.runs.chat import Chat
from footwork.runs.chat_lock import BusyError
from footwork.schedules.schedule import Schedule, When
from footwork.schedules.work import job_for
from footwork.workers.follow_run import RunFollower

_SKIPPED = "was skipped, because this chat is still busy. Further ones are skipped until it is free."
_LATEST_START = timedelta(minutes=5)
_MOST_COUNTED = 100
_MOST_RUNS_IN_A_CHAT = 100


class DueRuns:
    def __init__(self, chats: Chats) -> None:
        self._chats = chats
        self._schedules = chats.schedules
        self._follower = RunFollower(chats)

    async def close(self) -> None:
        await self._follower.close()

    async def settle(self, number: int, now: datetime) -> None:
        """Account for every time up to now. After a sleep DBOS ticks for each, and only the first tick finds any."""
        if not (schedule := await asyncio.to_thread(self._schedules.find, number)) or schedule.paused:
            return
        when, since = schedule.plan.when, schedule.settled_at
        passed = _between(when, since, now)
        if not passed or not await asyncio.to_thread(self._schedules.rows.settle, number, since, now):
            return
        due = max(_between(when, max(since, now - _LATEST_START), now), default=None)
        chat = await self._chat_of(schedule)
        if missed := [each for each in passed if each != due]:
            chat.emit(Announced(text=_describe_missed(when, missed, now)))
            chat.log.later(
                self._schedules.rows.change, number, news="missed a time" if len(missed) == 1 else "missed some times"
            )
        if due:
            await self._begin(schedule, chat, due)
        await chat.log.stored()

    async def _chat_of(self, schedule: Schedule) -> Chat:
        remark = "Its earlier chat was deleted."
        if schedule.chat_id:
            chat = await self._chats.open(schedule.chat_id)
            await chat.log.catch_up()
            if sum(isinstance(each, RunStarted) for each in chat.history()) < _MOST_RUNS_IN_A_CHAT or await _is_busy(
                chat
            ):
                return chat
            chat.emit(Announced(text="This chat has grown long, so the next results are in a new one."))
            remark = "Its earlier results are in the chat before."
        return await self._chats.open(
            await asyncio.to_thread(self._schedules.open_chat, schedule, remark), schedule.plan.team
        )

    async def _begin(self, schedule: Schedule, chat: Chat, due: datetime) -> None:
        if not await _is_busy(chat):
            await self._follower.withdraw_offer(schedule.id)
            # The page of the last run would show what was true then.
            await chat.page.release(afresh=True)
        if not await _is_busy(chat):
            # Loading the last run's address again could repeat what that did.
            chat.browser.lost_address = None
            chat.team = schedule.plan.team
            with suppress(BusyError):
                await chat.begin(job_for(schedule, due))
                return
        # By the log, since each time may fall to another process.
        since_last_run = takewhile(lambda each: not isinstance(each, RunStarted), reversed(chat.history()))
        if not any(isinstance(each, Announced) and each.run_skipped for each in since_last_run):
            chat.log.append(Announced(text=f"The run for {schedule.plan.when.tell(due)} {_SKIPPED}", run_skipped=True))


async def _is_busy(chat: Chat) -> bool:
    return await chat.lock.is_elsewhere() or bool(chat.run) or chat.control.holder == "person"


def _between(when: When, since: datetime, until: datetime) -> list[datetime]:
    return list(islice(takewhile(lambda each: each <= until, when.after(since)), _MOST_COUNTED + 1))


def _describe_missed(when: When, missed: list[datetime], now: datetime) -> str:
    which = f"The run for {when.tell(missed[0])} was"
    if len(missed) > 1:
        how_many = f"More than {_MOST_COUNTED}" if len(missed) > _MOST_COUNTED else len(missed)
        which = f"{how_many} runs, from {when.tell(missed[0])} on, were"
    following = when.tell(next(when.after(now)))
    return f"{which} missed, because Footwork was closed or the computer was asleep. The next is on {following}."
