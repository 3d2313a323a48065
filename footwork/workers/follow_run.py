"""Following a schedule's run in this process: noting where it stands, and afterwards offering a standing approval."""

import asyncio
from functools import partial

from footwork.app.hub import Chats
from footwork.core.events import (
    Announced,
    ApprovalAnswered,
    ApprovalAsked,
    Event,
    PersonSaid,
    QuestionAsked,
    RunEnded,
    RunStarted,
    SentValue,
)
from footwork.runs.chat import Chat

_GO_ON_HERE = "This ran on a worker, which cannot wait for you. Write your answer, or press Continue to be asked."
_NEWS = {"done": "", "stopped": "", "needs_user": "needs you", "interrupted": "was interrupted"}


class RunFollower:
    def __init__(self, chats: Chats) -> None:
        self._chats = chats
        self._schedules = chats.schedules
        self._tasks: dict[int, asyncio.Task[None]] = {}
        self._schedules.followers.append(self._begin)

    async def withdraw_offer(self, number: int) -> None:
        if unanswered := self._tasks.pop(number, None):
            unanswered.cancel()
            await asyncio.wait([unanswered])

    async def close(self) -> None:
        self._schedules.followers.remove(self._begin)
        for number in list(self._tasks):
            await self.withdraw_offer(number)

    def _begin(self, number: int, chat_id: str) -> None:
        if earlier := self._tasks.get(number):
            earlier.cancel()
        chat = self._chats.hub.open_chats[chat_id]
        chat.log.later(self._schedules.rows.change, number, activity="running")
        self._tasks[number] = asyncio.create_task(self._follow(number, chat))

    async def _follow(self, number: int, chat: Chat) -> None:
        ending: asyncio.Future[RunEnded] = asyncio.get_running_loop().create_future()
        task = self._tasks[number]

        def change(**columns: str) -> None:
            # If this fails, the scheduler notices a run whose end was not noted.
            chat.log.call(partial(self._schedules.rows.change, number, **columns)).cancel()

        def hear(event: Event) -> None:
            if ending.done():
                if isinstance(event, RunStarted):
                    # The next run has begun on a worker, and the offer is still unanswered.
                    task.cancel()
            elif isinstance(event, ApprovalAsked | QuestionAsked):
                change(activity="waiting")
            elif isinstance(event, ApprovalAnswered | PersonSaid):
                change(activity="running")
            elif isinstance(event, RunEnded):
                ending.set_result(event)
                # While the chat is still locked, or another process would take the run for one that was cut off.
                news = _NEWS.get(event.status, "did not finish")
                change(activity="", **({"news": news} if news else {}))

        chat.log.listeners.append(hear)
        try:
            ended = await ending
            if not self._chats.hub.mode.attended:
                if ended.status == "needs_user":
                    chat.emit(Announced(text=_GO_ON_HERE))
                # If the person goes on, that is in the chat app.
                await asyncio.shield(chat.page.release())
            elif ended.status == "done":
                await self._offer(number, chat)
        finally:
            chat.log.listeners.remove(hear)

    async def _offer(self, number: int, chat: Chat) -> None:
        """After the run, so that leaving this unanswered holds nothing up."""
        schedule = await chat.log.call(self._schedules.find, number)
        if schedule and schedule.standing and schedule.standing.approved is None:
            values = [SentValue(label="When", value=schedule.plan.when.describe())]
            values.append(SentValue(label="What", value=schedule.standing.permit.describe()))
            request = ApprovalAsked(kind="standing", origin=schedule.plan.title, action="Approve", values=values)
            chat.log.later(self._schedules.decide_on_writes, number, approved=await chat.approvals.approves(request))
