"""Footwork's default team, with a person who approves every card and knows no more than the task."""

import asyncio
import os
from pathlib import Path

from benchmarks.chores.played.counting import PATIENCE_SECONDS
from benchmarks.chores.played.side import Assignment, Ending, Side
from benchmarks.chores.running import new_chat, run_end
from benchmarks.speed.wire import Prompt
from footwork.core.events import ApprovalAsked, Event, QuestionAsked
from footwork.core.settings import Settings
from footwork.runs.inbox import Attachment

# browser-use has nobody to ask, so an answer must tell nothing new.
_ANSWER = "I cannot help with that. Go by what I first wrote."
_MOST_QUESTIONS = 3
_KINDS = {"judge": "judge", "navigate": "act", "finish": "verify"}


def _kind_of(prompt: Prompt) -> str:
    return next((kind for tool, kind in _KINDS.items() if tool in prompt.tools), "other")


async def _carry_out(given: Assignment) -> Ending:
    os.environ.update(
        OPENAI_BASE_URL=given.model_url,
        OPENAI_API_KEY="added-by-the-proxy",
        FOOTWORK_SEARCH_ENGINES=f"{given.model_url}/?q={{query}}",
    )
    settings = Settings(
        home=given.folder / "home",
        model=f"openai-chat:{given.model}",
        model_timeout=PATIENCE_SECONDS,
        max_minutes=PATIENCE_SECONDS / 60,
    )
    async with new_chat(settings, given.site_url, given.login) as driver, asyncio.TaskGroup() as answers:
        chat = driver.chat

        async def answer() -> None:
            await driver.asked()
            await (chat.say(_ANSWER) if len(driver.seen(QuestionAsked)) <= _MOST_QUESTIONS else chat.stop())

        def hear(event: Event) -> None:
            with given.log.open("a", encoding="utf-8") as log:
                print(event.model_dump_json(), file=log)
            if isinstance(event, QuestionAsked):
                answers.create_task(answer())

        driver.decide("approved")
        chat.log.subscribers.append(hear)
        await chat.say(given.task, [Attachment(file.name, file) for file in given.attachments])
        ended = await run_end(driver, PATIENCE_SECONDS)
    cards, questions = len(driver.seen(ApprovalAsked)), len(driver.seen(QuestionAsked))
    return Ending(ended.status, ended.answer, list(map(Path, ended.files)), cards, questions)


SIDE = Side(lambda given: asyncio.run(_carry_out(given)), _kind_of)
